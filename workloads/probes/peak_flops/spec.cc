#include "workloads/catalog/catalog.h"
#include "workloads/catalog/footprint.h"

namespace boardbench::peak_flops {
namespace {

v1::Work ChainWork(const Params& params) {
  const double n = params.Real("n");
  return RatedByFlops(
      MakeWork(2 * n * params.Real("steps"), 2 * kFloatBytes * n));
}

const bool kRegistered = RegisterWorkload({
    .name = "peak_flops",
    .role = WorkloadRole::kArithmeticProbe,
    .summary = "Arithmetic limit: independent chains of fp32 multiply-adds",
    .metrics = "gflops",
    .backends = {"cpu", "cuda"},
    // The default fills every instruction set's registers with none left over.
    .params = {IntegerParam("n", "Chains", 384 * 1024, 1, 1e12),
               IntegerParam("steps", "Multiply-adds in each chain", 1024, 1,
                            16384),
               ThreadsParam(), IsaParam(), GpuParam()},
    .work = ChainWork,
    .memory_bytes =
        [](const Params& params, int threads) {
          return RunnerBytes(threads) + ChainWork(params).bytes();
        },
});

}  // namespace
}  // namespace boardbench::peak_flops
