#include "workloads/catalog/catalog.h"
#include "workloads/catalog/footprint.h"

namespace boardbench::vector_add {
namespace {

double Bytes(const Params& params) {
  return 3 * kFloatBytes * params.Real("n");
}

const bool kRegistered = RegisterWorkload({
    .name = "vector_add",
    .summary = "c = a + b over n floats",
    .metrics = "gb_per_s",
    .backends = {"cpu", "cuda"},
    .params = {IntegerParam("n", "Floats in each vector", 4e6, 1, 1e12),
               ThreadsParam(), IsaParam(), GpuParam()},
    .work =
        [](const Params& params) {
          return RatedByBytes(MakeWork(params.Real("n"), Bytes(params)));
        },
    .memory_bytes =
        [](const Params& params, int threads) {
          return RunnerBytes(threads) + Bytes(params);
        },
});

}  // namespace
}  // namespace boardbench::vector_add
