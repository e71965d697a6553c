// results.db: every run, as its plan and the events that the devices sent.
#ifndef BOARDBENCH_COORDINATOR_STORE_STORE_H_
#define BOARDBENCH_COORDINATOR_STORE_STORE_H_

#include <cstddef>
#include <cstdint>
#include <functional>
#include <limits>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "common/os/files.h"
#include "coordinator/fleet/fleet.h"
#include "proto/record.pb.h"
#include "reports/analysis/measure/observation.h"
#include "reports/model/lazy_run.h"

namespace SQLite {  // NOLINT(readability-identifier-naming)
class Database;
}

namespace boardbench {

// What came from a device, or the coordinator's giving it up.
struct Arrival {
  std::string device;
  std::variant<v1::Event, v1::JobFinished> content;
};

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
};

// How far the store has followed one device's job.
struct JobCursor {
  std::string device;
  // Of the last stored event; empty and 0 if there is none.
  std::string epoch;
  uint64_t sequence = 0;
  // That event is the agent's JobFinished.
  bool finished = false;
  std::optional<v1::JobFinished> given_up;
};

// Which part of each series to read.
struct HistoryWindow {
  // Runs that started later are left out.
  int64_t until_unix_s = std::numeric_limits<int64_t>::max();
  // And so are those of that same second that were stored after this one.
  std::string until_run_id;
  // The latest so many.
  size_t most = 0;
};

// Not thread-safe, but several processes may have one file open. Each write is
// one transaction, on disk when it returns. A full disk is ResourceExhausted.
class Store {
 public:
  enum class Sharing {
    kEveryone,
    // Needs no room for a shared-memory file, and makes other processes wait.
    kThisProcess,
  };

  // Makes the file if need be, and brings an older one up to date. One from a
  // newer release is refused untouched.
  static absl::StatusOr<Store> Open(const Path& path,
                                    Sharing sharing = Sharing::kEveryone);
  Store(Store&&) noexcept;
  ~Store();

  absl::Status BeginRun(const v1::RunPlan& plan,
                        const std::vector<Device>& devices);
  // An event that is there already is passed over. An agent's JobFinished
  // overrides the giving up of its device.
  absl::Status Add(const std::string& run_id,
                   const std::vector<Arrival>& arrivals);
  // From then on the run is part of the history.
  absl::Status FinishRun(const std::string& run_id, int64_t finished_unix_s);
  // Makes the run unfinished again, and forgets that `devices` were given up.
  absl::Status ReopenRun(const std::string& run_id,
                         const std::vector<std::string>& devices);
  // Stores a whole run, marked as imported. False if a run of that id is there
  // already, unless that one was imported before it had finished. Then
  // a file that lacks any of what is stored is InvalidArgument.
  absl::StatusOr<bool> ImportRun(const v1::RunRecord& record);
  // The same, with few of its devices in memory at a time.
  absl::StatusOr<bool> ImportRun(const LazyRun& run);

  // Newest first.
  absl::StatusOr<std::vector<RunListing>> ListRuns() const;
  // From an id, a unique prefix of one, "latest", a label or a git commit. The
  // last three name their newest run, or with "~N" the Nth before it.
  // InvalidArgument if that names no run.
  absl::StatusOr<std::string> FindRun(const std::string& name) const;
  absl::StatusOr<v1::RunRecord> LoadRun(const std::string& run_id) const;
  // LoadRun in parts: all but the events, then those of one of its devices.
  absl::StatusOr<v1::RunRecord> LoadOutline(const std::string& run_id) const;
  absl::Status LoadEvents(const std::string& run_id,
                          v1::DeviceRecord& device) const;
  // The others leave out the bytes of the files that came back. This has them.
  absl::Status ForEachOutputPiece(
      const std::string& run_id, const std::string& device,
      const std::function<void(const v1::OutputPiece&)>& take) const;
  // One for each of the run's devices, in their order.
  absl::StatusOr<std::vector<JobCursor>> LoadCursors(
      const std::string& run_id) const;

  // Every case on every device that a finished run has, without observations.
  absl::StatusOr<std::vector<Series>> ListSeries() const;
  // One for each key. The time taken does not grow with the number of runs.
  absl::StatusOr<std::vector<Series>> LoadSeries(
      const std::vector<SeriesKey>& keys, const HistoryWindow& window) const;

  absl::Status DeleteRun(const std::string& run_id);
  // Gives the room that deleted runs took back to the file system.
  absl::Status Shrink();

 private:
  explicit Store(std::unique_ptr<SQLite::Database> database);

  std::unique_ptr<SQLite::Database> database_;
};

// For a command that soon ends: on a full disk it has the store to itself, so
// that runs can still be read. Where there is no store, InvalidArgument.
absl::StatusOr<Store> OpenExistingStore(const Path& store_path);

}  // namespace boardbench

#endif  // BOARDBENCH_COORDINATOR_STORE_STORE_H_
