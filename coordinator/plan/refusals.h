// The language models that one device cannot hold. Their cases go to it without
// their files, and come back unsupported.
#ifndef BOARDBENCH_COORDINATOR_PLAN_REFUSALS_H_
#define BOARDBENCH_COORDINATOR_PLAN_REFUSALS_H_

#include <string>

#include "proto/device.pb.h"
#include "proto/job.pb.h"

namespace boardbench::plan {

bool HasLanguageModel(const v1::Job& job);

// `job` is the device's own.
void RefuseBeyondMemory(const v1::DeviceFacts& facts, v1::Job& job);

// The cases whose server the device lacks keep only their plans. The runner
// then says how to get it.
void WithholdUnusableModels(const v1::DeviceFacts& facts, v1::Job& job);

// For a device that has no room for the job's files, and has said `why`: the
// cases of the largest model that is left. Returns whether there was one.
bool RefuseLargestModel(const std::string& why, v1::Job& job);

}  // namespace boardbench::plan

#endif  // BOARDBENCH_COORDINATOR_PLAN_REFUSALS_H_
