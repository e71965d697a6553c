// results.db: every run, as its plan and the events that the devices sent.
#ifndef BOARDBENCH_COORDINATOR_STORE_STORE_H_
#define BOARDBENCH_COORDINATOR_STORE_STORE_H_

#include <SQLiteCpp/Database.h>

#include <memory>
#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "common/os/files.h"
#include "coordinator/store/run_index.h"
#include "coordinator/store/run_reader.h"
#include "coordinator/store/run_writer.h"
#include "coordinator/store/series_table.h"

namespace boardbench::store {

// The file: opening, migrating and shrinking it. Not thread-safe, but several
// processes may have one open. A full disk is ResourceExhausted.
class Store {
 public:
  enum class Sharing {
    kEveryone,
    // Needs no room for a shared-memory file, and makes other processes wait.
    kThisProcess,
  };

  // Makes the file if need be, and brings an older one up to date. One from a
  // newer release is refused untouched.
  static absl::StatusOr<Store> Open(const os::Path& path,
                                    Sharing sharing = Sharing::kEveryone);

  // The store must outlive these.
  RunIndex index() const { return RunIndex(*database_); }
  RunReader reader() const { return RunReader(*database_); }
  SeriesTable series() const { return SeriesTable(*database_); }
  RunWriter writer() { return RunWriter(*database_); }

  // Gives the room that deleted runs took back to the file system.
  absl::Status Shrink();

 private:
  explicit Store(std::unique_ptr<SQLite::Database> database)
      : database_(std::move(database)) {}

  std::unique_ptr<SQLite::Database> database_;
};

// For a command that soon ends: on a full disk it has the store to itself, so
// that runs can still be read. Where there is no store, InvalidArgument.
absl::StatusOr<Store> OpenExistingStore(const os::Path& store_path);

}  // namespace boardbench::store

#endif  // BOARDBENCH_COORDINATOR_STORE_STORE_H_
