#include "workloads/vector_add/cuda.h"

#include "workloads/cuda/array_pair_task.h"
#include "workloads/vector_add/problem.h"

namespace boardbench::embedded {
extern const std::string_view vector_add_ptx;
}

namespace boardbench::cuda {
namespace {

class AddTask final : public ArrayPairTask {
 public:
  AddTask(Gpu& gpu, const ArrayPairProblem& problem, const Words& /*words*/)
      : ArrayPairTask(gpu, problem, embedded::vector_add_ptx) {}

  void Run() override { gpu_.Launch(ElementwiseGrid(), Add{arrays_}); }
};

const bool kRegistered =
    RegisterTask<AddTask, vector_add::VectorAdd>("vector_add");

}  // namespace
}  // namespace boardbench::cuda
