// A run with the events of all its devices in memory.
#ifndef BOARDBENCH_TESTS_REPORTS_MADE_UP_LOAD_WHOLE_H_
#define BOARDBENCH_TESTS_REPORTS_MADE_UP_LOAD_WHOLE_H_

#include "absl/status/statusor.h"
#include "common/base/status_macros.h"
#include "reports/model/lazy_run.h"

namespace boardbench {

inline absl::StatusOr<v1::RunRecord> LoadWhole(const model::LazyRun& run) {
  v1::RunRecord record = run.outline;
  for (int i = 0; i < record.devices_size(); ++i) {
    ASSIGN_OR_RETURN(*record.mutable_devices(i), run.load(i));
  }
  return record;
}

}  // namespace boardbench

#endif  // BOARDBENCH_TESTS_REPORTS_MADE_UP_LOAD_WHOLE_H_
