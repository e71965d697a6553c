#include "reports/analysis/gate/matching.h"

#include <algorithm>
#include <map>
#include <optional>
#include <string>
#include <utility>

#include "common/base/status_macros.h"
#include "reports/analysis/compare/comparisons.h"
#include "reports/analysis/gate/changes.h"
#include "reports/analysis/gate/differences.h"
#include "reports/analysis/gate/shift.h"
#include "reports/analysis/measure/observation.h"
#include "reports/analysis/measure/work.h"
#include "reports/model/report.h"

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
  return {result.observation.status, result.reason, result.observation.time};
}

model::Side SideOf(const model::Result& result) {
  model::Side side{result.status, result.reason};
  if (result.status == v1::CASE_OK) side.time = result.measurement->time;
  return side;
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

std::map<std::string, const v1::Case*> CasesById(const v1::RunPlan& plan) {
  std::map<std::string, const v1::Case*> cases;
  for (const v1::Case& spec : plan.job().cases()) cases[spec.id()] = &spec;
  return cases;
}

struct Match {
  model::Change change;
  std::optional<model::Observation> before;
  std::optional<model::Observation> after;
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
           std::optional<model::Observation> Match::*observation) {
    const auto& cases = run.plan.job().cases();
    for (const auto& [name, results] : run.devices) {
      for (int i = 0; i < cases.size(); ++i) {
        Match& match = Of(name, cases[i]);
        match.change.*side = SideOf(results[i]);
        match.*observation = results[i].observation;
      }
    }
  }

  std::vector<Match> Take() { return std::move(list_); }

 private:
  std::map<std::pair<std::string, std::string>, size_t> places_;
  std::vector<Match> list_;
};

// Another machine may have had the device's name, as `local` does.
bool IsOtherBoard(const model::Observation& a, const model::Observation& b) {
  return std::ranges::any_of(FindDifferences(a, b),
                             [](const model::Difference& one) {
                               return one.kind == model::FactKind::kHardware;
                             });
}

void Measure(Match& match, const PastRuns& past_runs) {
  const model::Observation& before = *match.before;
  const model::Observation& after = *match.after;
  model::Change& change = match.change;
  std::vector<model::Observation> past =
      past_runs({change.device, change.case_id});
  std::erase_if(past, [&](const model::Observation& seen) {
    return seen.occasion->run_id == after.occasion->run_id ||
           IsOtherBoard(seen, after);
  });
  change.differences = FindDifferences(before, after);
  change.shift = ShiftAcrossRuns(before, after, past);
  if (const auto reference = ReferenceRatio(before, after))
    change.reference_ratio = reference->value;
}

}  // namespace

absl::StatusOr<ObservedRun> ObserveRun(const model::LazyRun& run) {
  ObservedRun observed{run.outline.plan()};
  for (int i = 0; i < run.outline.devices_size(); ++i) {
    ASSIGN_OR_RETURN(v1::DeviceRecord device, run.load(i));
    observed.devices.emplace_back(
        run.outline.devices(i).name(),
        measure::Observe(observed.plan, std::move(device)));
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
  const auto old_cases = CasesById(before.plan);
  const auto new_cases = CasesById(after.plan);
  for (Match& match : matches.Take()) {
    if (!IsWorthListing(match.change)) continue;
    if (match.change.before.time && match.change.after.time) {
      Measure(match, past);
      const std::string& id = match.change.case_id;
      NoteOtherWork(*old_cases.at(id), *new_cases.at(id), match.change);
    }
    changes.list.push_back(std::move(match.change));
  }
  JudgeChanges(changes);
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
    NoteOtherWork(report.CaseOf(old), spec, change);
    if (const auto compared = compare::Compare(report, index, old_index)) {
      change.shift = model::Shift{.ratio = compared->ratio,
                                  .rounds = std::min(fresh.round_medians.size(),
                                                     old.round_medians.size())};
    }
    if (IsWorthListing(change)) changes.list.push_back(std::move(change));
  }
  JudgeChanges(changes);
  return changes;
}

}  // namespace boardbench::gate
