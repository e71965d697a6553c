#include "coordinator/nightly/references.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <optional>
#include <utility>

#include "absl/strings/str_cat.h"
#include "common/base/status_macros.h"
#include "coordinator/archive/gate.h"
#include "coordinator/archive/run_source.h"
#include "reports/analysis/gate/changes.h"
#include "reports/analysis/measure/work.h"
#include "reports/wording/trend/comparison.h"

namespace boardbench::nightly {
namespace {

// A board may be out of the fleet for a while, and come back slower.
constexpr int64_t kMostNightsLeftOut = 30;

using CaseKey = References::key_type;

CaseKey KeyOf(const model::Change& change) {
  return {change.device, change.case_id};
}

struct BothPrecedents {
  gate::Precedents last_good;
  gate::Precedents anchors;
};

// Holds one run at a time.
absl::StatusOr<BothPrecedents> LoadPrecedents(
    const lab::Lab& lab, const References& references,
    const std::set<std::string>& stored) {
  BothPrecedents both;
  for (const std::string& id : RunsOf(references)) {
    if (!stored.contains(id)) continue;
    ASSIGN_OR_RETURN(const model::LazyRun run, archive::OpenOneRun(lab, id));
    ASSIGN_OR_RETURN(const gate::ObservedRun observed, gate::ObserveRun(run));
    gate::ForEachResult(
        observed, [&](const std::string& device, const v1::Case& spec,
                      const model::ObservedResult& result) {
          const auto found = references.find({device, spec.id()});
          if (found == references.end()) return;
          if (found->second.last_good == id)
            both.last_good[found->first] = {spec, result};
          if (found->second.anchor == id)
            both.anchors[found->first] = {spec, result};
        });
  }
  return both;
}

// A short history takes a step of the code for noise, so that a regression
// would be undecided from its second night on. Runs that the gate would tell
// from the last good night, had it no history, are therefore left out.
gate::PastRuns AtSameLevel(gate::PastRuns past,
                           const gate::Precedents& last_good, double limit) {
  constexpr double kReachWithoutHistory = 1.03;
  const double widest = std::log((1 + limit) * kReachWithoutHistory);
  return [past = std::move(past), &last_good,
          widest](const model::SeriesKey& key) {
    std::vector<model::Observation> runs = past(key);
    const auto good = last_good.find({key.device, key.case_id});
    if (good == last_good.end()) return runs;
    const auto& level = good->second.second.observation.time;
    std::erase_if(runs, [&](const model::Observation& run) {
      return level && run.time &&
             std::abs(std::log(run.time->value / level->value)) > widest;
    });
    return runs;
  };
}

void CountLeftOut(const gate::ObservedRun& night,
                  const gate::Precedents& last_good, Judgement& judgement) {
  std::set<CaseKey> planned;
  gate::ForEachResult(night,
                      [&](const std::string& device, const v1::Case& spec,
                          const model::ObservedResult&) {
                        planned.emplace(device, spec.id());
                      });
  for (auto& [key, reference] : judgement.references) {
    reference.nights_left_out =
        planned.contains(key) ? 0 : reference.nights_left_out + 1;
    if (reference.nights_left_out != 1) continue;
    const auto good = last_good.find(key);
    judgement.dropped.push_back(absl::StrCat(
        good == last_good.end() ? key.second
                                : measure::LabelOf(good->second.first),
        " on ", key.first));
  }
  std::erase_if(judgement.references, [](const auto& entry) {
    return entry.second.nights_left_out > kMostNightsLeftOut;
  });
}

void Advance(const std::string& run_id, Judgement& judgement) {
  std::map<CaseKey, const model::Change*> since_anchor;
  for (const model::Change& change : judgement.creep.list)
    since_anchor[KeyOf(change)] = &change;
  for (const model::Change& change : judgement.changes.list) {
    if (!change.after.time || change.objection != model::Objection::kNone)
      continue;
    const auto [entry, is_new] = judgement.references.try_emplace(
        KeyOf(change), Reference{run_id, run_id});
    if (is_new) continue;
    if (!change.before.status) {
      judgement.unreferenced.push_back(trend::SubjectText(change));
      continue;
    }
    const model::Change& whole = *since_anchor.at(KeyOf(change));
    if (whole.objection == model::Objection::kRegression) continue;
    entry->second.last_good = run_id;
    // Else a gain could be lost again in small steps.
    if (whole.objection == model::Objection::kNone &&
        whole.verdict == model::ChangeVerdict::kFaster)
      entry->second.anchor = run_id;
  }
}

// Leaves what the last good nights did not show.
void KeepOnlyCreep(Judgement& judgement) {
  std::set<CaseKey> shown;
  for (const model::Change& change : judgement.changes.list) {
    if (change.objection == model::Objection::kRegression)
      shown.insert(KeyOf(change));
  }
  std::erase_if(judgement.creep.list, [&](const model::Change& change) {
    return change.objection != model::Objection::kRegression ||
           shown.contains(KeyOf(change));
  });
  gate::JudgeChanges(judgement.creep);
}

}  // namespace

bool Judgement::has_results() const {
  return std::ranges::any_of(changes.list, [](const model::Change& change) {
    return change.after.time.has_value();
  });
}

Outcome Judgement::outcome() const {
  if (!creep.list.empty() || changes.outcome == model::GateOutcome::kRegressed)
    return Outcome::kRegressed;
  // The gate's own outcome is a failure also where nothing could be compared.
  const auto has = [&](model::Objection objection) {
    return std::ranges::count(changes.list, objection,
                              &model::Change::objection) > 0;
  };
  if (has(model::Objection::kBroken) || has(model::Objection::kUnreachable) ||
      !has_results())
    return Outcome::kFailed;
  if (has(model::Objection::kUndecided) || !unreferenced.empty())
    return Outcome::kUndecided;
  return changes.comparisons > 0 ? Outcome::kPassed : Outcome::kUngated;
}

void ReplaceDeleted(const std::set<std::string>& stored,
                    References& references) {
  for (auto& [key, reference] : references) {
    const bool has_anchor = stored.contains(reference.anchor);
    if (has_anchor == stored.contains(reference.last_good)) continue;
    if (has_anchor) {
      reference.last_good = reference.anchor;
    } else {
      reference.anchor = reference.last_good;
    }
  }
}

absl::StatusOr<Judgement> JudgeNight(const lab::Lab& lab,
                                     const gate::ObservedRun& night,
                                     References references,
                                     const std::set<std::string>& stored,
                                     const model::GateRules& rules) {
  ASSIGN_OR_RETURN(const BothPrecedents precedents,
                   LoadPrecedents(lab, references, stored));
  std::optional<store::Store> store;
  const gate::PastRuns past =
      AtSameLevel(archive::PastIn(lab, night.plan, store), precedents.last_good,
                  rules.limit());
  Judgement judgement{.changes = gate::CompareWithPrecedents(
                          precedents.last_good, night, past, rules),
                      .creep = gate::CompareWithPrecedents(precedents.anchors,
                                                           night, past, rules),
                      .references = std::move(references)};
  CountLeftOut(night, precedents.last_good, judgement);
  Advance(night.plan.run_id(), judgement);
  KeepOnlyCreep(judgement);
  return judgement;
}

size_t AcceptResults(const gate::ObservedRun& night, References& references) {
  const std::string& id = night.plan.run_id();
  size_t taken = 0;
  gate::ForEachResult(
      night, [&](const std::string& device, const v1::Case& spec,
                 const model::ObservedResult& result) {
        if (result.observation.time) {
          references[{device, spec.id()}] = {id, id};
          ++taken;
        } else if (result.observation.status == v1::CASE_UNSUPPORTED) {
          references.erase({device, spec.id()});
        }
      });
  return taken;
}

}  // namespace boardbench::nightly
