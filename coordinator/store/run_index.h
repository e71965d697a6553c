// The list of runs, and their names.
#ifndef BOARDBENCH_COORDINATOR_STORE_RUN_INDEX_H_
#define BOARDBENCH_COORDINATOR_STORE_RUN_INDEX_H_

#include <SQLiteCpp/Database.h>

#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"

namespace boardbench::store {

struct RunListing {
  std::string id;
  int64_t started_unix_s = 0;
  std::optional<int64_t> finished_unix_s;
  std::string suite;
  int devices = 0;
  int cases = 0;
  // The results that are ok, and all: fewer than devices times cases with `on`.
  int ok = 0;
  int64_t results = 0;
  std::string label;
  std::string git_commit;
  bool git_dirty = false;
  bool imported = false;
  // Its place in the store: a later one has a higher number.
  int64_t number = 0;
};

struct RunQuery {
  // Words, each of which must be in the label, the suite, a device's name or a
  // case's label, or begin the id or the commit. Capitals do not matter.
  std::string words;
  // Only runs of a lower number.
  int64_t before = std::numeric_limits<int64_t>::max();
  size_t most = std::numeric_limits<size_t>::max();
};

class RunIndex {
 public:
  explicit RunIndex(SQLite::Database& database) : database_(database) {}

  // Newest first.
  absl::StatusOr<std::vector<RunListing>> ListRuns(
      const RunQuery& query = {}) const;
  // From an id, a unique prefix of one, "latest", a label or a git commit. The
  // last three name their newest run, or with "~N" the Nth before it.
  // InvalidArgument if that names no run.
  absl::StatusOr<std::string> FindRun(const std::string& name) const;
  absl::StatusOr<bool> HasRun(const std::string& name) const;
  // It changes when a run ends, or a finished one arrives, changes or goes.
  absl::StatusOr<std::string> Fingerprint() const;
  // Whether each of its results is ok or unsupported. It reads them all.
  absl::StatusOr<bool> IsSound(const RunListing& run) const;

 private:
  SQLite::Database& database_;
};

}  // namespace boardbench::store

#endif  // BOARDBENCH_COORDINATOR_STORE_RUN_INDEX_H_
