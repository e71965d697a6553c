#include "coordinator/archive/gate.h"

#include <unistd.h>

#include <algorithm>
#include <iostream>
#include <map>
#include <utility>

#include "absl/algorithm/container.h"
#include "absl/strings/str_cat.h"
#include "common/base/status_macros.h"
#include "common/base/text.h"
#include "coordinator/archive/run_source.h"
#include "coordinator/config/quantities.h"
#include "coordinator/console/screen.h"
#include "coordinator/store/store.h"
#include "reports/analysis/gate/matching.h"
#include "reports/analysis/summarize.h"
#include "reports/render/document/gate_json.h"
#include "reports/render/text/terminal.h"

namespace boardbench::archive {
namespace {

constexpr size_t kPastRuns = 30;

absl::StatusOr<model::Changes> FindChanges(const lab::Lab& lab,
                                           const CompareOptions& options) {
  ASSIGN_OR_RETURN(const model::GateRules rules, ReadGateRules(options.gate));
  ASSIGN_OR_RETURN(const model::LazyRun old_run,
                   OpenOneRun(lab, options.old_run));
  if (!options.new_run) {
    if (!gate::HasVariants(old_run.outline.plan().job())) {
      return absl::InvalidArgumentError(
          "name two runs, the old and the new; one is enough only if its suite "
          "pairs variants with `against`");
    }
    ASSIGN_OR_RETURN(const model::Report report,
                     analysis::Summarize(std::vector<model::LazyRun>{old_run}));
    return gate::CompareVariants(report, rules);
  }
  ASSIGN_OR_RETURN(const model::LazyRun new_run,
                   OpenOneRun(lab, *options.new_run));
  ASSIGN_OR_RETURN(const gate::ObservedRun before, gate::ObserveRun(old_run));
  ASSIGN_OR_RETURN(const gate::ObservedRun after, gate::ObserveRun(new_run));
  if (before.plan.run_id() == after.plan.run_id())
    std::cerr << "boardbench: the old and the new are the same run\n";
  std::optional<store::Store> store;
  gate::PastRuns past = [](const model::SeriesKey&) {
    return std::vector<model::Observation>();
  };
  if (!options.no_history) {
    const bool reversed =
        before.plan.started_unix_s() > after.plan.started_unix_s();
    past = PastIn(lab, reversed ? before.plan : after.plan, store);
  }
  return gate::CompareRuns(before, after, past, rules);
}

}  // namespace

gate::PastRuns PastIn(const lab::Lab& lab, const v1::RunPlan& later,
                      std::optional<store::Store>& store) {
  const auto mention = [](const absl::Status& error) {
    std::cerr << "boardbench: comparing without history: "
              << Printable(StdView(error.message())) << "\n";
  };
  if (os::Exists(lab.store_path())) {
    absl::StatusOr<store::Store> opened =
        store::OpenExistingStore(lab.store_path());
    opened.ok() ? void(store.emplace(*std::move(opened)))
                : mention(opened.status());
  }
  const store::HistoryWindow window{.until_unix_s = later.started_unix_s(),
                                    .until_run_id = later.run_id(),
                                    .most = kPastRuns};
  return [&store, window, mention](const model::SeriesKey& key) {
    if (!store) return std::vector<model::Observation>();
    auto series = store->series().LoadSeries({key}, window);
    if (series.ok()) return std::move(series->front().observations);
    mention(series.status());
    store.reset();
    return std::vector<model::Observation>();
  };
}

absl::StatusOr<model::GateRules> ReadGateRules(const GateFlags& flags) {
  model::GateRules rules{.strict = flags.strict,
                         .allow_undecided = flags.allow_undecided,
                         .allow_unreachable = flags.allow_unreachable,
                         .memory = absl::c_linear_search(flags.also, "memory"),
                         .energy = absl::c_linear_search(flags.also, "energy")};
  if (flags.fail_above.empty()) {
    if (flags.also.empty()) return rules;
    return absl::InvalidArgumentError(
        "--gate-on needs a limit; add --fail-above 5%");
  }
  rules.fail_above = config::ParsePercentage(flags.fail_above);
  if (rules.fail_above) return rules;
  return absl::InvalidArgumentError(
      absl::StrCat("--fail-above needs a percentage with its sign, such as 5%, "
                   "not \"",
                   flags.fail_above, "\""));
}

console::ExitCode ExitCodeOf(const model::Changes& changes) {
  switch (changes.outcome) {
    case model::GateOutcome::kRegressed:
      return console::ExitCode::kRegression;
    case model::GateOutcome::kFailed:
      return console::ExitCode::kFailed;
    case model::GateOutcome::kUndecided:
      if (!changes.rules.allow_undecided) return console::ExitCode::kUndecided;
      break;
    case model::GateOutcome::kPassed:
      break;
  }
  return console::ExitCode::kDone;
}

console::CommandResult ShowChanges(const lab::Lab& lab,
                                   const CompareOptions& options) {
  ASSIGN_OR_RETURN(const model::Changes changes, FindChanges(lab, options));
  std::cout << (options.json ? document::ChangesJson(changes)
                             : text::ChangesText(changes, console::WantsColour(
                                                              STDOUT_FILENO)));
  return ExitCodeOf(changes);
}

}  // namespace boardbench::archive
