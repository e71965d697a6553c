// A report for node_exporter's textfile collector. Of several runs, a device
// and a case have the one that started last.
#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>
#include <numeric>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "common/base/text.h"
#include "reports/analysis/measure/board_state.h"
#include "reports/render/formats.h"
#include "reports/render/prometheus/exposition.h"
#include "reports/render/prometheus/samples.h"

namespace boardbench::prometheus {
namespace {

int64_t StartOn(const model::Report& report, size_t device) {
  return report.runs[report.devices[device].run].plan.started_unix_s();
}

std::span<const model::Result> ResultsOn(const model::Report& report,
                                         size_t device) {
  return std::span(report.results)
      .subspan(report.IndexOf(device, 0), report.cases.size());
}

// The board at its worst during the run.
BoardSample BoardInRun(const model::Report& report, size_t index) {
  const model::ReportedDevice& device = report.devices[index];
  BoardSample board{.device = device.own_name};
  if (device.facts) {
    board.up = true;
    board.seen_unix_s = StartOn(report, index);
    board.serious_findings =
        std::ranges::count(device.ailments, true, &model::Ailment::serious);
  }
  const v1::Reading& at_start = device.checkup.reading();
  if (at_start.has_max_temp_c()) board.celsius = at_start.max_temp_c();
  if (at_start.has_throttled()) board.throttled = at_start.throttled();
  for (const model::Result& result : ResultsOn(report, index)) {
    if (result.status == v1::CASE_UNREACHABLE) board.up = false;
    if (!result.measurement) continue;
    board.up = board.up.value_or(true);
    board.celsius =
        std::max(board.celsius, result.measurement->board.max_temp_c);
    if (measure::WasThrottled(result)) board.throttled = true;
  }
  return board;
}

ResultSample ResultInRun(const model::Report& report, size_t device,
                         const model::Result& result) {
  const v1::Case& spec = report.CaseOf(result);
  ResultSample sample{.key = {report.devices[device].own_name, spec.id()},
                      .label = spec.label(),
                      .status = result.status,
                      .unix_s = StartOn(report, device)};
  if (result.status != v1::CASE_OK) return sample;
  const model::Measurement& measured = *result.measurement;
  sample.time = measured.time;
  sample.max_streams = measured.load.max_streams;
  if (measured.language) sample.ttft = measured.language->ttft_s;
  return sample;
}

template <typename Key, typename Sample>
std::vector<Sample> ValuesOf(std::map<Key, Sample> samples) {
  std::vector<Sample> values;
  values.reserve(samples.size());
  for (auto& [key, sample] : samples) values.push_back(std::move(sample));
  return values;
}

void WriteReport(const model::Report& report, const render::Sink& sink) {
  std::vector<size_t> oldest_first(report.devices.size());
  std::iota(oldest_first.begin(), oldest_first.end(), 0);
  std::ranges::stable_sort(
      oldest_first, {}, [&](size_t device) { return StartOn(report, device); });
  std::map<std::string, BoardSample> boards;
  std::map<std::pair<std::string, std::string>, ResultSample> latest;
  for (const size_t device : oldest_first) {
    const std::string& name = report.devices[device].own_name;
    boards[name] = BoardInRun(report, device);
    for (const model::Result& result : ResultsOn(report, device)) {
      if (result.not_run) continue;
      latest[{name, report.CaseOf(result).id()}] =
          ResultInRun(report, device, result);
    }
  }
  for (const model::CaseHistory& history : report.histories) {
    const auto own = latest.find({history.key.device, history.key.case_id});
    if (own != latest.end()) AddHistory(history, own->second);
  }
  std::vector<ResultSample> results = ValuesOf(std::move(latest));
  const size_t left_out = KeepNewest(results);
  sink(absl::StrCat("# boardbench metrics of run ",
                    Printable(report.plan().run_id()), "\n"));
  Write({.boards = ValuesOf(std::move(boards)),
         .results = results,
         .results_left_out = left_out},
        sink);
}

const bool kPrometheusRegistered = render::RegisterFormat(
    {"prometheus", WriteReport,
     R"re(# boardbench metrics of run .*\nboardbench_left_out\{kind="results"\} \d+\n)re"});

}  // namespace
}  // namespace boardbench::prometheus
