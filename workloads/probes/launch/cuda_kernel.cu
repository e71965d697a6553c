#include "workloads/probes/launch/cuda.h"

namespace boardbench::cuda {

// An atomic addition is only sent off, where a plain one waits for its load.
KERNEL(CountLaunch) {
  __atomic_fetch_add(Resolve(args.counter), 1, __ATOMIC_RELAXED);
}

}  // namespace boardbench::cuda
