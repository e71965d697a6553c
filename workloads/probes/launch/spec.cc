#include "workloads/catalog/catalog.h"
#include "workloads/catalog/footprint.h"

namespace boardbench::launch {
namespace {

const bool kRegistered = catalog::RegisterWorkload({
    .name = "launch",
    .role = catalog::WorkloadRole::kLaunchProbe,
    .summary = "The cost of launching an empty kernel on a GPU",
    .metrics = "none",
    .backends = {"cuda"},
    .params = {catalog::WordParam(
                   "wait",
                   "Wait for the GPU at the end of a batch, or after "
                   "each launch",
                   {"end", "each"}),
               catalog::GpuParam()},
    .work = [](const catalog::Params&) { return catalog::MakeWork(0, 0); },
    .memory_bytes = [](const catalog::Params&,
                       int threads) { return catalog::RunnerBytes(threads); },
});

}  // namespace
}  // namespace boardbench::launch
