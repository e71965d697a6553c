#include "workloads/bandwidth/cpu.h"

#include "workloads/bandwidth/problem.h"
#include "workloads/cpu/elementwise_task.h"

namespace boardbench::bandwidth {

const bool kTaskRegistered =
    RegisterCpuTask<ElementwiseTask<Kernel, Triad>, Triad>("bandwidth");

}  // namespace boardbench::bandwidth
