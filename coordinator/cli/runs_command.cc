// Listing runs, and pruning them.
#include <algorithm>
#include <filesystem>
#include <iostream>
#include <set>
#include <string_view>
#include <system_error>
#include <utility>

#include "absl/algorithm/container.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "absl/time/time.h"
#include "common/base/status_macros.h"
#include "common/base/text.h"
#include "common/json/json.h"
#include "coordinator/cli/history_commands.h"
#include "coordinator/cli/reach.h"
#include "coordinator/store/retention.h"
#include "coordinator/store/store.h"
#include "reports/analysis/gate/history.h"
#include "reports/render/text/text_table.h"

namespace boardbench {
namespace {

std::string RunsJson(const std::vector<RunListing>& runs) {
  Json list = Json::array();
  for (const RunListing& run : runs) {
    list.push_back(
        JsonObject()
            .Set("run_id", run.id)
            .Set("suite", run.suite)
            .Set("devices", run.devices)
            .Set("cases", run.cases)
            .Set("ok", run.ok)
            .Set("started_unix_s", run.started_unix_s)
            .SetIf(run.finished_unix_s.has_value(), "finished_unix_s",
                   run.finished_unix_s.value_or(0))
            .SetText("label", run.label)
            .SetText("git_commit", run.git_commit)
            .SetIf(!run.git_commit.empty(), "git_dirty", run.git_dirty)
            .SetIf(run.imported, "imported", true)
            .Take());
  }
  return JsonText({{"runs", std::move(list)}});
}

std::string TookText(const RunListing& run) {
  if (!run.finished_unix_s) return "unfinished";
  // An imported run's dates may be anything.
  return FormatWait(Seconds(std::max(
      1.0, static_cast<double>(*run.finished_unix_s) - run.started_unix_s)));
}

std::string RunsText(const std::vector<RunListing>& runs) {
  TextTable table({"run", "label", "commit", "started", "took", "suite",
                   "devices", "cases", "ok", ""});
  table.HideEmptyColumns();
  const absl::TimeZone zone = absl::LocalTimeZone();
  for (const RunListing& run : runs) {
    table.AddRow(
        {run.id, run.label, ShortCommit(run.git_commit, run.git_dirty),
         absl::FormatTime("%Y-%m-%d %H:%M",
                          absl::FromUnixSeconds(run.started_unix_s), zone),
         TookText(run), run.suite, absl::StrCat(run.devices),
         absl::StrCat(run.cases), absl::StrCat(run.ok, "/", run.results),
         run.imported ? "imported" : ""});
  }
  return table.Render();
}

absl::StatusOr<Retention> ReadRetention(const PruneOptions& options) {
  const bool by_rule = options.keep || !options.older_than.empty();
  if (by_rule == !options.runs.empty()) {
    return absl::InvalidArgumentError(
        "say which runs to delete: either by name, or with --older-than 90d, "
        "--keep 100 or both");
  }
  Retention retention{.newest = options.keep.value_or(0),
                      .labelled = !options.labelled,
                      .unfinished = !options.unfinished};
  if (options.older_than.empty()) return retention;
  const std::optional<Seconds> age = ParseAge(options.older_than);
  if (!age) {
    return absl::InvalidArgumentError(
        "--older-than needs an age with a unit, such as 30min, 12h, 90d, 4w or "
        "6months");
  }
  retention.after = absl::Now() - absl::Seconds(age->count());
  return retention;
}

// Every id starts with its date, so a few digits would match by chance.
absl::StatusOr<std::string> FindDoomed(const Store& store,
                                       const std::vector<RunListing>& runs,
                                       const std::string& name) {
  constexpr size_t kShortestPrefix = std::string_view("20260301-1").size();
  const bool is_exact = absl::c_any_of(runs, [&](const RunListing& run) {
    return run.id == name || run.label == name;
  });
  absl::StatusOr<std::string> id = store.index().FindRun(name);
  if (is_exact || name.size() >= kShortestPrefix ||
      (id.ok() && !id->starts_with(name))) {
    return id;
  }
  if (size_t count = 0; absl::SimpleAtoi(name, &count)) {
    return absl::InvalidArgumentError(absl::StrCat(
        "\"", name,
        "\" is too short for the id of a run to delete; did you mean "
        "`--keep ",
        name, "`? `boardbench runs` lists the ids"));
  }
  if (!id.ok()) return id;
  return absl::InvalidArgumentError(absl::StrCat(
      "\"", name,
      "\" is too short for the id of a run to delete; give at least ",
      kShortestPrefix, " characters of it"));
}

// Names are looked up before anything goes, as `latest` would move.
absl::StatusOr<Pruning> ChooseRuns(const Store& store, Retention retention,
                                   const std::vector<std::string>& names) {
  ASSIGN_OR_RETURN(std::vector<RunListing> runs, store.index().ListRuns());
  if (names.empty()) return PlanPruning(runs, retention);
  std::set<std::string> named;
  for (const std::string& name : names) {
    ASSIGN_OR_RETURN(const std::string id, FindDoomed(store, runs, name));
    named.insert(id);
  }
  std::erase_if(runs,
                [&](const RunListing& run) { return !named.contains(run.id); });
  retention.labelled = false;
  return PlanPruning(runs, retention);
}

double BytesOnDisk(const Path& store) {
  double total = 0;
  for (const char* suffix : {"", "-wal"}) {
    std::error_code error;
    const auto size = std::filesystem::file_size(Path{store} += suffix, error);
    if (!error) total += size;
  }
  return total;
}

void SaySpared(size_t count, const std::string& kind) {
  if (count == 0) return;
  std::cout << "Spared " << Count(count, kind + " run") << "; --" << kind
            << " deletes those too.\n";
}

}  // namespace

CommandResult RunsCommand(const Lab& lab, bool json) {
  std::vector<RunListing> runs;
  if (Exists(lab.store_path())) {
    ASSIGN_OR_RETURN(const Store store, OpenExistingStore(lab.store_path()));
    ASSIGN_OR_RETURN(runs, store.index().ListRuns());
  }
  std::cout << (json           ? RunsJson(runs)
                : runs.empty() ? "No runs yet. `boardbench run` makes one.\n"
                               : RunsText(runs));
  return ExitCode::kDone;
}

CommandResult PruneCommand(const Lab& lab, const PruneOptions& options) {
  ASSIGN_OR_RETURN(const Retention retention, ReadRetention(options));
  if (!Exists(lab.store_path()) && options.runs.empty()) {
    std::cout << "This lab has no runs.\n";
    return ExitCode::kDone;
  }
  ASSIGN_OR_RETURN(Store store, OpenExistingStore(lab.store_path()));
  ASSIGN_OR_RETURN(Pruning pruning, ChooseRuns(store, retention, options.runs));
  const size_t followed =
      std::erase_if(pruning.doomed, [&](const RunListing& run) {
        return absl::IsUnavailable(LockRun(lab, run.id).status());
      });
  if (!pruning.doomed.empty()) std::cout << RunsText(pruning.doomed);
  const std::string count = Count(pruning.doomed.size(), "run");
  if (options.dry_run) {
    std::cout << "Would delete " << count << ".\n";
  } else {
    const double before = BytesOnDisk(lab.store_path());
    for (const RunListing& run : pruning.doomed)
      RETURN_IF_ERROR(store.writer().DeleteRun(run.id));
    RETURN_IF_ERROR(store.Shrink());
    const double after = BytesOnDisk(lab.store_path());
    std::cout << "Deleted " << count << " and freed "
              << FormatBytes(std::max(0.0, before - after)) << "; "
              << FormatBytes(after) << " remain.\n";
  }
  if (followed > 0) {
    std::cout << "Spared " << Count(followed, "run")
              << " that another boardbench is following.\n";
  }
  SaySpared(pruning.spared_labelled, "labelled");
  SaySpared(pruning.spared_unfinished, "unfinished");
  return ExitCode::kDone;
}

}  // namespace boardbench
