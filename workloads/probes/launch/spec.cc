#include "workloads/catalog/catalog.h"
#include "workloads/catalog/footprint.h"

namespace boardbench::launch {
namespace {

const bool kRegistered = RegisterWorkload({
    .name = "launch",
    .role = WorkloadRole::kLaunchProbe,
    .summary = "The cost of launching an empty kernel on a GPU",
    .metrics = "none",
    .backends = {"cuda"},
    .params = {WordParam("wait",
                         "Wait for the GPU at the end of a batch, or after "
                         "each launch",
                         {"end", "each"}),
               GpuParam()},
    .work = [](const Params&) { return MakeWork(0, 0); },
    .memory_bytes = [](const Params&,
                       int threads) { return RunnerBytes(threads); },
});

}  // namespace
}  // namespace boardbench::launch
