#include "workloads/native/vector_add/cuda.h"

#include "workloads/backends/cuda/array_pair_task.h"
#include "workloads/native/vector_add/problem.h"

namespace boardbench::embedded {
extern const std::string_view vector_add_ptx;
}

namespace boardbench::vector_add {
namespace {

class AddTask final : public cuda::ArrayPairTask {
 public:
  AddTask(cuda::Gpu& gpu, const problem::ArrayPairProblem& problem,
          const cuda::Words& /*words*/)
      : ArrayPairTask(gpu, problem, embedded::vector_add_ptx) {}

  void Run() override { gpu_.Launch(ElementwiseGrid(), cuda::Add{arrays_}); }
};

const bool kCudaRegistered =
    cuda::RegisterTask<AddTask, VectorAdd>("vector_add");

}  // namespace
}  // namespace boardbench::vector_add
