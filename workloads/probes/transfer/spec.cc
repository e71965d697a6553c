#include "workloads/catalog/catalog.h"
#include "workloads/catalog/footprint.h"

namespace boardbench::transfer {
namespace {

const bool kRegistered = catalog::RegisterWorkload({
    .name = "transfer",
    .role = catalog::WorkloadRole::kTransferProbe,
    .summary = "Moves bytes between the host's memory and a GPU's",
    .metrics = "gb_per_s",
    .backends = {"cuda"},
    .params = {catalog::IntegerParam("bytes", "Bytes in each transfer",
                                     16 << 20, 4, 1e12),
               catalog::WordParam("direction", "To the GPU, or from it",
                                  {"upload", "download"}),
               catalog::WordParam(
                   "memory",
                   "The host's memory: ordinary, page-locked, or read "
                   "and written in place by a kernel",
                   {"pageable", "pinned", "mapped"}),
               catalog::GpuParam()},
    .work =
        [](const catalog::Params& params) {
          return catalog::RatedByBytes(
              catalog::MakeWork(0, params.Real("bytes")));
        },
    .memory_bytes =
        [](const catalog::Params& params, int threads) {
          return catalog::RunnerBytes(threads) + 2 * params.Real("bytes");
        },
});

}  // namespace
}  // namespace boardbench::transfer
