#include "coordinator/devices/doctor.h"

#include <ctime>
#include <iostream>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "common/base/status_macros.h"
#include "common/base/text.h"
#include "common/json/writer.h"
#include "coordinator/devices/reach.h"
#include "reports/render/document/results_document.h"
#include "reports/wording/ailment_text.h"

namespace boardbench::devices {
namespace {

// The serious stay first.
void AddOutsideRuntimes(const v1::Checkup& checkup,
                        std::vector<wording::AilmentText>& ailments) {
  for (const v1::OutsideRuntime& runtime : checkup.outside_runtimes()) {
    if (!runtime.fault().empty()) {
      ailments.insert(
          ailments.begin(),
          {.kind = "outside_runtime",
           .serious = true,
           .what = absl::StrCat("cannot load ", runtime.file(), ": ",
                                runtime.fault()),
           .command = "boardbench doctor  # after mending or removing that"});
    } else if (runtime.formats().empty()) {
      ailments.push_back(
          {.kind = "outside_runtime_untried",
           .what = absl::StrCat("did not try ", runtime.file(),
                                ", which could disturb the job that runs"),
           .command = "boardbench status  # then ask again once it is idle"});
    }
  }
}

std::vector<v1::OutsideRuntime> LoadedRuntimes(const Answer& answer) {
  std::vector<v1::OutsideRuntime> loaded;
  if (!answer.description.ok()) return loaded;
  for (const auto& runtime : answer.description->checkup().outside_runtimes()) {
    if (!runtime.formats().empty()) loaded.push_back(runtime);
  }
  return loaded;
}

std::vector<wording::AilmentText> AilmentsOf(const Answer& answer) {
  if (!answer.description.ok()) {
    return {{.kind = "unreachable",
             .serious = true,
             .what = absl::StrCat("cannot be examined: ",
                                  answer.description.status().message()),
             // As when it speaks another protocol.
             .command = absl::IsFailedPrecondition(answer.description.status())
                            ? "boardbench deploy " + answer.device.name
                            : "systemctl status boardbench-agent"}};
  }
  std::vector<wording::AilmentText> ailments = wording::DiagnosisTexts(
      answer.description->facts(), answer.description->checkup(),
      std::time(nullptr));
  if (const std::string& owner = answer.description->running_owner();
      !ailments.empty() && !owner.empty()) {
    ailments.push_back(
        {.kind = "running_job",
         .what = "is running a job of " + owner +
                 ", which may be the cause, and which any change would spoil",
         .command = "boardbench status  # then ask again once it is idle"});
  }
  AddOutsideRuntimes(answer.description->checkup(), ailments);
  return ailments;
}

std::string Verdicts(const std::string& device,
                     const std::vector<wording::AilmentText>& ailments) {
  if (ailments.empty()) return device + ": nothing to mend\n";
  std::string text = device + ":\n";
  for (const wording::AilmentText& ailment : ailments) {
    absl::StrAppend(
        &text, ailment.serious ? "  SERIOUS  It " : "  note     It ",
        Printable(ailment.what), ".\n           $ ", ailment.command, "\n");
  }
  return text;
}

std::string DoctorJson(const std::vector<Answer>& answers) {
  return json::JsonText([&](json::JsonWriter& json) {
    json.Each("devices", answers, [&](const Answer& answer) {
      json.Set("name", answer.device.name);
      document::SetAilments(AilmentsOf(answer), json);
      json.Each(
          "outside_runtimes", LoadedRuntimes(answer),
          [&](const v1::OutsideRuntime& runtime) { json.Fields(runtime); });
    });
  });
}

}  // namespace

console::CommandResult ExamineDevices(const lab::Lab& lab,
                                      const std::vector<std::string>& on,
                                      bool json) {
  ASSIGN_OR_RETURN(const std::vector<Answer> answers,
                   Survey(lab, on, remote::Detail::kCheckup));
  console::ExitCode code = console::ExitCode::kDone;
  for (const Answer& answer : answers) {
    const std::vector<wording::AilmentText> ailments = AilmentsOf(answer);
    if (!ailments.empty() && ailments.front().serious)
      code = console::ExitCode::kFailed;
    if (json) continue;
    std::cout << Verdicts(answer.device.name, ailments);
    for (const v1::OutsideRuntime& runtime : LoadedRuntimes(answer)) {
      std::cout << Printable(absl::StrCat(
                       "  It has the outside runtime ", runtime.name(),
                       ", for ", absl::StrJoin(runtime.formats(), " and "),
                       "."))
                << "\n";
    }
  }
  if (json) std::cout << DoctorJson(answers);
  return code;
}

}  // namespace boardbench::devices
