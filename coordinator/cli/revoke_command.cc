#include <iostream>
#include <string>
#include <vector>

#include "absl/algorithm/container.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "common/base/status_macros.h"
#include "common/base/text.h"
#include "coordinator/cli/access_commands.h"
#include "coordinator/cli/survey.h"

namespace boardbench {
namespace {

// Empty if the device has the lab's revocations on its disk.
std::string WhyNotInForce(const Answer& answer) {
  if (!answer.description.ok())
    return std::string(answer.description.status().message());
  return answer.description->revocations_error();
}

}  // namespace

CommandResult RevokeCommand(const Lab& lab, const std::string& holder,
                            bool force) {
  RETURN_IF_ERROR(lab.Prepare());
  const std::vector<std::string> holders = lab.Holders();
  if (!force &&
      !absl::c_linear_search(holders, absl::AsciiStrToLower(holder))) {
    return absl::InvalidArgumentError(absl::StrCat(
        "this lab has no record of granting credentials to \"", holder,
        "\", and --force would revoke the name all the same; ",
        SuggestName(holder, holders)));
  }
  ASSIGN_OR_RETURN(const std::vector<Device> fleet, lab.LoadFleet());
  RETURN_IF_ERROR(lab.Revoke(holder));
  std::cout << "Revoked the credentials issued to " << holder << " so far.\n";
  if (fleet.empty()) return ExitCode::kDone;
  // Every greeting carries the revocations.
  ASSIGN_OR_RETURN(const std::vector<Answer> answers,
                   Survey(lab, {}, /*with_checkup=*/false));
  size_t untold = 0;
  for (const Answer& answer : answers) {
    if (answer.device.is_local()) continue;
    const std::string why = WhyNotInForce(answer);
    if (!why.empty()) ++untold;
    std::cout << answer.device.name << ": "
              << (why.empty() ? "refuses them"
                              : "may still accept them: " + Printable(why))
              << "\n";
  }
  if (untold == 0) return ExitCode::kDone;
  std::cout << "Any command that reaches a device tells it. Run `boardbench "
               "status` once that is mended.\n";
  return ExitCode::kFailed;
}

}  // namespace boardbench
