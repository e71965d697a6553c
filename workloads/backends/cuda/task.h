// A problem, set up to be solved on a GPU.
#ifndef BOARDBENCH_WORKLOADS_BACKENDS_CUDA_TASK_H_
#define BOARDBENCH_WORKLOADS_BACKENDS_CUDA_TASK_H_

#include <map>
#include <memory>
#include <string>
#include <string_view>

#include "workloads/backends/cuda/gpu.h"
#include "workloads/problem/problem.h"

namespace boardbench::cuda {

// The case's parameters that are words, such as "mode": "resident".
using Words = std::map<std::string, std::string>;

// The methods are called in this order, each in its phase, for as long as the
// GPU is ok(). Errors are left with the GPU, and the caller waits for it.
// Before Output, Upload and Download are called once more, to time them warm.
class Task {
 public:
  // `gpu` and `problem` must outlive the task.
  Task(Gpu& gpu, const problem::Problem& problem, std::string_view ptx,
       std::string kernel)
      : gpu_(gpu),
        output_size_(problem.OutputSize()),
        ptx_(ptx),
        details_{{"kernel", std::move(kernel)}} {}
  virtual ~Task() = default;

  virtual void LoadLibraries() {}
  // What to compile; empty if the task launches no kernel of ours.
  std::string_view ptx() const { return ptx_; }
  virtual void Allocate() = 0;
  virtual void Upload() = 0;
  // One whole operation. Called many times; allocates nothing.
  virtual void Run() = 0;
  virtual void SpoilOutput() { gpu_.Spoil(device_output_, output_size_); }
  virtual void Download() {
    gpu_.Download(output_.data(), device_output_, output_.size());
  }
  // Is in no phase.
  virtual std::span<const float> Output() { return output_; }

  const Words& details() const { return details_; }

 protected:
  void AllocateOutput() {
    output_ = gpu_.AllocateOnHost(output_size_);
    device_output_ = gpu_.Allocate(output_size_);
  }

  Gpu& gpu_;
  const size_t output_size_;
  std::string_view ptx_;
  Words details_;
  problem::Floats output_;
  DeviceFloats device_output_;
};

using TaskFactory = std::unique_ptr<Task> (*)(Gpu&, const problem::Problem&,
                                              const Words&);

// By workload.
inline std::map<std::string, TaskFactory>& TaskFactories() {
  static auto* const factories = new std::map<std::string, TaskFactory>;
  return *factories;
}

// Call from a namespace-scope initializer in the workload's cuda.cc. `P` is the
// workload's problem.
template <typename T, typename P>
bool RegisterTask(const std::string& workload) {
  const TaskFactory make = [](Gpu& gpu, const problem::Problem& problem,
                              const Words& words) -> std::unique_ptr<Task> {
    return std::make_unique<T>(gpu, dynamic_cast<const P&>(problem), words);
  };
  return TaskFactories().emplace(workload, make).second;
}

}  // namespace boardbench::cuda

#endif  // BOARDBENCH_WORKLOADS_BACKENDS_CUDA_TASK_H_
