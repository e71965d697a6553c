#include "coordinator/devices/status.h"

#include <iostream>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "common/base/status_macros.h"
#include "common/base/text.h"
#include "common/json/writer.h"
#include "common/rpc/board_line.h"
#include "coordinator/devices/availability.h"
#include "coordinator/devices/reach.h"
#include "coordinator/remote/agent_client.h"
#include "reports/render/text/text_table.h"
#include "reports/wording/board_text.h"
#include "reports/wording/live/live_text.h"

namespace boardbench::devices {
namespace {

// Each run on `local` has its own agent, so their queue is the host's line.
void AddHostsLine(v1::DescribeResponse& description) {
  for (const v1::QueuedJob& job :
       rpc::ReadBoardLine(rpc::BoardLockPath(), MonotonicClock())) {
    *description.add_queue() = job;
    if (job.state() == v1::Progress::RUNNING) {
      description.set_running_owner(job.owner());
    } else {
      description.set_queued_jobs(description.queued_jobs() + 1);
    }
  }
}

std::string StateOf(const Answer& answer) {
  return live::AvailabilityCell(AvailabilityOf(answer.description)).text;
}

void SetQueue(const v1::DescribeResponse& description, json::JsonWriter& json) {
  int place = 0;
  json.Each("queue", description.queue(), [&](const v1::QueuedJob& job) {
    json.Set("place", place++)
        .Set("run_id", job.id())
        .Set("owner", job.owner())
        .Set("state",
             absl::AsciiStrToLower(v1::Progress::State_Name(job.state())))
        .Set("cases", job.cases())
        .SetAny("coordinator", job.coordinator())
        .SetIf(job.has_reserved_for_s(), "reserved_for_s", job.reserved_for_s())
        .SetIf(job.has_deadline_in_s(), "deadline_in_s", job.deadline_in_s())
        .SetIf(job.has_remaining_s(), "remaining_s", job.remaining_s());
  });
}

std::vector<std::string> NotesOn(const Answer& answer) {
  if (!answer.description.ok())
    return {std::string(answer.description.status().message())};
  const v1::DescribeResponse& description = *answer.description;
  std::vector<std::string> notes;
  if (const std::vector<std::string> facts =
          wording::FactTexts(description.facts());
      !facts.empty())
    notes.push_back(absl::StrJoin(facts, "; "));
  if (!description.board_holder().empty() &&
      !(answer.device.is_local() && !description.running_owner().empty()))
    notes.push_back(absl::StrCat(
        answer.device.is_local() ? "this machine" : "another agent on its host",
        " is measuring for ", description.board_holder()));
  for (int place = 0; place < description.queue_size(); ++place)
    notes.push_back(live::JobText(description.queue(place), place));
  if (!description.revocations_error().empty())
    notes.push_back(description.revocations_error());
  return notes;
}

void SetStatus(const Answer& answer, json::JsonWriter& json) {
  json.Set("name", answer.device.name)
      .Set("tags", answer.device.tags)
      .Set("state", StateOf(answer))
      .SetIf(!answer.device.is_local(), "address", answer.device.address);
  if (!answer.description.ok()) {
    json.Set("reason", std::string(answer.description.status().message()));
    return;
  }
  const v1::DescribeResponse& description = *answer.description;
  json.Set("agent_version", description.version().release())
      .SetAny("running_for", description.running_owner())
      .SetAny("board_holder", description.board_holder())
      .Set("queued_jobs", description.queued_jobs());
  SetQueue(description, json);
  json.Set("facts", description.facts());
}

void PrintAsJson(const std::vector<Answer>& answers) {
  std::cout << json::JsonText([&](json::JsonWriter& json) {
    json.Each("devices", answers,
              [&](const Answer& answer) { SetStatus(answer, json); });
  });
}

void PrintAsText(const std::vector<Answer>& answers) {
  wording::WordTable table{.header = {"device", "state", "address", "board",
                                      "cpu", "cores", "memory", "agent",
                                      "tags"}};
  std::string notes;
  for (const Answer& answer : answers) {
    const fleet::Device& device = answer.device;
    const v1::DescribeResponse description =
        answer.description.value_or(v1::DescribeResponse());
    const v1::DeviceFacts& facts = description.facts();
    table.rows.push_back(
        {{device.name},
         {StateOf(answer)},
         {device.address},
         {facts.board()},
         {facts.cpu()},
         {facts.has_cpus_usable() ? absl::StrCat(facts.cpus_usable()) : ""},
         {facts.has_memory_bytes() ? FormatBytes(facts.memory_bytes()) : ""},
         {description.version().release()},
         {absl::StrJoin(device.tags, ",")}});
    for (const std::string& note : NotesOn(answer))
      absl::StrAppend(&notes, device.name, ": ", Printable(note), "\n");
  }
  std::cout << text::TableText(table, /*colour=*/false,
                               text::EmptyColumns::kShown)
            << (notes.empty() ? "" : "\n") << notes;
}

}  // namespace

console::CommandResult ShowStatus(const lab::Lab& lab,
                                  const std::vector<std::string>& on,
                                  bool json) {
  ASSIGN_OR_RETURN(std::vector<Answer> answers,
                   Survey(lab, on, remote::Detail::kFacts));
  for (Answer& answer : answers) {
    if (answer.device.is_local() && answer.description.ok())
      AddHostsLine(*answer.description);
  }
  json ? PrintAsJson(answers) : PrintAsText(answers);
  for (const Answer& answer : answers) {
    if (!answer.description.ok()) return console::ExitCode::kFailed;
  }
  return console::ExitCode::kDone;
}

}  // namespace boardbench::devices
