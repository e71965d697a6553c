// The tables of tables.h that tell of models and of fairness.
#include <algorithm>
#include <cstddef>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "common/base/text.h"
#include "reports/analysis/compare/comparisons.h"
#include "reports/analysis/compare/tasks.h"
#include "reports/analysis/layers/breakdown.h"
#include "reports/analysis/measure/measurement.h"
#include "reports/analysis/measure/work.h"
#include "reports/wording/fairness_text.h"
#include "reports/wording/layer_text.h"
#include "reports/wording/tables.h"
#include "reports/wording/wording.h"

namespace boardbench::wording {
namespace {

// Of each kind, for one task.
constexpr size_t kMostNotes = 8;

WordCell TimeCell(std::optional<Seconds> time) {
  return {time ? FormatTime(*time) : ""};
}

std::string RowName(const model::Report& report, size_t result) {
  const std::string& label = report.CaseAt(result).label();
  if (report.devices.size() == 1) return label;
  return absl::StrCat(label, " on ", report.results[result].device);
}

// A fleet's devices repeat each other, so a pair of cases is explained once.
std::vector<std::string> PairNotes(const model::Report& report,
                                   const std::vector<model::JudgedPair>& pairs,
                                   bool comparable) {
  std::vector<std::string> notes;
  std::set<std::pair<size_t, size_t>> seen;
  size_t left_out = 0;
  for (const model::JudgedPair& pair : pairs) {
    const std::string differences = DifferencesText(pair.fairness);
    // Of language models, other numbers of tokens are plainly other work, and
    // what differs in identical work is a finding.
    const v1::Case& ours = report.CaseAt(pair.result);
    if (measure::IsLanguageModel(ours) &&
        (pair.fairness.kind == model::FairnessKind::kIdenticalWork ||
         measure::WorkText(ours) !=
             measure::WorkText(report.CaseAt(pair.other))))
      continue;
    if (pair.comparison.has_value() != comparable ||
        pair.fairness.differences.empty() ||
        !seen.insert(std::minmax(report.results[pair.result].case_index,
                                 report.results[pair.other].case_index))
             .second) {
      continue;
    }
    if (notes.size() == kMostNotes) {
      ++left_out;
      continue;
    }
    notes.push_back(absl::StrCat(
        RowName(report, pair.result), " and ", RowName(report, pair.other),
        ": ", FairnessTitle(pair.fairness.kind), " (", differences, ")."));
  }
  if (left_out > 0) {
    notes.push_back(
        absl::StrCat("results.json has ", Count(left_out, "more pair"), "."));
  }
  return notes;
}

WordTable RankingTable(const model::Report& report,
                       const model::ReportedTask& task,
                       const model::TaskRanking& ranking) {
  const bool language =
      measure::IsLanguageModel(report.CaseAt(ranking.fastest));
  const bool spans = compare::SpansCases(report, ranking);
  WordTable table{
      .title = absl::StrCat("Task ", task.name, " (", ranking.work, ")"),
      .header = {"case", "device", "median", "against the first", "fairness",
                 language ? "agreement" : "accuracy", "caution"},
      .numbers = {2, 5},
      .notes = PairNotes(report, ranking.rest, /*comparable=*/true)};
  const auto add = [&](size_t result, WordCell standing, std::string fairness) {
    const model::Measurement& measured = report.MeasurementAt(result);
    table.rows.push_back(
        {{report.CaseAt(result).label()},
         DeviceNameCell(report, result),
         {PaceText(measured)},
         std::move(standing),
         {std::move(fairness)},
         {language && spans ? WidestAgreementText(*measured.language)
                            : AccuracyText(measured.scores)},
         {measured.language ? "" : CautionText(measured),
          TextStyle::kWarning}});
  };
  add(ranking.fastest, {FirstPlaceText(compare::OutcomeOf(ranking))}, "");
  for (const model::JudgedPair& pair : ranking.rest) {
    add(pair.result, RatioTextCell(*pair.comparison),
        FairnessTitle(pair.fairness.kind));
  }
  return table;
}

}  // namespace

std::vector<WordTable> ModelTables(const model::Report& report) {
  WordTable latency{.title = "Latency of models",
                    .header = {"model", "device", "load", "first inference",
                               "p50", "p90", "p99"},
                    .numbers = {2, 3, 4, 5, 6}};
  WordTable others{.title = "Throughput, memory and accuracy of models",
                   .header = {"model", "device", "precision", "inputs/s",
                              "peak memory", "accuracy", "caution"},
                   .numbers = {3, 4, 5}};
  for (size_t i = 0; i < report.cases.size(); ++i) {
    const v1::Case& spec = report.cases[i].spec;
    if (!measure::IsTensorModel(spec)) continue;
    WordCell label = {spec.label()};
    for (const size_t index : compare::RankedThenRest(report, i)) {
      if (report.results[index].status != v1::CASE_OK) continue;
      const model::Measurement& measured = report.MeasurementAt(index);
      const std::optional<double> throughput = measure::Throughput(measured);
      const auto& memory = measured.peak_memory_bytes;
      latency.rows.push_back({label, DeviceNameCell(report, index),
                              TimeCell(measure::LoadTime(measured)),
                              TimeCell(measure::FirstTime(measured)),
                              TimeCell(measure::PercentileOf(measured, 50)),
                              TimeCell(measure::PercentileOf(measured, 90)),
                              TimeCell(measure::PercentileOf(measured, 99))});
      others.rows.push_back(
          {label,
           DeviceNameCell(report, index),
           {measure::PrecisionOf(spec)},
           {throughput ? ShortNumber(*throughput) : ""},
           {memory ? FormatBytes(static_cast<double>(*memory)) : ""},
           {AccuracyText(measured.scores)},
           {CautionText(measured), TextStyle::kWarning}});
      label = {};
      if (!measure::PercentileOf(measured, 99)) {
        latency.notes = {
            "A percentile is left out where the samples cannot support it: p90 "
            "needs 100 single inferences, and p99 needs 1,000."};
      }
    }
  }
  return {std::move(latency), std::move(others)};
}

std::vector<WordTable> TaskTables(const model::Report& report) {
  std::vector<WordTable> tables;
  for (const model::ReportedTask& task : report.tasks) {
    for (const model::TaskRanking& ranking : task.rankings) {
      // A language model's own table has no ratios.
      if (compare::SpansCases(report, ranking) ||
          (!ranking.rest.empty() &&
           measure::IsLanguageModel(report.CaseAt(ranking.fastest)))) {
        tables.push_back(RankingTable(report, task, ranking));
      }
    }
    tables.push_back(
        {.title = absl::StrCat("Task ", task.name, ": never ranked together"),
         .notes = PairNotes(report, task.pairs, /*comparable=*/false)});
  }
  return tables;
}

WordTable CostliestLayersTable(const model::Report& report) {
  constexpr size_t kMostResults = 8;
  constexpr size_t kLayersOfEach = 3;
  constexpr size_t kLongestName = 36;
  constexpr double kRestWorthARow = 0.15;
  WordTable table{
      .title = "Costliest layers",
      .header = {"layer", "operator", "time", "share", "on", "bound by"},
      .numbers = {2, 3}};
  const ProfiledResults results = ResultsWithLayers(report, kMostResults);
  for (const size_t result : results.shown) {
    const model::Layers layers = layers::LayersOf(report, result);
    const std::string name = ResultName(report, result);
    table.rows.push_back({{name, TextStyle::kBold}});
    for (const size_t at : layers::Costliest(layers, kLayersOfEach)) {
      const model::Layer& layer = layers.list[at];
      table.rows.push_back(
          {{"  " + ShortLayerName(layer.seen.name(), kLongestName)},
           {layer.seen.op()},
           {FormatTime(layer.time)},
           {PercentText(layer.share)},
           {PlaceText(layer.seen.ran_on())},
           {LayerBoundText(layer)}});
    }
    if (layers.unattributed > kRestWorthARow * layers.total) {
      table.rows.push_back({{"  unattributed", TextStyle::kFaint},
                            {},
                            {FormatTime(layers.unattributed)},
                            {PercentText(layers.unattributed / layers.total)}});
    }
    if (const auto sentences = CulpritSentences(layers); !sentences.empty())
      table.notes.push_back(
          absl::StrCat(name, ": ", absl::StrJoin(sentences, " ")));
  }
  if (results.left_out > 0) {
    table.notes.push_back(absl::StrCat("results.json has the layers of ",
                                       Count(results.left_out, "more result"),
                                       "."));
  }
  if (results.shown.empty()) table.title = "Layers";
  for (std::string& line : MissingLayersLines(report))
    table.notes.push_back(std::move(line));
  return table;
}

}  // namespace boardbench::wording
