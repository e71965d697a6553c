#include <iostream>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "common/json.h"
#include "common/status_macros.h"
#include "common/text.h"
#include "coordinator/cli/commands.h"
#include "coordinator/cli/survey.h"
#include "coordinator/dispatch/agent_client.h"
#include "reports/board/board_text.h"
#include "reports/text_table.h"

namespace boardbench {
namespace {

std::string StateOf(const Answer& answer) {
  if (!answer.description.ok()) {
    return IsLinkFault(answer.description.status()) ? "unreachable"
                                                    : "incompatible";
  }
  return answer.description->running_owner().empty() ? "idle" : "busy";
}

void PrintAsJson(const std::vector<Answer>& answers) {
  Json devices = Json::array();
  for (const Answer& answer : answers) {
    Json json = {{"name", answer.device.name},
                 {"tags", answer.device.tags},
                 {"state", StateOf(answer)}};
    if (!answer.device.is_local()) json["address"] = answer.device.address;
    if (answer.description.ok()) {
      const v1::DescribeResponse& description = *answer.description;
      json["agent_version"] = description.version().release();
      if (!description.running_owner().empty())
        json["running_for"] = description.running_owner();
      json["queued_jobs"] = description.queued_jobs();
      json["facts"] = MessageJson(description.facts());
    } else {
      json["reason"] = std::string(answer.description.status().message());
    }
    devices.push_back(std::move(json));
  }
  std::cout << JsonText({{"devices", devices}});
}

void PrintAsText(const std::vector<Answer>& answers) {
  TextTable table({"device", "state", "address", "board", "cpu", "cores",
                   "memory", "agent", "tags"});
  std::string notes;
  for (const Answer& answer : answers) {
    const Device& device = answer.device;
    const v1::DescribeResponse description =
        answer.description.value_or(v1::DescribeResponse());
    const v1::DeviceFacts& facts = description.facts();
    table.AddRow(
        {device.name, StateOf(answer), device.address, facts.board(),
         facts.cpu(),
         facts.has_cpus_usable() ? absl::StrCat(facts.cpus_usable()) : "",
         facts.has_memory_bytes() ? FormatBytes(facts.memory_bytes()) : "",
         description.version().release(), absl::StrJoin(device.tags, ",")});
    if (const std::vector<std::string> texts = FactTexts(facts);
        !texts.empty()) {
      absl::StrAppend(&notes, device.name, ": ",
                      Printable(absl::StrJoin(texts, "; ")), "\n");
    }
    std::string note(answer.description.status().message());
    if (!description.running_owner().empty()) {
      note = absl::StrCat("running a job for ", description.running_owner(),
                          ", with ", description.queued_jobs(), " more queued");
    }
    if (!note.empty())
      absl::StrAppend(&notes, device.name, ": ", Printable(note), "\n");
  }
  std::cout << table.Render() << (notes.empty() ? "" : "\n") << notes;
}

}  // namespace

CommandResult StatusCommand(const Lab& lab, const std::vector<std::string>& on,
                            bool json) {
  ASSIGN_OR_RETURN(const std::vector<Answer> answers,
                   Survey(lab, on, /*with_checkup=*/false));
  json ? PrintAsJson(answers) : PrintAsText(answers);
  for (const Answer& answer : answers) {
    if (!answer.description.ok()) return ExitCode::kFailed;
  }
  return ExitCode::kDone;
}

}  // namespace boardbench
