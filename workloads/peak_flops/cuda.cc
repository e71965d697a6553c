#include "workloads/peak_flops/cuda.h"

#include "workloads/cuda/task.h"
#include "workloads/peak_flops/problem.h"

namespace boardbench::embedded {
extern const std::string_view peak_flops_ptx;
}

namespace boardbench::cuda {
namespace {

using peak_flops::Chains;

class ChainsTask final : public Task {
 public:
  ChainsTask(Gpu& gpu, const Chains& chains, const Words& /*words*/)
      : Task(gpu, chains, embedded::peak_flops_ptx, "multiply-adds"),
        chains_(chains) {}

  void Allocate() override {
    AllocateOutput();
    starts_ = gpu_.Allocate(output_size_);
  }

  void Upload() override {
    gpu_.Upload(starts_, chains_.starts.data(), output_size_);
  }

  void Run() override {
    constexpr uint64_t kPerBlock = AdvanceChains::kPerBlock;
    const auto launch = [&](uint64_t first_block, uint64_t blocks) {
      const uint64_t first = first_block * kPerBlock;
      gpu_.Launch({.blocks = blocks},
                  AdvanceChains{.starts = starts_ + first,
                                .ends = device_output_ + first,
                                .count = output_size_ - first,
                                .steps = static_cast<unsigned>(chains_.steps),
                                .factor = peak_flops::kFactor,
                                .term = peak_flops::kTerm});
    };
    gpu_.InShortRuns(DivideUp(output_size_, kPerBlock),
                     kPerBlock * chains_.steps, launch);
  }

 private:
  const Chains& chains_;
  DeviceFloats starts_;
};

const bool kRegistered = RegisterTask<ChainsTask, Chains>("peak_flops");

}  // namespace
}  // namespace boardbench::cuda
