#include "workloads/catalog/catalog.h"
#include "workloads/catalog/footprint.h"

namespace boardbench::bandwidth {
namespace {

// Two arrays are read and one is written.
v1::Work TriadWork(const Params& params) {
  const double n = params.Real("n");
  return RatedByBytes(MakeWork(2 * n, 3 * kFloatBytes * n));
}

const bool kRegistered = RegisterWorkload({
    .name = "bandwidth",
    .role = WorkloadRole::kBandwidthProbe,
    .summary =
        "Memory bandwidth: c = a + s * b over arrays far beyond the caches",
    .metrics = "gb_per_s",
    .backends = {"cpu", "cuda"},
    .params = {IntegerParam("n", "Floats in each of the three arrays", 16e6, 1,
                            1e12),
               ThreadsParam(), IsaParam(), GpuParam()},
    .work = TriadWork,
    .memory_bytes =
        [](const Params& params, int threads) {
          return RunnerBytes(threads) + TriadWork(params).bytes();
        },
});

}  // namespace
}  // namespace boardbench::bandwidth
