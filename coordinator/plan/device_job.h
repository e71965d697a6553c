// From a run's cases to the job of one device.
#ifndef BOARDBENCH_COORDINATOR_PLAN_DEVICE_JOB_H_
#define BOARDBENCH_COORDINATOR_PLAN_DEVICE_JOB_H_

#include <string>
#include <vector>

#include "absl/status/status.h"
#include "coordinator/fleet/fleet.h"
#include "coordinator/plan/plan.h"
#include "proto/job.pb.h"

namespace boardbench::plan {

// Leaves out of a run the cases that none of its `devices` gets, and the
// devices that get no case, and notes both in the plan. An `on` that means
// nothing in the lab's whole `fleet` is an error.
absl::Status MatchCasesToDevices(const std::vector<fleet::Device>& fleet,
                                 Plan& plan,
                                 std::vector<fleet::Device>& devices);

// Whether JobFor needs a device's architecture.
bool DependsOnArch(const v1::Job& job);

// The device's own cases, with `arch`, its `uname -m`, filled in.
v1::Job JobFor(const v1::Job& job, const fleet::Device& device,
               const std::string& arch);

// Replaces {arch}, though not a shell's ${arch}. Returns whether there was one.
bool FillInArch(const std::string& arch, v1::Case& job_case);

}  // namespace boardbench::plan

#endif  // BOARDBENCH_COORDINATOR_PLAN_DEVICE_JOB_H_
