#include "workloads/probes/bandwidth/cuda.h"

#include "workloads/backends/cuda/array_pair_task.h"
#include "workloads/probes/bandwidth/problem.h"

namespace boardbench::embedded {
extern const std::string_view bandwidth_ptx;
}

namespace boardbench::bandwidth {
namespace {

class TriadTask final : public cuda::ArrayPairTask {
 public:
  TriadTask(cuda::Gpu& gpu, const problem::ArrayPairProblem& problem,
            const cuda::Words& /*words*/)
      : ArrayPairTask(gpu, problem, embedded::bandwidth_ptx) {}

  void Run() override {
    gpu_.Launch(ElementwiseGrid(), cuda::ScaleAndAdd{arrays_, kScale});
  }
};

const bool kCudaRegistered = cuda::RegisterTask<TriadTask, Triad>("bandwidth");

}  // namespace
}  // namespace boardbench::bandwidth
