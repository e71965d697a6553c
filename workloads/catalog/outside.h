// Model runtimes from outside: files that an agent's owner installs. A job
// knows one only by its name.
#ifndef BOARDBENCH_WORKLOADS_CATALOG_OUTSIDE_H_
#define BOARDBENCH_WORKLOADS_CATALOG_OUTSIDE_H_

#include <string>

#include "absl/status/status.h"

namespace boardbench::catalog {

// Among a parameter's `backends`, it stands for them all.
inline constexpr char kAnyOutsideRuntime[] = "an outside runtime";

// A parameter of a RoundRequest that no case can have. The runner then loads
// the back end's file, and answers with a reason or with the detail "formats".
inline constexpr char kOnlyLoadRuntime[] = "only_load_runtime";

// A name can be no path, and none of boardbench's own or a slip for one. The
// error is a clause about it.
absl::Status CheckOutsideName(const std::string& name);

inline bool IsOutsideRuntime(const std::string& backend) {
  return CheckOutsideName(backend).ok();
}

}  // namespace boardbench::catalog

#endif  // BOARDBENCH_WORKLOADS_CATALOG_OUTSIDE_H_
