#include "reports/analysis/gate/matching.h"

#include <algorithm>
#include <deque>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <utility>

#include "common/base/status_macros.h"
#include "reports/analysis/compare/comparisons.h"
#include "reports/analysis/compare/disputes.h"
#include "reports/analysis/gate/changes.h"
#include "reports/analysis/gate/differences.h"
#include "reports/analysis/gate/figures.h"
#include "reports/analysis/gate/shift.h"
#include "reports/analysis/layers/breakdown.h"
#include "reports/analysis/layers/gap.h"
#include "reports/analysis/measure/measurement.h"
#include "reports/analysis/measure/observation.h"
#include "reports/analysis/measure/work.h"
#include "reports/model/report.h"
#include "workloads/catalog/catalog.h"

namespace boardbench::gate {
namespace {

model::Change ChangeOf(const std::string& device, const v1::Case& spec) {
  return {.device = device,
          .case_id = spec.id(),
          .name = spec.name(),
          .label = measure::LabelOf(spec)};
}

bool IsWorthListing(const model::Change& change) {
  return change.before.time ||
         change.after.status.value_or(v1::CASE_UNSUPPORTED) !=
             v1::CASE_UNSUPPORTED;
}

model::Side SideOf(const model::ObservedResult& result) {
  return {
      result.observation.status,      result.reason,
      result.observation.time,        result.trace.made_up_input,
      result.observation.max_streams, result.observation.language.has_value()};
}

model::Side SideOf(const model::Result& result) {
  if (compare::IsDisputed(result)) {
    const compare::Rejection rejection = compare::RejectionOf(result);
    return {rejection.status, rejection.reason};
  }
  model::Side side{result.status, result.reason};
  if (result.status != v1::CASE_OK) return side;
  side.time = result.measurement->time;
  side.made_up_input = result.measurement->known_caveats.made_up_input;
  side.max_streams = result.measurement->load.max_streams;
  side.of_tokens = result.measurement->language.has_value();
  return side;
}

// A slower model may hide behind fewer streams, and a faster one behind more.
bool HasOneLoad(const model::Change& change) {
  return change.before.max_streams == change.after.max_streams;
}

bool HasTrueTime(const model::Side& side) {
  return side.time && !side.made_up_input;
}

// A case keeps its id when its model is replaced by one of another shape.
void NoteOtherWork(const v1::Case& before, const v1::Case& after,
                   model::Change& change) {
  if (before.has_task() && after.has_task() &&
      measure::WorkText(before) != measure::WorkText(after)) {
    change.differences.push_back({model::FactKind::kInputs, "the work itself",
                                  measure::WorkText(before),
                                  measure::WorkText(after)});
  }
}

// For a need's p99, short operations are timed singly or in smaller batches,
// whose median is not that of the usual ones.
void NoteOtherSampling(const v1::Case& before, const v1::Case& after,
                       model::Change& change) {
  constexpr double kLongestBatched = 200e-6;
  const auto sampling = [](const v1::Case& spec) {
    return spec.settings().has_needed_p99_s() ? "for a p99" : "as usual";
  };
  if (before.settings().has_needed_p99_s() !=
          after.settings().has_needed_p99_s() &&
      !catalog::IsCommand(after) &&
      std::min(change.before.time->value, change.after.time->value) <
          kLongestBatched) {
    change.differences.push_back({model::FactKind::kSetting, "sampling",
                                  sampling(before), sampling(after)});
  }
}

// One side of a change.
struct Half {
  const v1::Case* spec = nullptr;
  const model::ObservedResult* result = nullptr;

  Measured measured() const { return {*spec, result->trace}; }
};

struct Match {
  model::Change change;
  Half before;
  Half after;
  // Their times can be set against each other.
  bool comparable = false;
};

// In the order in which they are first asked for.
class Matches {
 public:
  Match& Of(const std::string& device, const v1::Case& spec) {
    const auto [place, added] =
        places_.try_emplace({device, spec.id()}, list_.size());
    if (added) list_.push_back({ChangeOf(device, spec)});
    return list_[place->second];
  }

  void Add(const ObservedRun& run, model::Side model::Change::*side,
           Half Match::*half) {
    const auto& cases = run.plan.job().cases();
    for (const auto& [name, results] : run.devices) {
      for (int i = 0; i < cases.size(); ++i) {
        if (cases[i].implied()) continue;
        Match& match = Of(name, cases[i]);
        match.change.*side = SideOf(results[i]);
        match.*half = {&cases[i], &results[i]};
      }
    }
  }

  std::deque<Match> Take() { return std::move(list_); }

