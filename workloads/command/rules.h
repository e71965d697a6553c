// What the coordinator and the agent both know of the `command` workload.
#ifndef BOARDBENCH_WORKLOADS_COMMAND_RULES_H_
#define BOARDBENCH_WORKLOADS_COMMAND_RULES_H_

#include <optional>
#include <string>

#include "workloads/catalog/params.h"

namespace boardbench {

inline constexpr char kCommandWorkload[] = "command";

// The parameters that each hold a program and its arguments.
inline constexpr const char* kCommandParams[] = {"command", "setup", "prepare",
                                                 "cleanup"};

// Whether `name` is a relative path in its plainest form, which cannot leave
// the folder that it starts in.
bool IsScratchName(const std::string& name);

struct ValueRange {
  double low = 0;
  double high = 0;
};

// What an entry of `expect` allows: a number, { value, tolerance } or
// { min, max }. `tolerance` is the case's. Absent if either is malformed.
std::optional<ValueRange> ExpectedRange(const ParamValue& entry,
                                        const ParamValue& tolerance);

}  // namespace boardbench

#endif  // BOARDBENCH_WORKLOADS_COMMAND_RULES_H_
