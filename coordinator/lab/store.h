// results.db: every run, as its plan and the events that the devices sent.
#ifndef BOARDBENCH_COORDINATOR_LAB_STORE_H_
#define BOARDBENCH_COORDINATOR_LAB_STORE_H_

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "common/files.h"
#include "coordinator/config/fleet.h"
#include "proto/record.pb.h"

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
  // Results that are ok, out of devices times cases.
  int ok = 0;
};

// Not thread-safe, but several processes may have one file open. Each write is
// one transaction, on disk when it returns.
class Store {
 public:
  // Makes the file if need be. One from a newer release is refused untouched.
  static absl::StatusOr<Store> Open(const Path& path);
  Store(Store&&) noexcept;
  ~Store();

  absl::Status BeginRun(const v1::RunPlan& plan,
                        const std::vector<Device>& devices);
  // An event that is there already is passed over.
  absl::Status Add(const std::string& run_id,
                   const std::vector<Arrival>& arrivals);
  absl::Status FinishRun(const std::string& run_id, int64_t finished_unix_s);

  // Newest first.
  absl::StatusOr<std::vector<RunListing>> ListRuns() const;
  // From an id, a unique prefix of one, "latest" or "latest~N". InvalidArgument
  // if that names no run.
  absl::StatusOr<std::string> FindRun(const std::string& name) const;
  absl::StatusOr<v1::RunRecord> LoadRun(const std::string& run_id) const;

 private:
  explicit Store(std::unique_ptr<SQLite::Database> database);

  std::unique_ptr<SQLite::Database> database_;
};

// `name` is as for Store::FindRun. Makes no store where there is none.
absl::StatusOr<v1::RunRecord> LoadNamedRun(const Path& store_path,
                                           const std::string& name);

}  // namespace boardbench

#endif  // BOARDBENCH_COORDINATOR_LAB_STORE_H_
