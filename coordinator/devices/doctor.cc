#include "coordinator/devices/doctor.h"

#include <ctime>
#include <iostream>

#include "absl/strings/str_cat.h"
#include "common/base/status_macros.h"
#include "common/base/text.h"
#include "common/json/writer.h"
#include "coordinator/devices/reach.h"
#include "reports/render/document/results_document.h"
#include "reports/wording/ailment_text.h"

namespace boardbench {
namespace {

std::vector<AilmentText> AilmentsOf(const Answer& answer) {
  if (!answer.description.ok()) {
    return {{.kind = "unreachable",
             .serious = true,
             .what = absl::StrCat("cannot be examined: ",
                                  answer.description.status().message()),
             .command = "systemctl status boardbench-agent"}};
  }
  return DiagnosisTexts(answer.description->facts(),
                        answer.description->checkup(), std::time(nullptr));
}

std::string Verdicts(const std::string& device,
                     const std::vector<AilmentText>& ailments) {
  if (ailments.empty()) return device + ": nothing to mend\n";
  std::string text = device + ":\n";
  for (const AilmentText& ailment : ailments) {
    absl::StrAppend(
        &text, ailment.serious ? "  SERIOUS  It " : "  note     It ",
        Printable(ailment.what), ".\n           $ ", ailment.command, "\n");
  }
  return text;
}

std::string DoctorJson(const std::vector<Answer>& answers) {
  return JsonText([&](JsonWriter& json) {
    json.Each("devices", answers, [&](const Answer& answer) {
      json.Set("name", answer.device.name);
      SetAilments(AilmentsOf(answer), json);
    });
  });
}

}  // namespace

CommandResult ExamineDevices(const Lab& lab, const std::vector<std::string>& on,
                             bool json) {
  ASSIGN_OR_RETURN(const std::vector<Answer> answers,
                   Survey(lab, on, /*with_checkup=*/true));
  ExitCode code = ExitCode::kDone;
  for (const Answer& answer : answers) {
    const std::vector<AilmentText> ailments = AilmentsOf(answer);
    if (!ailments.empty() && ailments.front().serious) code = ExitCode::kFailed;
    if (!json) std::cout << Verdicts(answer.device.name, ailments);
  }
  if (json) std::cout << DoctorJson(answers);
  return code;
}

}  // namespace boardbench
