#include "workloads/native/matmul/cuda.h"

#include <optional>
#include <vector>

#include "workloads/backends/backend.h"
#include "workloads/backends/cuda/array_pair_task.h"
#include "workloads/backends/cuda/cublas.h"
#include "workloads/native/matmul/problem.h"

namespace boardbench::embedded {
extern const std::string_view matmul_ptx;
}

namespace boardbench::matmul {
namespace {

class SingleTask final : public cuda::ArrayPairTask {
 public:
  SingleTask(cuda::Gpu& gpu, const Matmul& problem)
      : ArrayPairTask(gpu, problem, embedded::matmul_ptx, "tiled"),
        n_(problem.n) {}

  void LoadLibraries() override {
    absl::StatusOr<cuda::Cublas> cublas =
        cuda::Cublas::Open(gpu_, /*for_halves=*/false);
    if (cublas.ok()) {
      cublas_ = *std::move(cublas);
      details_["kernel"] = cublas_->name();
      ptx_ = {};
    } else if (absl::IsNotFound(cublas.status())) {
      details_["fallback"] = std::string(cublas.status().message());
    } else {
      gpu_.Fail(cublas.status());
    }
  }

  void Run() override {
    // Large tiles do more with each load, if there are enough to go round.
    const uint64_t enough = 4 * gpu_.device().multiprocessors;
    if (cublas_) {
      cublas_->Multiply(arrays_.a, arrays_.b, arrays_.out, n_);
    } else if (cuda::LargeTile::Count(n_, n_) >= enough) {
      LaunchTiles<cuda::LargeTiles>();
    } else {
      LaunchTiles<cuda::SmallTiles>();
    }
  }

 private:
  template <typename Kernel>
  void LaunchTiles() {
    using Shape = typename Kernel::Shape;
    const auto launch = [&](unsigned first, uint64_t count) {
      gpu_.Launch({.blocks = count, .shared_floats = Shape::kSharedFloats},
                  Kernel{{.matrices = arrays_, .n = n_, .first = first}});
    };
    gpu_.InShortRuns(Shape::Count(n_, n_),
                     double{Shape::kRows} * Shape::kColumns * n_, launch);
  }

  const unsigned n_;
  std::optional<cuda::Cublas> cublas_;
};

// The inputs are rounded during setup, and halves travel both ways.
class HalfTask final : public cuda::Task {
 public:
  HalfTask(cuda::Gpu& gpu, const Matmul& problem)
      : Task(gpu, problem, /*ptx=*/{}, "cublas"), problem_(problem) {}

  void LoadLibraries() override {
    absl::StatusOr<cuda::Cublas> cublas =
        cuda::Cublas::Open(gpu_, /*for_halves=*/true);
    if (absl::IsNotFound(cublas.status())) {
      gpu_.Fail(backends::Unsupported("dtype = \"fp16\" needs cuBLAS, but " +
                                      std::string(cublas.status().message()) +
                                      "; install it, or use dtype = \"fp32\""));
    } else if (!cublas.ok()) {
      gpu_.Fail(cublas.status());
    } else if (!HasHalfArithmetic()) {
      gpu_.Fail(backends::Unsupported(
          "dtype = \"fp16\" needs compute capability 5.3, and this GPU has " +
          gpu_.device().capability() + "; use dtype = \"fp32\""));
    } else {
      cublas_ = *std::move(cublas);
      details_["kernel"] = cublas_->name();
    }
  }

  void Allocate() override {
    for (cuda::DevicePointer<cuda::Half>* matrix : {&a_, &b_, &product_}) {
      *matrix = gpu_.Allocate<cuda::Half>(output_size_);
    }
    output_ = gpu_.AllocateOnHost(output_size_);
    if (!gpu_.ClaimHostMemory(2 * output_size_ * sizeof(cuda::Half))) return;
    halves_.resize(2 * output_size_);
    const auto middle = std::transform(problem_.a.begin(), problem_.a.end(),
                                       halves_.begin(), cuda::ToHalf);
    std::transform(problem_.b.begin(), problem_.b.end(), middle, cuda::ToHalf);
  }

  void Upload() override {
    gpu_.Upload(a_, halves_.data(), output_size_);
    gpu_.Upload(b_, halves_.data() + output_size_, output_size_);
  }

  void Run() override { cublas_->Multiply(a_, b_, product_, problem_.n); }

  void SpoilOutput() override { gpu_.Spoil(product_, output_size_); }

  void Download() override {
    gpu_.Download(halves_.data(), product_, output_size_);
  }

  std::span<const float> Output() override {
    std::transform(halves_.data(), halves_.data() + output_size_,
                   output_.begin(), cuda::FromHalf);
    return output_;
  }

 private:
  bool HasHalfArithmetic() const {
    const cuda::Device& device = gpu_.device();
    return device.capability_major > 5 || device.capability_minor >= 3;
  }

  const Matmul& problem_;
  std::optional<cuda::Cublas> cublas_;
  std::vector<cuda::Half> halves_;
  cuda::DevicePointer<cuda::Half> a_;
  cuda::DevicePointer<cuda::Half> b_;
  cuda::DevicePointer<cuda::Half> product_;
};

std::unique_ptr<cuda::Task> MakeTask(cuda::Gpu& gpu,
                                     const problem::Problem& problem,
                                     const cuda::Words& /*words*/) {
  const auto& product = dynamic_cast<const Matmul&>(problem);
  if (product.in_halves) return std::make_unique<HalfTask>(gpu, product);
  return std::make_unique<SingleTask>(gpu, product);
}

const bool kCudaRegistered =
    cuda::TaskFactories().emplace("matmul", MakeTask).second;

}  // namespace
}  // namespace boardbench::matmul
