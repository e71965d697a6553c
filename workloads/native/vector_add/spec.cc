#include "workloads/catalog/catalog.h"
#include "workloads/catalog/footprint.h"

namespace boardbench::vector_add {
namespace {

double Bytes(const catalog::Params& params) {
  return 3 * catalog::kFloatBytes * params.Real("n");
}

const bool kRegistered = catalog::RegisterWorkload({
    .name = "vector_add",
    .summary = "c = a + b over n floats",
    .metrics = "gb_per_s",
    .backends = {"cpu", "cuda"},
    .params = {catalog::IntegerParam("n", "Floats in each vector", 4e6, 1,
                                     1e12),
               catalog::ThreadsParam(), catalog::IsaParam(),
               catalog::GpuParam()},
    .work =
        [](const catalog::Params& params) {
          return catalog::RatedByBytes(
              catalog::MakeWork(params.Real("n"), Bytes(params)));
        },
    .memory_bytes =
        [](const catalog::Params& params, int threads) {
          return catalog::RunnerBytes(threads) + Bytes(params);
        },
});

}  // namespace
}  // namespace boardbench::vector_add
