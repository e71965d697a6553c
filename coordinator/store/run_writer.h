// Adds runs and their events to the store, and deletes them.
#ifndef BOARDBENCH_COORDINATOR_STORE_RUN_WRITER_H_
#define BOARDBENCH_COORDINATOR_STORE_RUN_WRITER_H_

#include <SQLiteCpp/Database.h>

#include <cstdint>
#include <string>
#include <variant>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "coordinator/fleet/fleet.h"
#include "proto/record.pb.h"
#include "reports/model/lazy_run.h"

namespace boardbench::store {

// What came from a device, or the coordinator's giving it up.
struct Arrival {
  std::string device;
  std::variant<v1::Event, v1::JobFinished> content;
};

// Each call is one transaction, on disk when it returns.
class RunWriter {
 public:
  explicit RunWriter(SQLite::Database& database) : database_(database) {}

  absl::Status BeginRun(const v1::RunPlan& plan,
                        const std::vector<fleet::Device>& devices);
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
  absl::StatusOr<bool> ImportRun(const model::LazyRun& run);

  absl::Status DeleteRun(const std::string& run_id);

 private:
  SQLite::Database& database_;
};

}  // namespace boardbench::store

#endif  // BOARDBENCH_COORDINATOR_STORE_RUN_WRITER_H_
