// Every workload's cpu_kernel.h, in one file so that Eigen is compiled only
// once for each instruction set. cmake/Kernels.cmake keeps the builds apart.
// Nothing here may need a static initializer: that would run on any processor.
#include "workload_kernels.inc"
