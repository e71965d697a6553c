#include "workloads/probes/transfer/cuda.h"

#include "workloads/backends/backend.h"
#include "workloads/backends/cuda/task.h"
#include "workloads/probes/transfer/problem.h"

namespace boardbench::embedded {
extern const std::string_view transfer_ptx;
}

namespace boardbench::transfer {
namespace {

// The bytes make a round trip, of which one leg is the operation.
class TransferTask final : public cuda::Task {
 public:
  TransferTask(cuda::Gpu& gpu, const Transfer& problem,
               const cuda::Words& words)
      : Task(gpu, problem, /*ptx=*/{}, "driver copy"),
        problem_(problem),
        uploads_(words.at("direction") == "upload"),
        pageable_(words.at("memory") == "pageable"),
        mapped_(words.at("memory") == "mapped") {
    if (!mapped_) return;
    ptx_ = embedded::transfer_ptx;
    details_["kernel"] = "vector loads";
    if (gpu.device().can_map_host_memory == 0) {
      gpu.Fail(backends::Unsupported(
          "this GPU cannot map the host's memory; use memory = \"pinned\""));
    }
  }

  void Allocate() override {
    AllocateOutput();
    if (pageable_) return;
    pinned_ = gpu_.AllocatePinned(output_size_, mapped_);
    if (uploads_ && gpu_.ok()) {
      std::copy_n(problem_.source.data(), output_size_, pinned_.host.data());
    }
  }

  void Upload() override {
    if (uploads_) return;
    gpu_.UploadBytes(device_output_.address, problem_.source.data(),
                     problem_.bytes);
  }

  void Run() override {
    const size_t bytes = problem_.bytes;
    if (mapped_) {
      cuda::CopyBytes copy{pinned_.device, device_output_, bytes};
      if (!uploads_) std::swap(copy.from, copy.to);
      gpu_.Launch(
          gpu_.GridFor(cuda::DivideUp(bytes, cuda::CopyBytes::kPerLoad)), copy);
    } else if (uploads_) {
      gpu_.UploadBytes(device_output_.address,
                       pageable_ ? problem_.source.data() : pinned_.host.data(),
                       bytes);
    } else {
      gpu_.DownloadBytes(Destination().data(), device_output_.address, bytes);
    }
    gpu_.Synchronize();
  }

  void SpoilOutput() override {
    if (uploads_) return Task::SpoilOutput();
    std::fill(Destination().begin(), Destination().end(), NAN);
  }

  void Download() override {
    if (!uploads_) return;
    gpu_.DownloadBytes(output_.data(), device_output_.address, problem_.bytes);
  }

  std::span<const float> Output() override { return Destination(); }

 private:
  std::span<float> Destination() {
    return uploads_ || pageable_ ? output_ : pinned_.host;
  }

  const Transfer& problem_;
  const bool uploads_;
  const bool pageable_;
  const bool mapped_;
  cuda::PinnedFloats pinned_;
};

const bool kCudaRegistered =
    cuda::RegisterTask<TransferTask, Transfer>("transfer");

}  // namespace
}  // namespace boardbench::transfer
