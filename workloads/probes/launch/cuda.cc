#include "workloads/probes/launch/cuda.h"

#include "workloads/backends/cuda/task.h"
#include "workloads/probes/launch/problem.h"

namespace boardbench::embedded {
extern const std::string_view launch_ptx;
}

namespace boardbench::launch {
namespace {

class LaunchTask final : public cuda::Task {
 public:
  LaunchTask(cuda::Gpu& gpu, const problem::Problem& problem,
             const cuda::Words& words)
      : Task(gpu, problem, embedded::launch_ptx, "empty"),
        waits_for_each_(words.at("wait") == "each") {}

  void Allocate() override {
    output_ = gpu_.AllocateOnHost(output_size_);
    counter_ = gpu_.Allocate<uint64_t>(1);
  }

  void Upload() override { gpu_.Upload(counter_, &counts_[kRan], 1); }

  void Run() override {
    ++counts_[kAsked];
    gpu_.Launch({.threads = 1}, cuda::CountLaunch{counter_});
    if (waits_for_each_) gpu_.Synchronize();
  }

  // The count covers every run.
  void SpoilOutput() override {}

  void Download() override { gpu_.Download(&counts_[kRan], counter_, 1); }

  std::span<const float> Output() override {
    for (size_t i = 0; i < kCounts; ++i) {
      const uint64_t high = counts_[i] / kBase;
      output_[2 * i] = counts_[i] % kBase;
      output_[2 * i + 1] = high;
    }
    return output_;
  }

 private:
  const bool waits_for_each_;
  uint64_t counts_[kCounts] = {};
  cuda::DevicePointer<uint64_t> counter_;
};

const bool kCudaRegistered = cuda::RegisterTask<LaunchTask, Launches>("launch");

}  // namespace
}  // namespace boardbench::launch
