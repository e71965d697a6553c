#include "workloads/launch/cuda.h"

#include "workloads/cuda/task.h"
#include "workloads/launch/problem.h"

namespace boardbench::embedded {
extern const std::string_view launch_ptx;
}

namespace boardbench::cuda {
namespace {

class LaunchTask final : public Task {
 public:
  LaunchTask(Gpu& gpu, const Problem& problem, const Words& words)
      : Task(gpu, problem, embedded::launch_ptx, "empty"),
        waits_for_each_(words.at("wait") == "each") {}

  void Allocate() override {
    output_ = gpu_.AllocateOnHost(output_size_);
    counter_ = gpu_.Allocate<uint64_t>(1);
  }

  void Upload() override { gpu_.Upload(counter_, &counts_[launch::kRan], 1); }

  void Run() override {
    ++counts_[launch::kAsked];
    gpu_.Launch({.threads = 1}, CountLaunch{counter_});
    if (waits_for_each_) gpu_.Synchronize();
  }

  // The count covers every run.
  void SpoilOutput() override {}

  void Download() override {
    gpu_.Download(&counts_[launch::kRan], counter_, 1);
  }

  std::span<const float> Output() override {
    for (size_t i = 0; i < launch::kCounts; ++i) {
      const uint64_t high = counts_[i] / launch::kBase;
      output_[2 * i] = counts_[i] % launch::kBase;
      output_[2 * i + 1] = high;
    }
    return output_;
  }

 private:
  const bool waits_for_each_;
  uint64_t counts_[launch::kCounts] = {};
  DevicePointer<uint64_t> counter_;
};

const bool kRegistered = RegisterTask<LaunchTask, launch::Launches>("launch");

}  // namespace
}  // namespace boardbench::cuda
