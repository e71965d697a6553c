#include "workloads/native/vector_add/cpu.h"

#include "workloads/backends/cpu/elementwise_task.h"
#include "workloads/native/vector_add/problem.h"

namespace boardbench::vector_add {

const bool kTaskRegistered =
    cpu::RegisterCpuTask<cpu::ElementwiseTask<Kernel, VectorAdd>, VectorAdd>(
        "vector_add");

}  // namespace boardbench::vector_add
