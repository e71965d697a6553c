#include "workloads/catalog/catalog.h"
#include "workloads/catalog/footprint.h"
#include "workloads/matmul/cpu.h"

namespace boardbench {
namespace {

v1::Work ProductWork(const Params& params) {
  const double n = params.Real("n");
  return RatedByFlops(MakeWork(2 * n * n * n, 3 * kFloatBytes * n * n));
}

double MemoryBytes(const Params& params, int threads) {
  const double packed = threads * double{matmul::kMostPackedBytes};
  const double check = 3 * sizeof(double) * params.Real("n");
  return RunnerBytes(threads) + ProductWork(params).bytes() + packed + check;
}

const bool kRegistered = RegisterWorkload({
    .name = "matmul",
    .summary = "The product of two n × n matrices in fp32",
    .metrics = "gflops",
    .backends = {"cpu"},
    .params = {IntegerParam("n", "Rows and columns", 1024, 1, 1e6),
               ThreadsParam(), IsaParam()},
    .work = ProductWork,
    .memory_bytes = MemoryBytes,
});

}  // namespace
}  // namespace boardbench
