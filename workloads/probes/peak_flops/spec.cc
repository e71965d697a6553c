#include "workloads/catalog/catalog.h"
#include "workloads/catalog/footprint.h"

namespace boardbench::peak_flops {
namespace {

v1::Work ChainWork(const catalog::Params& params) {
  const double n = params.Real("n");
  // An int8 chain sums in 32 bits.
  const double bytes_each = params.Text("dtype") == "fp16" ? 2 : 4;
  return catalog::RatedByFlops(
      catalog::MakeWork(2 * n * params.Real("steps"), 2 * bytes_each * n));
}

double ChainMemory(const catalog::Params& params, int threads) {
  // The other types have their starts and ends as floats too.
  const double as_floats = params.Text("dtype") == "fp32"
                               ? 0
                               : 2 * catalog::kFloatBytes * params.Real("n");
  return catalog::RunnerBytes(threads) + ChainWork(params).bytes() + as_floats;
}

const bool kRegistered = catalog::RegisterWorkload({
    .name = "peak_flops",
    .role = catalog::WorkloadRole::kArithmeticProbe,
    .summary = "Arithmetic limit: independent chains of multiply-adds",
    .metrics = "gflops",
    .version = 2,
    .backends = {"cpu", "cuda"},
    // The default fills every instruction set's registers with none left over.
    .params = {catalog::IntegerParam("n", "Chains", 384 * 1024, 1, 1e12),
               catalog::IntegerParam("steps", "Multiply-adds in each chain",
                                     1024, 1, 16384),
               catalog::WordParam(
                   "dtype", "Precision; fp16 and int8 need the cpu back end",
                   {"fp32", "fp16", "int8"}),
               catalog::ThreadsParam(), catalog::IsaParam(),
               catalog::GpuParam()},
    .work = ChainWork,
    .memory_bytes = ChainMemory,
});

}  // namespace
}  // namespace boardbench::peak_flops
