// What fleet_text.h and tables.h say of cameras, streams and neighbours.
#include <algorithm>
#include <functional>
#include <map>
#include <optional>

#include "absl/strings/str_cat.h"
#include "common/base/text.h"
#include "reports/analysis/compare/comparisons.h"
#include "reports/analysis/measure/measurement.h"
#include "reports/wording/fleet_text.h"
#include "reports/wording/tables.h"
#include "reports/wording/wording.h"

namespace boardbench::wording {
namespace {

using absl::StrCat;

constexpr size_t kMostListed = 3;

const model::Load* LoadOf(const model::Report& report, size_t result) {
  return report.results[result].status == v1::CASE_OK
             ? &report.MeasurementAt(result).load
             : nullptr;
}

std::string StreamsSentence(const model::Report& report) {
  const std::vector<size_t> results = ByMostStreams(report);
  if (results.empty()) return "";
  const auto most = [&](size_t result) {
    return *LoadOf(report, result)->max_streams;
  };
  const size_t first = results.front();
  // Dropped frames tell of that.
  if (most(first) == 0) return "";
  std::string text = StrCat(report.results[first].device, " keeps up with ",
                            Count(most(first), "stream"), " of ",
                            report.CaseAt(first).label());
  if (LoadOf(report, first)->drops_frames())
    text += " in the search, though not in every round";
  const auto rival = std::ranges::find_if(results, [&](size_t result) {
    return report.DeviceOf(result) != report.DeviceOf(first);
  });
  if (rival != results.end()) {
    absl::StrAppend(&text, ", and ", report.results[*rival].device, " with ",
                    most(*rival),
                    most(first) - most(*rival) <= 1 ? ", which is a tie" : "");
  }
  return text + ".";
}

std::string DropsSentence(const model::Report& report) {
  std::vector<size_t> cases;
  std::vector<size_t> dropping;
  for (size_t i = 0; i < report.cases.size(); ++i) {
    for (const size_t index : compare::RankedThenRest(report, i)) {
      const model::Load* load = LoadOf(report, index);
      if (load == nullptr || !load->drops_frames()) continue;
      if (cases.empty() || cases.back() != i) cases.push_back(i);
      if (cases.size() == 1) dropping.push_back(index);
    }
  }
  if (cases.empty()) return "";
  const model::ReportedCase& reported = report.cases[cases.front()];
  std::vector<std::string> keeping;
  keeping.reserve(reported.ranking.size());
  for (const size_t index : reported.ranking)
    keeping.push_back(report.results[index].device);
  std::vector<std::string> lagging;
  lagging.reserve(dropping.size());
  for (const size_t index : dropping) {
    lagging.push_back(StrCat(
        report.results[index].device, " (",
        PercentText(LoadOf(report, index)->arrivals->worst_dropped.value),
        ")"));
  }
  return StrCat(
      "At ", ShortNumber(LoadOf(report, dropping.front())->arrivals->rate),
      " frames a second in ", reported.spec.label(), ", ",
      keeping.empty()
          ? ""
          : StrCat(ListText(keeping, kMostListed),
                   keeping.size() == 1 ? " keeps" : " keep", " up, but "),
      ListText(lagging, kMostListed), lagging.size() == 1 ? " drops" : " drop",
      " frames",
      cases.size() == 1
          ? ""
          : "; frames are dropped in " + Count(cases.size() - 1, "more case"),
      ".");
}

std::string SlowdownSentence(const model::Report& report) {
  std::optional<size_t> worst;
  for (size_t i = 0; i < report.results.size(); ++i) {
    const model::Load* load = LoadOf(report, i);
    if (load != nullptr && load->slowdown &&
        (!worst ||
         load->slowdown->value > LoadOf(report, *worst)->slowdown->value))
      worst = i;
  }
  if (!worst) return "";
  const stats::Estimate& slowdown = *LoadOf(report, *worst)->slowdown;
  return StrCat("Beside its load, ", report.CaseAt(*worst).label(), " on ",
                report.results[*worst].device, " takes on average ",
                ShortNumber(slowdown.value), "× its time alone (",
                slowdown.interval ? "95% interval " : "",
                RatioIntervalText({.ratio = slowdown}), ").");
}

std::vector<WordCell> LoadRow(const model::Report& report, size_t index) {
  const model::Measurement& measured = report.MeasurementAt(index);
  const model::Load& load = measured.load;
  const std::optional<double> total = measure::Throughput(measured);
  const auto& energy = measured.board.energy;
  return {{report.CaseAt(index).label()},
          DeviceNameCell(report, index),
          {load.max_streams ? StrCat("max ", *load.max_streams)
                            : StrCat(load.streams)},
          {ShortNumber(load.rate.value) + "/s"},
          {total && load.streams > 1 ? ShortNumber(*total) + "/s" : ""},
          {!load.arrivals                ? ""
           : load.arrivals->dropped == 0 ? "none"
                                         : PercentText(load.arrivals->dropped),
           load.drops_frames() ? TextStyle::kBad : TextStyle::kPlain},
          {load.p99 ? FormatTime(Seconds(load.p99->value)) : ""},
          {load.memory_bytes ? FormatBytes(load.memory_bytes->value) : ""},
          {energy ? ShortNumber(energy->watts.value) + " W" : ""},
          load.slowdown ? RatioTextCell(compare::Judge(0, *load.slowdown))
                        : WordCell{}};
}

}  // namespace

std::vector<size_t> ByMostStreams(const model::Report& report) {
  std::vector<size_t> results;
  for (size_t i = 0; i < report.results.size(); ++i) {
    const model::Load* load = LoadOf(report, i);
    if (load != nullptr && load->max_streams &&
        (results.empty() ||
         report.CaseAt(i).name() == report.CaseAt(results.front()).name()))
      results.push_back(i);
  }
  std::ranges::stable_sort(results, std::greater(), [&](size_t result) {
    return *LoadOf(report, result)->max_streams;
  });
  return results;
}

std::vector<std::string> LoadSentences(const model::Report& report) {
  std::vector<std::string> sentences = {
      StreamsSentence(report), DropsSentence(report), SlowdownSentence(report)};
  std::erase(sentences, "");
  return sentences;
}

WordTable LoadTable(const model::Report& report) {
  constexpr size_t kMostRows = 300;
  constexpr size_t kMostBounds = 6;
  WordTable table{
      .title = "Under load",
      .header = {"case", "device", "streams", "worst stream", "in all",
                 "dropped", "p99", "memory", "power", "against running alone"},
      .numbers = {2, 3, 4, 5, 6, 7, 8}};
  std::map<std::string, std::vector<std::string>> by_bound;
  size_t rows = 0;
  for (size_t i = 0; i < report.cases.size(); ++i) {
    for (const size_t index : compare::RankedThenRest(report, i)) {
      const model::Load* load = LoadOf(report, index);
      if (load == nullptr || !load->any()) continue;
      if (++rows <= kMostRows) table.rows.push_back(LoadRow(report, index));
      if (!load->streams_bound.empty())
        by_bound[load->streams_bound].push_back(report.results[index].device);
    }
  }
  for (const auto& [bound, devices] : by_bound) {
    if (table.notes.size() == kMostBounds) break;
    table.notes.push_back(StrCat("What stopped the search on ",
                                 ListText(devices, kMostListed), ": ", bound,
                                 "."));
  }
  if (rows > kMostRows) {
    table.notes.push_back(
        StrCat("results.json has ", Count(rows - kMostRows, "more row"), "."));
  }
  return table;
}

}  // namespace boardbench::wording
