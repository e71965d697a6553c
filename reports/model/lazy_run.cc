#include "reports/model/lazy_run.h"

#include "common/base/status_macros.h"

namespace boardbench {

absl::StatusOr<v1::RunRecord> LoadWhole(const LazyRun& run) {
  v1::RunRecord record = run.outline;
  for (int i = 0; i < record.devices_size(); ++i) {
    ASSIGN_OR_RETURN(*record.mutable_devices(i), run.load(i));
  }
  return record;
}

}  // namespace boardbench
