#include "reports/analysis/decision/decide.h"

#include <algorithm>
#include <cmath>
#include <set>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "reports/analysis/compare/comparisons.h"
#include "reports/analysis/compare/luck.h"
#include "reports/analysis/decision/forms.h"
#include "reports/analysis/decision/terms.h"
#include "reports/analysis/measure/board_state.h"

namespace boardbench::decision {
namespace {

using model::Candidate;
using model::Meets;
using model::Obstacle;

Obstacle ObstacleOf(const model::Report& report, size_t index, bool apart) {
  const model::Result& result = report.results[index];
  if (result.status != v1::CASE_OK) return Obstacle::kNoResult;
  if (!compare::HadUsualInputs(report, index)) return Obstacle::kOtherInputs;
  if (apart) return Obstacle::kOtherWork;
  if (result.measurement->known_caveats.timing_only)
    return Obstacle::kTimingOnly;
  // A `duration` is judged by its end, which is the pace that lasts.
  if (measure::WasThrottled(result) && !result.measurement->board.sustained)
    return Obstacle::kThrottled;
  return Obstacle::kNone;
}

std::optional<model::Headroom> HeadroomOf(const Candidate& row, bool searched) {
  std::optional<model::Headroom> least;
  for (const model::TermVerdict& verdict : row.terms) {
    // A search uses up all else, and a fixed number of streams is no bound.
    if (searched != (verdict.term == model::Term::kStreams) ||
        verdict.term == model::Term::kLoad ||
        verdict.term == model::Term::kAccuracy ||
        verdict.term == model::Term::kPrice)
      continue;
    const std::optional<stats::Estimate> times = TimesOver(verdict);
    if (times && (!least || times->value < least->factor.value))
      least = {verdict.term, *times};
  }
  return least;
}

Candidate Weigh(const model::Report& report, size_t index, bool apart,
                const v1::Need& need) {
  const model::Result& result = report.results[index];
  Candidate row{.result = index, .obstacle = ObstacleOf(report, index, apart)};
  if (row.obstacle == Obstacle::kNoResult) {
    if (model::IsBroken(result.status) || result.status == v1::CASE_UNSUPPORTED)
      row.meets = Meets::kNo;
    return row;
  }
  // Its figures are not those of the work.
  if (row.obstacle == Obstacle::kOtherInputs) {
    const auto& language = result.measurement->language;
    if (language && language->dispute && language->dispute->outvoted)
      row.meets = Meets::kNo;
    return row;
  }
  const model::Load& load = result.measurement->load;
  row.streams = load.max_streams.value_or(load.streams);
  row.terms = JudgeTerms(report, index, need);
  row.headroom = HeadroomOf(row, load.max_streams.has_value());
  row.meets = row.obstacle == Obstacle::kNone ? Meets::kYes : Meets::kUnsure;
  for (const model::TermVerdict& verdict : row.terms)
    row.meets = std::max(row.meets, verdict.meets);
  return row;
}

// The share of its worst term that a row which misses does reach.
double Nearness(const Candidate& row) {
  double least = row.terms.empty() ? -1 : 1;
  for (const model::TermVerdict& verdict : row.terms) {
    if (verdict.meets == Meets::kNo)
      least =
          std::min(least, TimesOver(verdict).value_or(stats::Estimate{}).value);
  }
  return least;
}

double RoomOf(const Candidate& row) {
  return row.headroom ? row.headroom->factor.value : 0;
}

double SpeedOf(const model::Report& report, const Candidate& row) {
  return row.terms.empty() && row.obstacle != Obstacle::kNone
             ? 0
             : 1 / report.MeasurementAt(row.result).time.value;
}

bool DropsFrames(const model::Report& report, const Candidate& row) {
  const auto& measured = report.results[row.result].measurement;
  return measured && measured->load.drops_frames();
}

// Less is better. At one price, the heavier load says more.
auto OrderOf(const model::Report& report, const Candidate& row) {
  return std::tuple(row.meets, row.meets == Meets::kNo ? -Nearness(row) : 0,
                    row.obstacle != Obstacle::kNone,
                    PriceOf(report, row).value_or(HUGE_VAL),
                    DropsFrames(report, row), -static_cast<double>(row.streams),
                    -report.CaseAt(row.result).beside_case_ids_size(),
                    -RoomOf(row), -SpeedOf(report, row));
}

bool Overlap(const stats::Estimate& a, const stats::Estimate& b) {
  return !a.interval || !b.interval ||
         (a.interval->low <= b.interval->high &&
          b.interval->low <= a.interval->high);
}

// Whether the run cannot tell two that meet the need apart by their room.
bool HaveLikeRoom(const model::Report& report, const Candidate& a,
                  const Candidate& b) {
  if (PriceOf(report, a) != PriceOf(report, b) ||
      DropsFrames(report, a) != DropsFrames(report, b) ||
      report.CaseAt(a.result).beside_case_ids_size() !=
          report.CaseAt(b.result).beside_case_ids_size())
    return false;
  // A search is good to one stream.
  if (report.MeasurementAt(a.result).load.max_streams)
    return std::max(a.streams, b.streams) - std::min(a.streams, b.streams) <= 1;
  if (a.streams != b.streams) return false;
  if (!a.headroom || !b.headroom) return true;
  const auto with_luck = [&](const Candidate& row) {
    const stats::Estimate& time = report.MeasurementAt(row.result).standing;
    return compare::Widened(
        row.headroom->factor, report.widening,
        time.interval ? std::log(time.interval->high / time.interval->low) / 2
                      : 0);
  };
  return Overlap(with_luck(a), with_luck(b));
}

bool IsSurelyFaster(const model::Report& report, const Candidate& a,
                    const Candidate& b) {
  return a.streams == b.streams && SpeedOf(report, a) > SpeedOf(report, b) &&
         !Overlap(report.MeasurementAt(a.result).standing,
                  report.MeasurementAt(b.result).standing);
}

// Where memory or power bounds two boards alike, speed decides.
void PutBestFirst(const model::Report& report, std::vector<Candidate>& rows) {
  auto best = rows.begin();
  for (auto row = rows.begin(); row != rows.end() && row->meets == Meets::kYes;
       ++row) {
    if (HaveLikeRoom(report, rows.front(), *row) &&
        IsSurelyFaster(report, *row, *best))
      best = row;
  }
  if (best != rows.end()) std::rotate(rows.begin(), best, best + 1);
}

void IndexRows(const model::Report& report, model::Decision& decision) {
  std::set<size_t> boards;
  std::set<std::string> scenarios;
  for (size_t i = 0; i < decision.rows.size(); ++i) {
    const Candidate& first = decision.rows.front();
    const Candidate& row = decision.rows[i];
    const size_t board = report.DeviceOf(row.result);
    const bool meets = row.meets == Meets::kYes;
    if (boards.insert(board).second) {
      decision.boards.push_back(i);
      if (i > 0 && meets && HaveLikeRoom(report, first, row) &&
          !IsSurelyFaster(report, first, row))
        decision.ties.push_back(i);
    }
    if (first.meets == Meets::kYes && row.obstacle != Obstacle::kOtherWork &&
        scenarios.insert(ScenarioOf(report.CaseAt(row.result))).second &&
        (!meets || (board != report.DeviceOf(first.result) &&
                    !HaveLikeRoom(report, first, row))))
      decision.otherwise.push_back(i);
  }
}

}  // namespace

model::Decision Decide(const model::Report& report, const v1::Need& need) {
  model::Decision decision{.need = need, .currency = need.currency()};
  for (const model::ReportedDevice& device : report.devices) {
    if (decision.currency.empty() && device.price)
      decision.currency = device.currency;
  }
  const std::vector<bool> apart = CasesApart(report);
  for (const size_t index : ResultsOnOffer(report, need)) {
    decision.rows.push_back(
        Weigh(report, index, apart[report.results[index].case_index], need));
  }
  std::ranges::stable_sort(decision.rows, {}, [&](const Candidate& row) {
    return OrderOf(report, row);
  });
  PutBestFirst(report, decision.rows);
  IndexRows(report, decision);
  return decision;
}

std::optional<double> PriceOf(const model::Report& report,
                              const Candidate& row) {
  return report.devices[report.DeviceOf(row.result)].price;
}

std::optional<double> PriceOfAStream(const model::Report& report,
                                     const Candidate& row) {
  const std::optional<double> price = PriceOf(report, row);
  if (!price || row.meets != Meets::kYes) return std::nullopt;
  const v1::Need& need = report.decision->need;
  return *price / (need.has_streams() ? need.streams()
                                      : std::max<size_t>(row.streams, 1));
}

}  // namespace boardbench::decision
