#include "workloads/catalog/catalog.h"
#include "workloads/catalog/footprint.h"

namespace boardbench::transfer {
namespace {

const bool kRegistered = RegisterWorkload({
    .name = "transfer",
    .role = WorkloadRole::kTransferProbe,
    .summary = "Moves bytes between the host's memory and a GPU's",
    .metrics = "gb_per_s",
    .backends = {"cuda"},
    .params = {IntegerParam("bytes", "Bytes in each transfer", 16 << 20, 4,
                            1e12),
               WordParam("direction", "To the GPU, or from it",
                         {"upload", "download"}),
               WordParam("memory",
                         "The host's memory: ordinary, page-locked, or read "
                         "and written in place by a kernel",
                         {"pageable", "pinned", "mapped"}),
               GpuParam()},
    .work =
        [](const Params& params) {
          return RatedByBytes(MakeWork(0, params.Real("bytes")));
        },
    .memory_bytes =
        [](const Params& params, int threads) {
          return RunnerBytes(threads) + 2 * params.Real("bytes");
        },
});

}  // namespace
}  // namespace boardbench::transfer
