#include "reports/wording/advice/board_table.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <optional>
#include <set>
#include <tuple>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "common/base/text.h"
#include "reports/analysis/compare/odd_boards.h"
#include "reports/analysis/decision/decide.h"
#include "reports/wording/advice/term_text.h"

namespace boardbench::advice {
namespace {

using model::Candidate;
using model::Meets;

std::vector<const Candidate*> Choices(const model::Report& report) {
  const model::Decision& decision = *report.decision;
  std::vector<const Candidate*> rows;
  if (decision.boards.size() == 1) {
    for (const Candidate& row : decision.rows) rows.push_back(&row);
  } else {
    for (const size_t row : decision.boards)
      rows.push_back(&decision.rows[row]);
  }
  return rows;
}

// A fleet has many of a kind, and a buyer chooses among kinds.
void KeepOneOfEachKind(const model::Report& report,
                       std::vector<const Candidate*>& rows) {
  std::set<std::tuple<std::string, std::optional<double>, Meets, size_t>> kinds;
  std::vector<const Candidate*> firsts;
  for (const Candidate* row : rows) {
    if (kinds
            .emplace(compare::BoardModelOf(
                         report.devices[report.DeviceOf(row->result)]),
                     decision::PriceOf(report, *row), row->meets,
                     report.results[row->result].case_index)
            .second)
      firsts.push_back(row);
  }
  if (firsts.size() > 2) rows = std::move(firsts);
}

std::vector<wording::WordCell> RowOf(const model::Report& report,
                                     const Candidate& row, std::string why) {
  const std::optional<double> price = decision::PriceOf(report, row);
  const bool chosen = &row == report.decision->recommended();
  return {{report.results[row.result].device,
           chosen ? wording::TextStyle::kGood : wording::TextStyle::kPlain},
          {FormText(report, row)},
          {price ? MoneyText(report, *price) : ""},
          {MeetsText(row.meets), StyleOf(row.meets)},
          {std::move(why)}};
}

wording::WordTable EmptyTable(const model::Report& report) {
  return {.title = "The need: " + NeedText(report),
          .header = {"board", "form", "price", "verdict", "why"},
          .numbers = {2}};
}

}  // namespace

std::string FormText(const model::Report& report, const Candidate& row) {
  const size_t own = report.results[row.result].case_index;
  const bool alone =
      report.cases.size() == 1 ||
      std::ranges::all_of(report.decision->rows, [&](const Candidate& other) {
        return report.results[other.result].case_index == own;
      });
  return alone ? "" : report.CaseAt(row.result).label();
}

std::vector<const Candidate*> ShortList(const model::Report& report,
                                        size_t most) {
  std::vector<const Candidate*> rows = Choices(report);
  const auto price = [&](const Candidate* row) {
    return decision::PriceOf(report, *row).value_or(HUGE_VAL);
  };
  if (rows.size() > most) KeepOneOfEachKind(report, rows);
  if (rows.size() > most) {
    // The verdicts take turns. A dearer board that misses is of no interest.
    std::map<Meets, size_t> seen;
    std::map<const Candidate*, size_t> turn;
    for (const Candidate* row : rows) {
      const bool moot = rows.front()->meets == Meets::kYes &&
                        row->meets != Meets::kYes &&
                        price(row) > price(rows.front());
      turn[row] = moot ? rows.size() : seen[row->meets]++;
    }
    std::ranges::stable_sort(rows, {},
                             [&](const Candidate* row) { return turn[row]; });
    rows.resize(most);
  }
  std::ranges::sort(rows, {}, [&](const Candidate* row) {
    return std::pair(price(row), row);
  });
  return rows;
}

std::string TallyText(const model::Report& report, size_t most) {
  const std::vector<const Candidate*> rows = Choices(report);
  if (rows.size() <= most) return "";
  std::map<Meets, size_t> counts;
  for (const Candidate* row : rows) ++counts[row->meets];
  return absl::StrCat(
      "These are ", ShortList(report, most).size(), " of ", rows.size(),
      report.decision->boards.size() == 1 ? " forms" : " boards",
      ". In all: ", counts[Meets::kYes], " meeting it, ",
      counts[Meets::kUnsure], " unsure, ", counts[Meets::kNo], " missing it.");
}

wording::TextStyle StyleOf(Meets meets) {
  return meets == Meets::kYes  ? wording::TextStyle::kGood
         : meets == Meets::kNo ? wording::TextStyle::kBad
                               : wording::TextStyle::kWarning;
}

wording::WordTable ShortTable(const model::Report& report, size_t most) {
  wording::WordTable table = EmptyTable(report);
  for (const Candidate* row : ShortList(report, most))
    table.rows.push_back(RowOf(report, *row, BriefVerdict(report, *row)));
  if (std::string tally = TallyText(report, most); !tally.empty())
    table.notes = {std::move(tally)};
  return table;
}

wording::WordTable FullTable(const model::Report& report, size_t most) {
  wording::WordTable table = EmptyTable(report);
  const std::vector<Candidate>& rows = report.decision->rows;
  for (size_t i = 0; i < std::min(rows.size(), most); ++i) {
    table.rows.push_back(
        RowOf(report, rows[i], absl::StrJoin(Reasons(report, rows[i]), "; ")));
  }
  if (rows.size() > most) {
    table.notes = {absl::StrCat("results.json has ",
                                Count(rows.size() - most, "more row"), ".")};
  }
  return table;
}

}  // namespace boardbench::advice
