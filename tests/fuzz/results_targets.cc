// Another lab's results.json.

#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "common/base/status_macros.h"
#include "common/base/text.h"
#include "coordinator/results/results_file.h"
#include "reports/analysis/summarize.h"
#include "reports/render/formats.h"
#include "tests/fuzz/target.h"

namespace boardbench {
namespace {

absl::StatusOr<model::Report> Read(const std::string& bytes) {
  ASSIGN_OR_RETURN(
      const std::vector<model::LazyRun> runs,
      results::OpenResultsFile(ScratchFile("results.json", bytes)));
  return analysis::Summarize(runs);
}

bool CheckResults(const std::string& bytes) {
  const absl::StatusOr<model::Report> report = Read(bytes);
  if (!AcceptedOrExplained(report.status())) return false;
  for (const render::Format& format : render::Formats()) {
    const std::string text = format.render(*report);
    Require(text == ValidUtf8(text) && text.find('\x1b') == std::string::npos,
            "every format is UTF-8 that cannot steer a terminal");
  }
  const std::string json = render::FindFormat("json").value()->render(*report);
  Require(nlohmann::json::accept(json), "what is written is JSON");
  const absl::StatusOr<model::Report> again = Read(json);
  Require(again.ok() && again->results.size() == report->results.size(),
          "what is written reads back");
  for (size_t i = 0; i < report->results.size(); ++i) {
    Require(again->results[i].round_medians == report->results[i].round_medians,
            "the times are the same");
  }
  return true;
}

std::vector<std::string> ResultsSamples() {
  return {
      R"({"schema":1,"run_id":"r","suite":{"name":"s"},"shuffle_seed":"7",
"devices":[{"name":"a","price":99,"agent_restarts":1,"facts":{"cpus_online":4},
"ailments":[{"what":"is at 80 °C already"}]}],
"cases":[{"case_id":"x","group":"g","work":{"flops":9,"rates":{"gflops":1}}},
{"case_id":"y","group":"g","task":{"name":"t","batch":1}}],
"results":[{"device":"a","case_id":"x","status":"ok","params":{"n":[1,{"k":2}]},
"rounds":[{"block":0,"samples_s":[0.5,1e-3],"phases_s":{"first":2},
"telemetry":{"marks":[{"kind":"throttled"}],"sensor":{"at_s":[1],"watts":[5]}}}]},
{"device":"a","case_id":"y","status":"ok","rounds":[{"samples_s":[3]}]},
{"device":"b","case_id":"x","status":"failed","reason":"\u001b[2J"}]})",
      R"({"schema":1,"run_id":"r","runs":[{"run_id":"r"},{"run_id":"s"}],
"devices":[{"name":"a 1","run_id":"r","name_in_run":"a"},{"name":"a","run_id":"s"}],
"results":[{"device":"a 1","case_id":"x","status":"ok","rounds":[{"samples_s":[3]}]},
{"device":"a","case_id":"x","status":"ok","rounds":[{"samples_s":[2]}]}]})",
      R"({"schema":1,"run_id":"r","devices":[{"name":"a"},{"name":"b"}],
"cases":[{"case_id":"m","task":{"name":"t","precision":"int8"}}],
"results":[{"device":"a","case_id":"m","status":"ok","rounds":[{"samples_s":[9],
"profile":{"asked_for":"gpu","inference_s":8,"flops":5,"bytes_per_s":3,"peak_flops_per_s":{"fp32":2},
"layers":[{"name":"c\u001b","kind":"matmul","time_s":4,"ran_on":"gpu","precision":"fp32","flops":5,
"bytes":2,"node_names":[1,2],"node_sizes":[3,4]},{"kind":"layout","time_s":3,"ran_on":"cpu"}]}},
{"samples_s":[9]},{"samples_s":[9]},{"samples_s":[9]},{"samples_s":[9]},{"samples_s":[9]}]},
{"device":"b","case_id":"m","status":"ok","rounds":[{"samples_s":[2],
"profile":{"asked_for":"cpu","layers":[{"time_s":1,"spread_s":0.1,"node_names":[1],"node_sizes":[3]},
{"kind":"activation","time_s":0.5,"node_names":[7],"node_sizes":[8]}]}},
{"samples_s":[2]},{"samples_s":[2]},{"samples_s":[2]},{"samples_s":[2]},{"samples_s":[2]}]}]})"};
}

const bool kResultsTargets =
    RegisterFuzzTarget("results", {ResultsSamples, CheckResults});

}  // namespace
}  // namespace boardbench
