#include "workloads/native/mlp_kfold/cpu.h"

#include <algorithm>

#include "workloads/backends/cpu/task.h"

namespace boardbench::mlp_kfold {
namespace {

// The folds are independent, so the threads share them out. A step is too
// short to be worth splitting.
class Task final : public cpu::CpuTask {
 public:
  Task(const CrossValidation& problem, cpu::Cpu& cpu)
      : CpuTask(problem, cpu),
        problem_(problem),
        kernel_(cpu::SelectKernel<Kernel>(cpu.isa)) {
    const size_t threads = std::min<size_t>(cpu.pool.size(), problem.folds);
    for (size_t part = 0; part < threads; ++part)
      scratch_.emplace_back(problem);
    SetDetail("threads", std::to_string(threads));
  }

 private:
  void Run() override {
    pool().Run([this](size_t part) {
      for (size_t fold = part; fold < problem_.folds; fold += pool().size()) {
        kernel_.run_fold(problem_, fold, scratch_[part], mutable_output());
      }
    });
  }

  const CrossValidation& problem_;
  const Kernel kernel_;
  std::vector<Scratch> scratch_;
};

const bool kTaskRegistered =
    cpu::RegisterCpuTask<Task, CrossValidation>("mlp_kfold");

}  // namespace

Scratch::Scratch(const CrossValidation& problem)
    : slopes(problem.batch * problem.width),
      earlier_slopes(slopes.size()),
      transposed(problem.width * problem.width) {
  for (size_t l = 0; l < kLayers; ++l) {
    activations[l].resize(problem.batch * problem.layers[l].inputs);
  }
  activations.back().resize(problem.batch);
}

}  // namespace boardbench::mlp_kfold
