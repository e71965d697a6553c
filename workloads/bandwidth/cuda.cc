#include "workloads/bandwidth/cuda.h"

#include "workloads/bandwidth/problem.h"
#include "workloads/cuda/array_pair_task.h"

namespace boardbench::embedded {
extern const std::string_view bandwidth_ptx;
}

namespace boardbench::cuda {
namespace {

class TriadTask final : public ArrayPairTask {
 public:
  TriadTask(Gpu& gpu, const ArrayPairProblem& problem, const Words& /*words*/)
      : ArrayPairTask(gpu, problem, embedded::bandwidth_ptx) {}

  void Run() override {
    gpu_.Launch(ElementwiseGrid(), ScaleAndAdd{arrays_, bandwidth::kScale});
  }
};

const bool kRegistered = RegisterTask<TriadTask, bandwidth::Triad>("bandwidth");

}  // namespace
}  // namespace boardbench::cuda
