#include "reports/wording/tables.h"

#include <algorithm>
#include <map>
#include <optional>
#include <utility>

#include "absl/strings/str_cat.h"
#include "common/base/text.h"
#include "reports/analysis/compare/comparisons.h"
#include "reports/analysis/compare/fairness.h"
#include "reports/wording/board_text.h"
#include "reports/wording/fairness_text.h"
#include "reports/wording/fleet_text.h"
#include "reports/wording/wording.h"

namespace boardbench::wording {
namespace {

constexpr size_t kMostUnrankedNamed = 6;
constexpr size_t kShortCommit = 12;

std::string EstimateText(const stats::Estimate& estimate) {
  if (!estimate.interval) return ShortNumber(estimate.value);
  return absl::StrCat(ShortNumber(estimate.value), " (",
                      ShortNumber(estimate.interval->low), " – ",
                      ShortNumber(estimate.interval->high), ")");
}

void AddScore(const model::Report& report, const model::Score& score,
              WordTable& table) {
  for (const model::DeviceScore& own : score.ranked) {
    const bool is_reference = own.device == score.reference;
    table.rows.push_back(
        {{own.place ? absl::StrCat(*own.place) : ""},
         {report.devices[own.device].name},
         {EstimateText(own.speed)},
         {is_reference ? "reference" : VerdictName(own.verdict)},
         {own.value ? EstimateText(*own.value) : ""}});
  }
  table.notes.push_back(ScoreScopeText(report, score));
  std::map<std::string, std::vector<std::string>> by_reason;
  for (const model::UnscoredDevice& own : score.unranked) {
    by_reason[UnscoredText(own)].push_back(report.devices[own.device].name);
  }
  for (const auto& [reason, devices] : by_reason) {
    table.notes.push_back(absl::StrCat(
        "Not ranked: ", ListText(devices, kMostUnrankedNamed), ", ",
        devices.size() == 1 ? "which " : "each of which ", reason, "."));
  }
}

// A result's status unless it is ok; else how it stands to the fastest, or to
// the baseline if the user chose one.
WordCell StandingCell(const model::Report& report, size_t index) {
  const model::Result& result = report.results[index];
  if (result.status != v1::CASE_OK) {
    return {StatusText(result.status), model::IsHarmless(result.status)
                                           ? TextStyle::kFaint
                                           : TextStyle::kBad};
  }
  if (!compare::IsRanked(report, index))
    return {WhyUnrankedText(*result.measurement), TextStyle::kWarning};
  if (report.baseline && report.devices.size() > 1) {
    if (report.DeviceOf(index) == report.baseline) return {"baseline"};
    const auto& comparison = report.fleet.against_baseline[index];
    return comparison ? RatioTextCell(*comparison)
                      : WordCell{"no baseline result", TextStyle::kFaint};
  }
  if (result.against_fastest) return RatioTextCell(*result.against_fastest);
  const model::Outcome outcome =
      compare::OutcomeOf(report, report.cases[result.case_index]);
  return {FirstPlaceText(outcome), outcome == model::Outcome::kWon
                                       ? TextStyle::kGood
                                       : TextStyle::kPlain};
}

}  // namespace

std::vector<size_t> FilledColumns(const WordTable& table) {
  std::vector<size_t> columns;
  for (size_t i = 0; i < table.header.size(); ++i) {
    if (std::ranges::any_of(table.rows, [&](const auto& row) {
          return i < row.size() && !row[i].text.empty();
        }))
      columns.push_back(i);
  }
  return columns;
}

WordCell RatioTextCell(const model::Comparison& comparison) {
  return {absl::StrCat(RatioText(comparison), " (",
                       RatioIntervalText(comparison), ")"),
          comparison.verdict == model::Verdict::kFaster ? TextStyle::kGood
                                                        : TextStyle::kPlain};
}

WordCell DeviceNameCell(const model::Report& report, size_t result) {
  return {report.devices.size() > 1 ? report.results[result].device : ""};
}

std::string StandingHeader(const model::Report& report) {
  if (report.devices.size() < 2) return "status";
  return "against " + (report.baseline ? report.devices[*report.baseline].name
                                       : "the fastest");
}

WordTable RunsTable(const model::Report& report) {
  WordTable table{.title = "Runs",
                  .header = {"run", "label", "started", "commit", "suite"}};
  if (report.runs.size() < 2) return table;
  for (const model::ReportedRun& run : report.runs) {
    const v1::RunPlan& plan = run.plan;
    table.rows.push_back({{plan.run_id()},
                          {plan.label()},
                          {DateText(plan.started_unix_s())},
                          {plan.git_commit().substr(0, kShortCommit) +
                           (plan.git_dirty() ? " with changes" : "")},
                          {plan.suite_name()}});
  }
  table.notes = {
      "An interval covers the noise within a run. Runs on different days "
      "differ by more, which `boardbench compare` allows for."};
  return table;
}

WordTable ScoreTable(const model::Report& report) {
  WordTable table{.title = "Score",
                  .header = {"place", "device", "speed (95% interval)",
                             "verdict", "for the money"},
                  .numbers = {0}};
  if (report.fleet.score) AddScore(report, *report.fleet.score, table);
  for (const model::OddBoard& odd : report.fleet.odd_boards) {
    table.notes.push_back(OddBoardText(report, odd));
  }
  return table;
}

WordTable VariantsTable(const model::Report& report) {
  // By the baseline's case, then by the variant's.
  std::map<std::pair<size_t, size_t>, std::vector<size_t>> variants;
  for (size_t i = 0; i < report.results.size(); ++i) {
    const model::Result& result = report.results[i];
    if (!result.against_group) continue;
    // Its task's ranking has it, unless the suite asked for just this pair.
    if (result.measurement->language &&
        report.CaseOf(result).against_case_id().empty())
      continue;
    const model::Result& baseline =
        report.results[result.against_group->baseline];
    variants[{baseline.case_index, result.case_index}].push_back(i);
  }
  WordTable table{.title = "Variants",
                  .header = {"variant", "device", "ratio (95% interval)",
                             "against", "fairness"}};
  for (const auto& [cases, results] : variants) {
    const std::string& label = report.cases[cases.second].spec.label();
    const std::string against =
        DifferenceText(report.cases[cases.first].spec.label(), label);
    for (const size_t index : results) {
      const model::Result& result = report.results[index];
      const bool first = index == results.front();
      const model::FairnessKind kind =
          compare::JudgeFairness(report, index, result.against_group->baseline)
              .kind;
      table.rows.push_back({{first ? label : ""},
                            DeviceNameCell(report, index),
                            RatioTextCell(*result.against_group),
                            {first ? against : ""},
                            {kind == model::FairnessKind::kIdenticalWork
                                 ? ""
                                 : FairnessTitle(kind)}});
    }
  }
  return table;
}

WordTable EnergyTable(const model::Report& report) {
  WordTable table{
      .title = "Energy",
      .header = {"energy of", "device", "power", "per operation", "above idle",
                 "work per watt", "against the least", "measured at"},
      .numbers = {2, 4, 5},
      .notes = EnergyMissingLines(report)};
  for (size_t i = 0; i < report.cases.size(); ++i) {
    for (const size_t index : compare::RankedThenRest(report, i)) {
      const std::optional<EnergyRow> row = EnergyRowOf(report, index);
      if (!row) continue;
      table.rows.push_back({{report.cases[i].spec.label()},
                            DeviceNameCell(report, index),
                            {row->power},
                            {row->joules},
                            {row->above_idle},
                            {row->work_per_watt},
                            {row->standing},
                            {row->measured_at}});
    }
  }
  return table;
}

std::vector<WordCell> TimeRow(const model::Report& report, size_t index,
                              std::vector<WordCell> row) {
  const model::Result& result = report.results[index];
  const auto& measured = result.measurement;
  row.insert(row.end(),
             {{measured ? FormatTime(Seconds(measured->time.value)) : ""},
              {measured ? TimeIntervalText(measured->time) : ""},
              {result.rounds.empty() ? "" : absl::StrCat(result.rounds.size())},
              {measured ? RatesText(*measured) : ""},
              StandingCell(report, index)});
  return row;
}

}  // namespace boardbench::wording
