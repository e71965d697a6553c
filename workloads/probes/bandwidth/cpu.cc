#include "workloads/probes/bandwidth/cpu.h"

#include "workloads/backends/cpu/elementwise_task.h"
#include "workloads/probes/bandwidth/problem.h"

namespace boardbench::bandwidth {

const bool kTaskRegistered =
    cpu::RegisterCpuTask<cpu::ElementwiseTask<Kernel, Triad>, Triad>(
        "bandwidth");

}  // namespace boardbench::bandwidth
