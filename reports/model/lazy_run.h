// A run that is read one device at a time, as a fleet's samples may not fit in
// memory together.
#ifndef BOARDBENCH_REPORTS_MODEL_LAZY_RUN_H_
#define BOARDBENCH_REPORTS_MODEL_LAZY_RUN_H_

#include <cstddef>
#include <functional>

#include "absl/status/statusor.h"
#include "proto/record.pb.h"

namespace boardbench::model {

struct LazyRun {
  // Its devices have no events.
  v1::RunRecord outline;
  // One of the outline's devices, whole, and the same every time. Calls may
  // come from several threads at once.
  std::function<absl::StatusOr<v1::DeviceRecord>(size_t device)> load;
};

// The same, for one device.
using LoadDevice = std::function<absl::StatusOr<v1::DeviceRecord>()>;

}  // namespace boardbench::model

#endif  // BOARDBENCH_REPORTS_MODEL_LAZY_RUN_H_
