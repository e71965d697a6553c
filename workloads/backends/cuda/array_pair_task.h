// The part of a task that has two input arrays, `a` and `b`.
#ifndef BOARDBENCH_WORKLOADS_BACKENDS_CUDA_ARRAY_PAIR_TASK_H_
#define BOARDBENCH_WORKLOADS_BACKENDS_CUDA_ARRAY_PAIR_TASK_H_

#include "workloads/backends/cuda/task.h"
#include "workloads/problem/array_pair.h"

namespace boardbench::cuda {

class ArrayPairTask : public Task {
 public:
  ArrayPairTask(Gpu& gpu, const problem::ArrayPairProblem& problem,
                std::string_view ptx, std::string kernel = "vector loads")
      : Task(gpu, problem, ptx, std::move(kernel)), problem_(problem) {}

  void Allocate() override {
    AllocateOutput();
    arrays_ = {.a = gpu_.Allocate(output_size_),
               .b = gpu_.Allocate(output_size_),
               .out = device_output_,
               .count = output_size_};
  }

  void Upload() override {
    gpu_.Upload(arrays_.a, problem_.a.data(), arrays_.count);
    gpu_.Upload(arrays_.b, problem_.b.data(), arrays_.count);
  }

 protected:
  Grid ElementwiseGrid() const {
    return gpu_.GridFor(DivideUp(arrays_.count, 4));
  }

  const problem::ArrayPairProblem& problem_;
  ArrayPair arrays_{};
};

}  // namespace boardbench::cuda

#endif  // BOARDBENCH_WORKLOADS_BACKENDS_CUDA_ARRAY_PAIR_TASK_H_
