#include "reports/wording/language/figures.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <string>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "common/base/text.h"
#include "reports/analysis/compare/comparisons.h"
#include "reports/analysis/measure/measurement.h"
#include "reports/analysis/measure/round_keys.h"
#include "reports/analysis/measure/work.h"
#include "reports/wording/board_text.h"
#include "reports/wording/fairness_text.h"
#include "reports/wording/language/lineup.h"
#include "reports/wording/wording.h"

namespace boardbench::language {
namespace {

using wording::TextStyle;
using wording::WordCell;

// Few rounds make an interval lopsided, so each end is given.
WordCell WithSpread(const std::string& figure,
                    const stats::Estimate& estimate) {
  if (!estimate.interval) return {figure};
  return {absl::StrFormat(
      "%s -%.0f/+%.0f%%", figure,
      std::ceil(100 * (1 - estimate.interval->low / estimate.value)),
      std::ceil(100 * (estimate.interval->high / estimate.value - 1)))};
}

WordCell WaitCell(std::optional<Seconds> time) {
  return {time ? FormatTime(*time) : ""};
}

// "128+64 at 512".
std::string TokensText(const v1::Case& spec) {
  const std::string depth = measure::ParamOf(spec, "depth");
  return absl::StrCat(measure::ParamOf(spec, "prompt_tokens"), "+",
                      measure::ParamOf(spec, "generate_tokens"),
                      depth == "0" ? "" : " at " + depth);
}

// Empty if all is well.
WordCell StatusCell(const model::Result& result) {
  if (compare::IsDisputed(result))
    return {wording::WhyUnrankedText(*result.measurement), TextStyle::kBad};
  if (result.status == v1::CASE_OK)
    return result.measurement->verified
               ? WordCell{}
               : WordCell{"unverified", TextStyle::kWarning};
  return {wording::StatusText(result.status), model::IsHarmless(result.status)
                                                  ? TextStyle::kFaint
                                                  : TextStyle::kBad};
}

std::vector<WordCell> FigureCells(const model::Result& result,
                                  const std::string& of_ceiling) {
  if (!result.measurement) return {StatusCell(result)};
  const model::Measurement& measured = *result.measurement;
  const model::LanguageFigures& figures = *measured.language;
  const auto& ttft = figures.ttft_s;
  const auto& memory = measured.peak_memory_bytes;
  const auto& energy = measured.board.energy;
  return {
      WithSpread(wording::ShortNumber(figures.decode_per_s.value),
                 figures.decode_per_s),
      ttft ? WithSpread(FormatTime(Seconds(ttft->value)), *ttft) : WordCell{},
      StatusCell(result),
      {figures.prefill_per_s
           ? wording::ShortNumber(figures.prefill_per_s->value)
           : ""},
      {wording::WidestAgreementText(figures)},
      {memory ? FormatBytes(static_cast<double>(*memory)) : ""},
      {energy ? wording::InJoules(FormatTime(Seconds(energy->joules.value)))
              : ""},
      WaitCell(measure::PercentileOf(measured, 50)),
      WaitCell(measure::PercentileOf(measured, 99)),
      WaitCell(measure::LoadTime(measured)),
      {of_ceiling}};
}

// By result: its share of what the memory allows, where a probe tells that.
std::map<size_t, std::string> CeilingShares(const model::Report& report) {
  std::map<size_t, std::string> shares;
  for (const model::Finding& finding : report.findings) {
    const auto* ceiling = std::get_if<model::TokenCeiling>(&finding.figures);
    if (ceiling != nullptr && (ceiling->reach == model::Reach::kAtLimit ||
                               ceiling->reach == model::Reach::kUnclear ||
                               ceiling->reach == model::Reach::kFarBelow))
      shares[ceiling->result] =
          wording::PercentText(ceiling->limit->fraction());
  }
  return shares;
}

// What llama-bench prints under its tables: other builds give other figures.
std::string ServersNote(const model::Report& report, const Lineup& lineup) {
  constexpr size_t kMostNamed = 4;
  std::map<std::string, std::set<std::string>> devices;
  for (const size_t i : lineup.cases) {
    for (const size_t index : compare::RankedThenRest(report, i)) {
      const auto& measured = report.results[index].measurement;
      if (!measured || measure::ServerOf(*measured).empty()) continue;
      const std::string layers = measure::GpuLayersOf(*measured);
      devices[absl::StrCat(measure::ServerOf(*measured), " (threads ",
                           measured->threads.value_or("unknown"),
                           layers.empty() ? ", no GPU" : ", GPU layers ",
                           layers, ")")]
          .insert(report.results[index].device);
    }
  }
  std::vector<std::string> setups;
  setups.reserve(devices.size());
  for (const auto& [setup, names] : devices) {
    setups.push_back(
        report.devices.size() == 1
            ? setup
            : absl::StrCat(
                  setup, " on ",
                  wording::ListText({names.begin(), names.end()}, kMostNamed)));
  }
  return setups.empty()
             ? ""
             : absl::StrCat("Run by ", wording::ListText(setups, kMostNamed),
                            ".");
}

wording::WordTable TableOf(const model::Report& report, const Lineup& lineup,
                           std::map<size_t, std::string>& shares) {
  const auto work = [&](size_t i) {
    return measure::WorkText(report.cases[i].spec);
  };
  const std::string first_work = work(lineup.cases.front());
  const bool one_work = std::ranges::all_of(
      lineup.cases, [&](size_t i) { return work(i) == first_work; });
  wording::WordTable table{
      .title = one_work ? absl::StrCat(lineup.name, " (", first_work, ")")
                        : lineup.name,
      .header = {"form", "in+out", "device", "tokens/s", "first token",
                 "status", "prefill/s", "agreement", "memory", "energy", "p50",
                 "p99", "load", "of bandwidth"}};
  for (size_t i = kNameColumns; i < table.header.size(); ++i)
    table.numbers.push_back(i);

  for (const size_t i : lineup.cases) {
    for (const size_t index : compare::RankedThenRest(report, i)) {
      const model::Result& result = report.results[index];
      auto& row = table.rows.emplace_back(std::vector<WordCell>{
          {lineup.forms.at(i)},
          {one_work ? "" : TokensText(report.cases[i].spec)},
          {lineup.cases.size() == 1 || report.devices.size() > 1 ? result.device
                                                                 : ""}});
      std::ranges::move(FigureCells(result, shares[index]),
                        std::back_inserter(row));
    }
  }
  if (std::string note = ServersNote(report, lineup); !note.empty())
    table.notes.push_back(std::move(note));
  return table;
}

std::string HowToRead(const model::Report& report) {
  bool any = false;
  bool lacks_p99 = false;
  bool has_widest = false;
  std::set<std::string> scopes;
  for (const model::Result& result : report.results) {
    if (result.status != v1::CASE_OK || !result.measurement->language) continue;
    const model::Measurement& measured = *result.measurement;
    any = true;
    lacks_p99 |= !measure::PercentileOf(measured, 99);
    has_widest |= measured.language->against_widest.has_value();
    if (measured.board.energy)
      scopes.insert(wording::ScopeWords(measured.board.energy->source.scope()));
  }
  if (!any) return "";
  return absl::StrCat(
      "The percentages span the 95% interval. p50 and p99 are times between "
      "tokens",
      lacks_p99 ? "; p99 needs 1,000 of them." : ".",
      has_widest ? " Agreement is with the widest file: the places with the "
                   "same likeliest token, and the overlap of probabilities."
                 : "",

      scopes.empty() ? "" : " Energy is a token's, for the ",
      absl::StrJoin(scopes, " or the "),
      scopes.empty()      ? ""
      : scopes.size() > 1 ? ", which do not compare."
                          : ".");
}

}  // namespace

std::vector<wording::WordTable> FigureTables(const model::Report& report) {
  std::map<size_t, std::string> shares = CeilingShares(report);
  const std::string note = HowToRead(report);
  std::vector<wording::WordTable> tables;
  for (const Lineup& lineup : LineupsOf(report))
    tables.push_back(TableOf(report, lineup, shares));
  if (!note.empty()) tables.back().notes.push_back(note);
  return tables;
}

}  // namespace boardbench::language
