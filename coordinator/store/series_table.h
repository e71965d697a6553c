// The small summaries of finished runs that history and the gate read.
#ifndef BOARDBENCH_COORDINATOR_STORE_SERIES_TABLE_H_
#define BOARDBENCH_COORDINATOR_STORE_SERIES_TABLE_H_

#include <SQLiteCpp/Database.h>

#include <cstddef>
#include <cstdint>
#include <limits>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "reports/analysis/measure/observation.h"

namespace boardbench::store {

// Which part of each series to read.
struct HistoryWindow {
  // Runs that started later are left out.
  int64_t until_unix_s = std::numeric_limits<int64_t>::max();
  // And so are those of that same second that were stored after this one.
  std::string until_run_id;
  // The latest so many.
  size_t most = 0;
  // Where the lab has measured a device itself, what was imported from another
  // machine of that name is left out.
  bool without_strangers = false;
};

class SeriesTable {
 public:
  explicit SeriesTable(SQLite::Database& database) : database_(database) {}

  // Every case on every device that a finished run has, without observations.
  // The time that these two take does not grow with the number of runs.
  absl::StatusOr<std::vector<model::Series>> ListSeries() const;
  // One for each key.
  absl::StatusOr<std::vector<model::Series>> LoadSeries(
      const std::vector<model::SeriesKey>& keys,
      const HistoryWindow& window) const;

 private:
  SQLite::Database& database_;
};

// Within the caller's transaction. They throw, as those of sql.h do.
std::vector<model::Series> ReadSeriesList(const SQLite::Database& database);
// Brings a run's summaries up to date.
void RecordObservations(SQLite::Database& database, const std::string& run_id);

}  // namespace boardbench::store

#endif  // BOARDBENCH_COORDINATOR_STORE_SERIES_TABLE_H_
