// Every workload's cuda_kernel.cu, compiled for the host.
#include "tests/workloads/cuda/standin/prelude.h"
// The prelude must come first.
#include "cuda_kernels.inc"
