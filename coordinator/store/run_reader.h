// Loads a stored run in parts, as a fleet's samples may not fit in memory.
#ifndef BOARDBENCH_COORDINATOR_STORE_RUN_READER_H_
#define BOARDBENCH_COORDINATOR_STORE_RUN_READER_H_

#include <SQLiteCpp/Database.h>

#include <functional>
#include <string>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "proto/record.pb.h"
#include "reports/model/lazy_run.h"

namespace boardbench::store {

class RunReader {
 public:
  explicit RunReader(SQLite::Database& database) : database_(database) {}

  // All but the events.
  absl::StatusOr<v1::RunRecord> LoadOutline(const std::string& run_id) const;
  // The outline, and of each device's events only the last, which tells where
  // its job stands.
  absl::StatusOr<v1::RunRecord> LoadStanding(const std::string& run_id) const;
  // Without the bytes of the files that came back. Given `packed`, the rounds
  // go there.
  absl::Status LoadEvents(const std::string& run_id, v1::DeviceRecord& device,
                          model::PackedRounds* packed = nullptr) const;
  absl::Status ForEachOutputPiece(
      const std::string& run_id, const std::string& device,
      const std::function<void(const v1::OutputPiece&)>& take) const;

 private:
  SQLite::Database& database_;
};

// Whether the agent's own end of the job is stored.
bool IsCollected(const v1::DeviceRecord& device);

// Within the caller's transaction. They throw, as those of sql.h do.
v1::RunRecord ReadOutline(const SQLite::Database& database,
                          const std::string& run_id);
void ReadEvents(const SQLite::Database& database, const std::string& run_id,
                v1::DeviceRecord& device,
                model::PackedRounds* packed = nullptr);

}  // namespace boardbench::store

#endif  // BOARDBENCH_COORDINATOR_STORE_RUN_READER_H_
