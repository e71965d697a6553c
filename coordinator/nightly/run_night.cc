#include "coordinator/nightly/run_night.h"

#include <unistd.h>

#include <algorithm>
#include <iostream>
#include <map>
#include <optional>
#include <set>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "common/base/status_macros.h"
#include "common/base/text.h"
#include "coordinator/archive/run_source.h"
#include "coordinator/console/screen.h"
#include "coordinator/nightly/references.h"
#include "coordinator/nightly/remarks.h"
#include "coordinator/nightly/upkeep.h"
#include "coordinator/runs/run_identity.h"
#include "coordinator/runs/start.h"
#include "reports/render/text/terminal.h"
#include "reports/wording/trend/comparison.h"
#include "reports/wording/wording.h"

namespace boardbench::nightly {
namespace {

constexpr size_t kMostNamed = 3;

void Tell(const std::string& text) { std::cout << Printable(text) << "\n"; }

absl::StatusOr<gate::ObservedRun> ObserveNight(const lab::Lab& lab,
                                               const std::string& run_id) {
  ASSIGN_OR_RETURN(const model::LazyRun run, archive::OpenOneRun(lab, run_id));
  return gate::ObserveRun(run);
}

bool IsCancelled(v1::CaseStatus status) { return status == v1::CASE_CANCELLED; }

bool AnyResult(const gate::ObservedRun& night, bool (*is)(v1::CaseStatus)) {
  bool found = false;
  gate::ForEachResult(night, [&](const std::string&, const v1::Case&,
                                 const model::ObservedResult& result) {
    found |= is(result.observation.status);
  });
  return found;
}

// The table's head names only the newest of the old runs.
void ShowTable(const model::Changes& changes, const References& references,
               std::string Reference::*kind) {
  std::cout << "\n"
            << text::ChangesText(changes, console::WantsColour(STDOUT_FILENO));
  std::map<std::string, std::vector<std::string>> older;
  for (const model::Change& change : changes.list) {
    if (!change.before.status) continue;
    const std::string& run =
        references.at({change.device, change.case_id}).*kind;
    if (run != changes.old_run.run_id)
      older[run].push_back(trend::SubjectText(change));
  }
  for (const auto& [run, subjects] : older)
    Tell(absl::StrCat("The old run is ", run, " for ",
                      wording::ListText(subjects, kMostNamed), "."));
}

void ShowJudgement(const Judgement& judgement, const References& before) {
  const model::Changes& changes = judgement.changes;
  if (std::ranges::any_of(changes.list, [](const model::Change& change) {
        return change.before.status.has_value();
      })) {
    ShowTable(changes, before, &Reference::last_good);
  } else if (!judgement.has_results()) {
    std::cout << "\nFailed: no result is ok, so there is nothing to gate.\n";
  } else if (judgement.unreferenced.empty()) {
    std::cout << "\nNot gated: no earlier night has a good result of these "
                 "cases.\n";
  }
  if (!judgement.creep.list.empty()) {
    std::cout << "\nSmall steps, none of which failed, have added up:\n";
    ShowTable(judgement.creep, before, &Reference::anchor);
  }
  if (!judgement.unreferenced.empty())
    Tell(absl::StrCat("Undecided: the reference has been deleted for ",
                      wording::ListText(judgement.unreferenced, kMostNamed),
                      "."));
  if (!judgement.dropped.empty())
    Tell(absl::StrCat("Not judged: ", Count(judgement.dropped.size(), "result"),
                      " of the night before whose case or board is no longer "
                      "in the run: ",
                      wording::ListText(judgement.dropped, kMostNamed),
                      ". Other parameters make another case."));
}

bool MayBeMeant(const Judgement& judgement) {
  return !judgement.creep.list.empty() || !judgement.unreferenced.empty() ||
         std::ranges::any_of(
             judgement.changes.list, [](const model::Change& change) {
               return change.objection != model::Objection::kNone &&
                      (change.after.time ||
                       change.after.status == v1::CASE_UNSUPPORTED);
             });
}

// Of the last of `nights`, whose references it moves on.
absl::StatusOr<Outcome> GateNight(const lab::Lab& lab,
                                  const model::GateRules& rules,
                                  Nights& nights) {
  const std::string& id = nights.list.back().run_id;
  ASSIGN_OR_RETURN(const gate::ObservedRun night, ObserveNight(lab, id));
  ASSIGN_OR_RETURN(const std::set<std::string> stored, StoredRunIds(lab));
  ReplaceDeleted(stored, nights.references);
  ASSIGN_OR_RETURN(Judgement judgement,
                   JudgeNight(lab, night, nights.references, stored, rules));
  ShowJudgement(judgement, nights.references);
  std::vector<model::NightRemark>& remarks = nights.list.back().remarks;
  remarks = RemarksOn(judgement, nights.references);
  if (AnyResult(night, IsCancelled)) {
    remarks.insert(remarks.begin(), {"It was stopped."});
    Tell("This night was stopped, so none of it becomes a reference.");
    return std::max(judgement.outcome(), Outcome::kFailed);
  }
  if (MayBeMeant(judgement))
    Tell(
        absl::StrCat("A case that did not pass keeps its reference. If all "
                     "that changed is meant, `boardbench nightly --accept ",
                     id, "` takes this night's results instead."));
  nights.references = std::move(judgement.references);
  return judgement.outcome();
}

console::ExitCode ExitCodeFor(Outcome outcome, const model::GateRules& rules) {
  switch (outcome) {
    case Outcome::kRegressed:
      return console::ExitCode::kRegression;
    case Outcome::kFailed:
      return console::ExitCode::kFailed;
    case Outcome::kUndecided:
      if (!rules.allow_undecided) return console::ExitCode::kUndecided;
      break;
    case Outcome::kPassed:
    case Outcome::kUngated:
      break;
  }
  return console::ExitCode::kDone;
}

absl::StatusOr<std::string> LabelOfNight(const lab::Lab& lab,
                                         const std::string& run_id) {
  ASSIGN_OR_RETURN(const std::vector<Nights> all, ReadAllNights(lab));
  for (const Nights& nights : all) {
    if (std::ranges::count(nights.list, run_id, &Night::run_id) > 0)
      return nights.label;
  }
  return absl::InvalidArgumentError(
      absl::StrCat("run ", run_id,
                   " is not one that `boardbench nightly` made in this lab; "
                   "give the id that the night printed"));
}

}  // namespace

console::CommandResult RunNight(const lab::Lab& lab, runs::RunOptions options,
                                size_t keep) {
  ASSIGN_OR_RETURN(const model::GateRules rules,
                   archive::ReadGateRules(options.gate));
  RETURN_IF_ERROR(runs::CheckLabel(options.label));
  options.label = ValidUtf8(options.label);
  options.gate = {.allow_unreachable = options.gate.allow_unreachable};
  options.writes_files = false;
  options.prefers_commit_of_suite = true;
  RETURN_IF_ERROR(lab.Prepare());
  ASSIGN_OR_RETURN(const os::Fd lock, LockNights(lab, options.label));
  ASSIGN_OR_RETURN(Nights nights, ReadNights(lab, options.label));
  SettleNights(lab, nights);
  const size_t earlier = nights.list.size();
  if (earlier > 0) RETURN_IF_ERROR(WriteNights(lab, nights));

  std::optional<lab::RunLock> alive;
  console::CommandResult measured = runs::StartRun(
      lab, std::move(options), [&](const v1::RunPlan& run) -> absl::Status {
        ASSIGN_OR_RETURN(alive, ShowAlive(lab, run.run_id()));
        nights.list.push_back({run.run_id(), run.started_unix_s()});
        return WriteNights(lab, nights);
      });
  if (nights.list.size() == earlier) return measured;
  const absl::StatusOr<Outcome> gated =
      measured.ok() ? GateNight(lab, rules, nights) : measured.status();
  Outcome outcome = gated.value_or(Outcome::kFailed);
  if (measured.ok() && *measured != console::ExitCode::kDone)
    outcome = std::max(outcome, Outcome::kFailed);
  Night& night = nights.list.back();
  night.outcome = outcome;
  night.ended_unix_s = absl::ToUnixSeconds(absl::Now());
  if (outcome == Outcome::kFailed && night.remarks.empty()) {
    night.remarks = {{gated.ok()
                          ? "A case or a board failed."
                          : "It ended with an error, which it printed."}};
  }
  // Before any run goes, so that a kill leaves every reference its run.
  RETURN_IF_ERROR(WriteNights(lab, nights));
  RETURN_IF_ERROR(gated.status());

  const std::string id = night.run_id;
  absl::Status pruned = PruneNights(lab, keep, nights);
  pruned.Update(WriteNights(lab, nights));
  Tell(absl::StrCat("Night ", id, ": ", std::string(NameOf(outcome)), "."));
  if (pruned.ok()) return ExitCodeFor(outcome, rules);
  std::cerr << "boardbench: " << Printable(StdView(pruned.message())) << "\n";
  return ExitCodeFor(std::max(outcome, Outcome::kFailed), rules);
}

console::CommandResult AcceptNight(const lab::Lab& lab,
                                   const std::string& run) {
  ASSIGN_OR_RETURN(const gate::ObservedRun observed, ObserveNight(lab, run));
  const std::string& id = observed.plan.run_id();
  ASSIGN_OR_RETURN(const std::string label, LabelOfNight(lab, id));
  ASSIGN_OR_RETURN(const os::Fd lock, LockNights(lab, label));
  ASSIGN_OR_RETURN(Nights nights, ReadNights(lab, label));
  const auto night = std::ranges::find(nights.list, id, &Night::run_id);
  if (AnyResult(observed, model::IsPending)) {
    return absl::InvalidArgumentError(absl::StrCat(
        "night ", id,
        " has results that are not collected; run `boardbench resume ", id,
        "` first"));
  }
  const size_t taken = AcceptResults(observed, nights.references);
  if (night == nights.list.end() || taken == 0) {
    return absl::InvalidArgumentError(absl::StrCat(
        "night ", id, " has no result that is ok; accept another"));
  }
  night->accepted = true;
  RETURN_IF_ERROR(WriteNights(lab, nights));
  Tell(absl::StrCat("Later nights of \"", label, "\" are held against ",
                    Count(taken, "result"), " of ", id, "."));
  return console::ExitCode::kDone;
}

}  // namespace boardbench::nightly
