#include "coordinator/archive/prune.h"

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
#include "coordinator/archive/run_list.h"
#include "coordinator/lab/run_lock.h"
#include "coordinator/store/retention.h"
#include "coordinator/store/store.h"

namespace boardbench::archive {
namespace {

absl::StatusOr<store::Retention> ReadRetention(const PruneOptions& options) {
  const bool by_rule = options.keep || !options.older_than.empty();
  if (by_rule == !options.runs.empty()) {
    return absl::InvalidArgumentError(
        "say which runs to delete: either by name, or with --older-than 90d, "
        "--keep 100 or both");
  }
  store::Retention retention{.newest = options.keep.value_or(0),
                             .labelled = !options.labelled,
                             .unfinished = !options.unfinished};
  if (options.older_than.empty()) return retention;
  const std::optional<Seconds> age = store::ParseAge(options.older_than);
  if (!age) {
    return absl::InvalidArgumentError(
        "--older-than needs an age with a unit, such as 30min, 12h, 90d, 4w or "
        "6months");
  }
  retention.after = absl::Now() - absl::Seconds(age->count());
  return retention;
}

// Every id starts with its date, so a few digits would match by chance.
absl::StatusOr<std::string> FindDoomed(
    const store::Store& store, const std::vector<store::RunListing>& runs,
    const std::string& name) {
  constexpr size_t kShortestPrefix = std::string_view("20260301-1").size();
  const bool is_exact = absl::c_any_of(runs, [&](const store::RunListing& run) {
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
absl::StatusOr<store::Pruning> ChooseRuns(
    const store::Store& store, store::Retention retention,
    const std::vector<std::string>& names) {
  ASSIGN_OR_RETURN(std::vector<store::RunListing> runs,
                   store.index().ListRuns());
  if (names.empty()) return store::PlanPruning(runs, retention);
  std::set<std::string> named;
  for (const std::string& name : names) {
    ASSIGN_OR_RETURN(const std::string id, FindDoomed(store, runs, name));
    named.insert(id);
  }
  std::erase_if(runs, [&](const store::RunListing& run) {
    return !named.contains(run.id);
  });
  retention.labelled = false;
  return store::PlanPruning(runs, retention);
}

double BytesOnDisk(const os::Path& store) {
  double total = 0;
  for (const char* suffix : {"", "-wal"}) {
    std::error_code error;
    const auto size =
        std::filesystem::file_size(os::Path{store} += suffix, error);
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

console::CommandResult PruneRuns(const lab::Lab& lab,
                                 const PruneOptions& options) {
  ASSIGN_OR_RETURN(const store::Retention retention, ReadRetention(options));
  if (!os::Exists(lab.store_path()) && options.runs.empty()) {
    std::cout << "This lab has no runs.\n";
    return console::ExitCode::kDone;
  }
  ASSIGN_OR_RETURN(store::Store store,
                   store::OpenExistingStore(lab.store_path()));
  ASSIGN_OR_RETURN(store::Pruning pruning,
                   ChooseRuns(store, retention, options.runs));
  const size_t references =
      std::erase_if(pruning.doomed, [&](const store::RunListing& run) {
        return options.references.contains(run.id);
      });
  const size_t followed =
      std::erase_if(pruning.doomed, [&](const store::RunListing& run) {
        return absl::IsUnavailable(
            lab::RunLock::Take(lab.directory(), run.id).status());
      });
  if (!pruning.doomed.empty()) std::cout << RunTable(pruning.doomed);
  const std::string count = Count(pruning.doomed.size(), "run");
  if (options.dry_run) {
    std::cout << "Would delete " << count << ".\n";
  } else {
    const double before = BytesOnDisk(lab.store_path());
    for (const store::RunListing& run : pruning.doomed)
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
  if (references > 0) {
    std::cout << "Spared " << Count(references, "run")
              << " that `nightly` gates against; only naming one deletes it.\n";
  }
  SaySpared(pruning.spared_labelled, "labelled");
  SaySpared(pruning.spared_unfinished, "unfinished");
  return console::ExitCode::kDone;
}

}  // namespace boardbench::archive
