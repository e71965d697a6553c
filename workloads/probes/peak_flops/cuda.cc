#include "workloads/probes/peak_flops/cuda.h"

#include "workloads/backends/backend.h"
#include "workloads/backends/cuda/task.h"
#include "workloads/probes/peak_flops/problem.h"

namespace boardbench::embedded {
extern const std::string_view peak_flops_ptx;
}

namespace boardbench::peak_flops {
namespace {

class ChainsTask final : public cuda::Task {
 public:
  ChainsTask(cuda::Gpu& gpu, const Chains& chains, const cuda::Words& /*words*/)
      : Task(gpu, chains, embedded::peak_flops_ptx, "multiply-adds"),
        chains_(chains) {}

  void LoadLibraries() override {
    if (chains_.dtype == Dtype::kFp32) return;
    gpu_.Fail(backends::Unsupported(
        "a GPU's peak in fp16 and int8 is that of its tensor cores, which the "
        "probe does not use; use dtype = \"fp32\", or backend = \"cpu\""));
  }

  void Allocate() override {
    AllocateOutput();
    starts_ = gpu_.Allocate(output_size_);
  }

  void Upload() override {
    gpu_.Upload(starts_, chains_.starts.data(), output_size_);
  }

  void Run() override {
    constexpr uint64_t kPerBlock = cuda::AdvanceChains::kPerBlock;
    const auto launch = [&](uint64_t first_block, uint64_t blocks) {
      const uint64_t first = first_block * kPerBlock;
      gpu_.Launch(
          {.blocks = blocks},
          cuda::AdvanceChains{.starts = starts_ + first,
                              .ends = device_output_ + first,
                              .count = output_size_ - first,
                              .steps = static_cast<unsigned>(chains_.steps),
                              .rate = kRate});
    };
    gpu_.InShortRuns(cuda::DivideUp(output_size_, kPerBlock),
                     kPerBlock * chains_.steps, launch);
  }

 private:
  const Chains& chains_;
  cuda::DeviceFloats starts_;
};

const bool kCudaRegistered =
    cuda::RegisterTask<ChainsTask, Chains>("peak_flops");

}  // namespace
}  // namespace boardbench::peak_flops
