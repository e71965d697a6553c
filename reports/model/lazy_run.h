// A run that is read one device at a time, as a fleet's samples may not fit in
// memory together.
#ifndef BOARDBENCH_REPORTS_MODEL_LAZY_RUN_H_
#define BOARDBENCH_REPORTS_MODEL_LAZY_RUN_H_

#include <cstddef>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "proto/record.pb.h"

namespace boardbench::model {

// By case, in order; each is a serialized Round.
using PackedRounds = std::map<std::string, std::vector<std::string>>;

// Parsed, a device's rounds are many times the size of a core's cache, and one
// case's fit in it.
struct PackedDevice {
  // Without the rounds that are packed.
  v1::DeviceRecord record;
  PackedRounds rounds;
};

struct LazyRun {
  // Its devices have no events.
  v1::RunRecord outline;
  // One of the outline's devices, whole, and the same every time. Calls may
  // come from several threads at once.
  std::function<absl::StatusOr<v1::DeviceRecord>(size_t device)> load;
  // The same, from a source that has them packed; otherwise null.
  std::function<absl::StatusOr<PackedDevice>(size_t device)> load_packed;
};

// The same, for one device.
using LoadDevice = std::function<absl::StatusOr<PackedDevice>()>;

}  // namespace boardbench::model

#endif  // BOARDBENCH_REPORTS_MODEL_LAZY_RUN_H_
