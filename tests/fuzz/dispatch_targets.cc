// What a coordinator takes from an agent: whatever it stores must be
// reportable.

#include <google/protobuf/stubs/logging.h>
#include <google/protobuf/text_format.h>

#include <cmath>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "coordinator/dispatch/event_check.h"
#include "proto/agent.pb.h"
#include "reports/analysis/summarize.h"
#include "reports/render/formats.h"
#include "tests/fuzz/target.h"

namespace boardbench {
namespace {

using google::protobuf::TextFormat;

v1::Job TwoCases() {
  v1::Job job;
  for (const char* id : {"a", "b"}) {
    v1::Case& job_case = *job.add_cases();
    job_case.set_id(id);
    job_case.set_workload("matmul");
    job_case.set_group("both");
    job_case.mutable_work()->set_flops(1e6);
    job_case.mutable_settings()->set_max_rounds(8);
  }
  return job;
}

// In text form, where a mutation is likelier to give another number.
bool CheckEvents(const std::string& text) {
  const google::protobuf::LogSilencer silence;
  v1::FollowResponse response;
  if (!TextFormat::ParseFromString(text, &response)) return false;
  v1::RunRecord record;
  const v1::Job& job = *record.mutable_plan()->mutable_job() = TwoCases();
  const dispatch::CasePlaces places = dispatch::PlacesOf(job);
  dispatch::EventCheck check(job, places);
  v1::DeviceRecord& device = *record.add_devices();
  for (v1::Event event : response.events()) {
    if (check.IsRedone(event)) event.clear_kind();
    if (!check.Check(event).ok()) break;
    check.Note(event);
    *device.add_events() = event;
  }
  const model::Report report = analysis::Summarize(record);
  for (const model::Result& result : report.results) {
    Require(result.round_medians.size() <= 8, "max_rounds bounds a result");
    Require(result.status != v1::CASE_OK || !result.round_medians.empty(),
            "a result that is ok has rounds");
    for (const double median : result.round_medians)
      Require(std::isfinite(median) && median > 0, "a time is above zero");
  }
  for (const char* format : {"json", "html"})
    Require(!render::FindFormat(format).value()->render(report).empty(),
            "the run can be reported");
  return check.finished();
}

std::vector<std::string> EventSamples() {
  std::string text;
  int sequence = 0;
  const auto add = [&](const std::string& kind) {
    absl::StrAppend(&text, "events { sequence: ", ++sequence, " ", kind,
                    " }\n");
  };
  add("job_started { facts { cpus_online: 4 memory_bytes: 4000000 } }");
  for (int round = 0; round < 12; ++round) {
    add(absl::StrCat("round { case_id: '", round % 2 == 0 ? "a" : "b",
                     "' block: ", round / 2, " batch: 10 samples_s: [0.5, 1.",
                     round,
                     "] phases_s { key: 'start' value: 0.25 } telemetry { "
                     "sensor { at_s: [1, 2] watts: [3, 4] } } }"));
  }
  add("case_finished { case_id: 'a' status: 1 }");
  add("job_finished { unfinished_status: 4 }");
  return {text};
}

const bool kDispatchTargets =
    RegisterFuzzTarget("agent_events", {EventSamples, CheckEvents});

}  // namespace
}  // namespace boardbench