 private:
  std::map<std::pair<std::string, std::string>, size_t> places_;
  std::deque<Match> list_;
};

model::Shift ShiftWithHistory(const Match& match, const PastRuns& past_runs,
                              const Standard& standard) {
  const model::Observation& after = match.after.result->observation;
  std::vector<model::Observation> past =
      past_runs({match.change.device, match.change.case_id});
  std::erase_if(past, [&](const model::Observation& seen) {
    return seen.occasion->run_id == after.occasion->run_id ||
           IsOtherBoard(seen, after);
  });
  return ShiftAcrossRuns(*match.before.result, *match.after.result, past,
                         standard.rules, standard.chance);
}

std::vector<std::string> UnpairedIn(const v1::Job& job) {
  std::set<std::string> old_ids;
  for (const v1::Case& spec : job.cases())
    old_ids.insert(spec.against_case_id());
  std::vector<std::string> labels;
  for (const v1::Case& spec : job.cases()) {
    if (spec.against_case_id().empty() && !old_ids.contains(spec.id()) &&
        !spec.implied())
      labels.push_back(measure::LabelOf(spec));
  }
  return labels;
}

// A median does not show them.
size_t CountStragglers(const model::Trace& before, const model::Trace& after) {
  const double bar = 2 * std::max(std::ranges::max(before.time_s),
                                  stats::Median(after.time_s));
  return std::ranges::count_if(after.time_s,
                               [bar](double time) { return time > bar; });
}

model::Layers LayersOf(const Half& half, const model::Side& side) {
  return layers::BreakDown(half.result->trace.profile,
                           Seconds(side.time->value),
                           layers::AskedPrecision(*half.spec));
}

// `past` is null for pairs.
void Decide(std::deque<Match> matches, const PastRuns* past,
            model::Changes& changes) {
  for (Match& match : matches) {
    if (!match.comparable) continue;
    match.change.figures = ListFigures(match.before.measured(),
                                       match.after.measured(), changes.rules);
    changes.questions += 1 + match.change.figures.size();
  }
  const Standard standard{
      changes.paired, changes.rules,
      stats::kFalseAlarms / std::max<size_t>(changes.questions, 1)};
  // Each gives its room to the list.
  for (; !matches.empty(); matches.pop_front()) {
    Match& match = matches.front();
    model::Change& change = match.change;
    if (!IsWorthListing(change)) continue;
    if (match.comparable) {
      NoteOtherWork(*match.before.spec, *match.after.spec, change);
      change.shift = past == nullptr ? ShiftOfPair(match.before.result->trace,
                                                   match.after.result->trace,
                                                   standard.chance)
                                     : ShiftWithHistory(match, *past, standard);
      const model::Trace& old = match.before.result->trace;
      change.shift->cpu_share =
          std::min(1.0, stats::Median(old.cpu_s) / stats::Median(old.time_s));
      change.shift->stragglers =
          CountStragglers(old, match.after.result->trace);
      const auto& interval = change.shift->ratio.interval;
      if (interval && interval->low > 1) {
        change.layers =
            layers::GapBetween(LayersOf(match.after, change.after),
                               LayersOf(match.before, change.before));
      }
    }
    for (model::FigureChange& figure : change.figures)
      JudgeFigure(match.before.measured(), match.after.measured(), standard,
                  figure);
    changes.list.push_back(std::move(change));
  }
  JudgeChanges(changes);
}

void DecideAcrossRuns(std::deque<Match> list, const PastRuns& past,
                      model::Changes& changes) {
  for (Match& match : list) {
    match.comparable = HasTrueTime(match.change.before) &&
                       HasTrueTime(match.change.after) &&
                       HasOneLoad(match.change);
    if (!match.comparable) continue;
    const model::Observation& old = match.before.result->observation;
    const model::Observation& fresh = match.after.result->observation;
    match.change.differences = FindDifferences(old, fresh);
    NoteOtherSampling(*match.before.spec, *match.after.spec, match.change);
    if (const auto reference = ReferenceRatio(old, fresh))
      match.change.reference_ratio = reference->value;
  }
  Decide(std::move(list), &past, changes);
}

}  // namespace

absl::StatusOr<ObservedRun> ObserveRun(const model::LazyRun& run) {
  ObservedRun observed{run.outline.plan()};
  ASSIGN_OR_RETURN(const auto observer, compare::RunObserver::Of(run));
  for (int i = 0; i < run.outline.devices_size(); ++i) {
    ASSIGN_OR_RETURN(auto results, observer.Observe(i));
    observed.devices.emplace_back(run.outline.devices(i).name(),
                                  std::move(results));
  }
  return observed;
}

model::Changes CompareRuns(const ObservedRun& before, const ObservedRun& after,
                           const PastRuns& past,
                           const model::GateRules& rules) {
  model::Changes changes{.old_run = measure::OccasionOf(before.plan),
                         .new_run = measure::OccasionOf(after.plan),
                         .rules = rules};
  Matches matches;
  matches.Add(after, &model::Change::after, &Match::after);
  matches.Add(before, &model::Change::before, &Match::before);
  DecideAcrossRuns(matches.Take(), past, changes);
  return changes;
}

void ForEachResult(
    const ObservedRun& run,
    const std::function<void(const std::string& device, const v1::Case&,
                             const model::ObservedResult&)>& visit) {
  const auto& cases = run.plan.job().cases();
  for (const auto& [device, results] : run.devices) {
    for (int i = 0; i < cases.size(); ++i) {
      if (!cases[i].implied() &&
          results[i].reason.kind != model::Reason::Kind::kForOtherDevices)
        visit(device, cases[i], results[i]);
    }
  }
}

model::Changes CompareWithPrecedents(const Precedents& precedents,
                                     const ObservedRun& after,
                                     const PastRuns& past,
                                     const model::GateRules& rules) {
  model::Changes changes{.new_run = measure::OccasionOf(after.plan),
                         .rules = rules};
  std::deque<Match> list;
  ForEachResult(after, [&](const std::string& device, const v1::Case& spec,
                           const model::ObservedResult& result) {
    Match& match = list.emplace_back(
        Match{.change = ChangeOf(device, spec), .after = {&spec, &result}});
    match.change.after = SideOf(result);
    const auto found = precedents.find({device, spec.id()});
    if (found == precedents.end()) return;
    const auto& [old_spec, old] = found->second;
    match.before = {&old_spec, &old};
    match.change.before = SideOf(old);
    if (old.observation.occasion->started_unix_s >=
        changes.old_run.started_unix_s)
      changes.old_run = *old.observation.occasion;
  });
  DecideAcrossRuns(std::move(list), past, changes);
  return changes;
}

bool HasVariants(const v1::Job& job) {
  return std::any_of(
      job.cases().begin(), job.cases().end(),
      [](const v1::Case& spec) { return !spec.against_case_id().empty(); });
}

model::Changes CompareVariants(const model::Report& report,
                               const model::GateRules& rules) {
  const model::Occasion run = measure::OccasionOf(report.plan());
  model::Changes changes{
      .old_run = run, .new_run = run, .paired = true, .rules = rules};
  std::map<std::string, size_t> by_id;
  for (size_t i = 0; i < report.cases.size(); ++i)
    by_id.emplace(report.cases[i].spec.id(), i);
  changes.unpaired = UnpairedIn(report.plan().job());
  std::deque<Match> matches;
  std::deque<model::ObservedResult> sides;
  // It keeps a device's rounds in memory from one pair to the next.
  std::shared_ptr<const model::Rounds::List> loan;
  for (size_t index = 0; index < report.results.size(); ++index) {
    const model::Result& fresh = report.results[index];
    const v1::Case& spec = report.CaseOf(fresh);
    const auto found = by_id.find(spec.against_case_id());
    if (spec.against_case_id().empty() || found == by_id.end()) continue;
    const size_t old_index =
        report.IndexOf(report.DeviceOf(index), found->second);
    const model::Result& old = report.results[old_index];
    model::Change change = ChangeOf(fresh.device, spec);
    change.against_case_id = spec.against_case_id();
    change.against_label = measure::LabelOf(report.CaseOf(old));
    change.before = SideOf(old);
    change.after = SideOf(fresh);
    if (spec.settings().has_question())
      change.gated_rounds = spec.settings().max_rounds();
    Match& match = matches.emplace_back(Match{std::move(change)});
    if (!compare::IsComparable(old) || !compare::IsComparable(fresh) ||
        !HasOneLoad(match.change))
      continue;
    loan = fresh.rounds.Borrow();
    auto shared = SharedBlocks(measure::TraceOf(report.CaseOf(old), old),
                               measure::TraceOf(spec, fresh));
    if (!shared) continue;
    match.before = {&report.CaseOf(old),
                    &sides.emplace_back(model::ObservedResult{
                        .trace = std::move(shared->first)})};
    match.after = {&spec, &sides.emplace_back(model::ObservedResult{
                              .trace = std::move(shared->second)})};
    match.comparable = true;
    const std::string from = measure::FileOf(report.CaseOf(old).task());
    const std::string to = measure::FileOf(spec.task());
    if (match.change.before.of_tokens && match.change.after.of_tokens &&
        from != to)
      match.change.differences = {
          {model::FactKind::kInputs, kModelFile, from, to}};
  }
  Decide(std::move(matches), nullptr, changes);
  return changes;
}

}  // namespace boardbench::gate
