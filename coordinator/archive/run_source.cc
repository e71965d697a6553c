#include "coordinator/archive/run_source.h"

#include <cstddef>
#include <filesystem>
#include <memory>
#include <set>
#include <system_error>
#include <utility>

#include "absl/strings/str_cat.h"
#include "common/base/mutex.h"
#include "common/base/status_macros.h"
#include "coordinator/archive/stored_secrets.h"
#include "coordinator/lab/own_report.h"
#include "coordinator/results/results_file.h"
#include "coordinator/store/store.h"

namespace boardbench::archive {
namespace {

// Gives each thread that loads a device a connection of its own.
class StoredRun {
 public:
  StoredRun(os::Path store_path, v1::RunRecord outline)
      : store_path_(std::move(store_path)), outline_(std::move(outline)) {}

  absl::StatusOr<model::PackedDevice> Load(size_t index, bool packed) {
    ASSIGN_OR_RETURN(store::Store store, TakeStore());
    model::PackedDevice device{outline_.devices(static_cast<int>(index))};
    RETURN_IF_ERROR(
        store.reader().LoadEvents(outline_.plan().run_id(), device.record,
                                  packed ? &device.rounds : nullptr));
    const MutexLock lock(mutex_);
    idle_.push_back(std::move(store));
    return device;
  }

 private:
  absl::StatusOr<store::Store> TakeStore() {
    const MutexLock lock(mutex_);
    if (idle_.empty()) return store::OpenExistingStore(store_path_);
    store::Store store = std::move(idle_.back());
    idle_.pop_back();
    return store;
  }

  const os::Path store_path_;
  const v1::RunRecord outline_;
  Mutex mutex_;
  std::vector<store::Store> idle_ ABSL_GUARDED_BY(mutex_);
};

bool IsFolder(const os::Path& path) {
  std::error_code ignored;
  return std::filesystem::is_directory(path, ignored);
}

absl::StatusOr<std::vector<model::LazyRun>> OpenConcealed(
    const os::Path& path) {
  ASSIGN_OR_RETURN(std::vector<model::LazyRun> runs, OpenRunFile(path));
  for (model::LazyRun& run : runs) ConcealStoredSecrets(run);
  return runs;
}

absl::StatusOr<std::vector<model::LazyRun>> OpenRunOrFile(
    const lab::Lab& lab, const std::string& name) {
  const bool looks_like_path =
      name.ends_with(".json") || name.find('/') != std::string::npos;
  if (looks_like_path && os::Exists(name) && !IsFolder(name)) {
    return OpenConcealed(name);
  }
  // A label may well be a branch's name, such as "docs" or "fix/slow-start".
  absl::StatusOr<model::LazyRun> stored = OpenStoredRun(lab, name);
  if (stored.ok()) return std::vector<model::LazyRun>{*std::move(stored)};
  if (!absl::IsInvalidArgument(stored.status())) return stored.status();
  if (os::Exists(IsFolder(name) ? lab::ResultsIn(name) : os::Path(name))) {
    return OpenConcealed(name);
  }
  // Where there is no store, as in CI, the name was probably meant as a path.
  const bool meant_as_run = os::Exists(lab.store_path())
                                ? !IsFolder(name)
                                : name.starts_with("latest");
  if (!looks_like_path && meant_as_run) return stored.status();
  return absl::InvalidArgumentError(absl::StrCat(
      name,
      " is neither a results.json nor a stored run; check the path, or "
      "see `boardbench runs`"));
}

}  // namespace

absl::StatusOr<std::vector<model::LazyRun>> OpenRunFile(const os::Path& path) {
  return results::OpenResultsFile(IsFolder(path) ? lab::ResultsIn(path) : path);
}

absl::StatusOr<model::LazyRun> OpenStoredRun(const lab::Lab& lab,
                                             const std::string& name) {
  ASSIGN_OR_RETURN(const store::Store store,
                   store::OpenExistingStore(lab.store_path()));
  ASSIGN_OR_RETURN(const std::string run_id, store.index().FindRun(name));
  model::LazyRun run;
  ASSIGN_OR_RETURN(run.outline, store.reader().LoadOutline(run_id));
  const auto stored =
      std::make_shared<StoredRun>(lab.store_path(), run.outline);
  run.load = [stored](size_t index) -> absl::StatusOr<v1::DeviceRecord> {
    ASSIGN_OR_RETURN(model::PackedDevice device,
                     stored->Load(index, /*packed=*/false));
    return std::move(device.record);
  };
  run.load_packed = [stored](size_t index) {
    return stored->Load(index, /*packed=*/true);
  };
  ConcealStoredSecrets(run);
  return run;
}

absl::StatusOr<std::vector<model::LazyRun>> OpenRunsOrFiles(
    const lab::Lab& lab, const std::vector<std::string>& names) {
  std::vector<model::LazyRun> runs;
  std::set<std::string> ids;
  for (const std::string& name : names) {
    ASSIGN_OR_RETURN(std::vector<model::LazyRun> named,
                     OpenRunOrFile(lab, name));
    for (model::LazyRun& run : named) {
      if (ids.insert(run.outline.plan().run_id()).second)
        runs.push_back(std::move(run));
    }
  }
  return runs;
}

absl::StatusOr<model::LazyRun> OpenOneRun(const lab::Lab& lab,
                                          const std::string& name) {
  ASSIGN_OR_RETURN(const std::vector<model::LazyRun> runs,
                   OpenRunOrFile(lab, name));
  if (runs.size() == 1) return runs.front();
  return absl::InvalidArgumentError(
      absl::StrCat(name, " has ", runs.size(),
                   " runs; `boardbench import` it, then name one of them"));
}

}  // namespace boardbench::archive
