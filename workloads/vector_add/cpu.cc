#include "workloads/vector_add/cpu.h"

#include "workloads/cpu/elementwise_task.h"
#include "workloads/vector_add/problem.h"

namespace boardbench::vector_add {

const bool kTaskRegistered =
    RegisterCpuTask<ElementwiseTask<Kernel, VectorAdd>, VectorAdd>(
        "vector_add");

}  // namespace boardbench::vector_add
