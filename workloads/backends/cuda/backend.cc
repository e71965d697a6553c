#include "workloads/backends/cuda/backend.h"

#include <optional>
#include <utility>

#include "common/base/status_macros.h"
#include "common/os/resources.h"
#include "workloads/backends/cuda/task.h"
#include "workloads/catalog/catalog.h"

namespace boardbench::cuda {
namespace {

// Allowances of host memory: for the driver, its compiler and a context, and
// for the output check and the rest of the system.
constexpr double kContextBytes = 256 << 20;
constexpr double kReserveBytes = 32 << 20;

// Two events cost microseconds, which a batch this long does not notice.
constexpr Seconds kLongBatch{0.02};

class CudaBackend final : public backends::Backend {
 public:
  CudaBackend(std::string workload, os::Path root, const Clock& clock)
      : workload_(std::move(workload)), root_(std::move(root)), clock_(clock) {}

  absl::Status Init(const catalog::Params& params) override {
    ASSIGN_OR_RETURN(const catalog::WorkloadSpec* spec,
                     catalog::FindWorkload(workload_));
    for (const catalog::ParamSpec& param : spec->params) {
      words_[param.name] = params.Text(param.name);
    }
    ASSIGN_OR_RETURN(Device device, FindDevice(params.Integer("gpu"), root_));
    MemoryBudget budget({.host = FreeOnHost()});
    budget.TakeFromHost(kContextBytes + spec->memory_bytes(params, 1));
    RETURN_IF_ERROR(budget.status());
    return gpu_.emplace(std::move(device), clock_).status();
  }

  absl::Status Prepare(const std::string& workload,
                       const problem::Problem& problem,
                       backends::Phases& phases) override {
    gpu_->LimitMemory(FreeOnHost());
    task_ = TaskFactories().at(workload)(*gpu_, problem, words_);
    RETURN_IF_ERROR(Phase(phases, "init", [&] { task_->LoadLibraries(); }));
    if (!task_->ptx().empty()) {
      RETURN_IF_ERROR(
          Phase(phases, "compile", [&] { gpu_->Compile(task_->ptx()); }));
    }
    RETURN_IF_ERROR(Phase(phases, "setup", [&] { task_->Allocate(); }));
    RETURN_IF_ERROR(Phase(phases, "upload", [&] { task_->Upload(); }));
    counters_["upload_bytes"] = gpu_->TakeActivity().bytes_copied;
    return absl::OkStatus();
  }

  absl::Status Run(uint64_t count) override {
    const Instant start = clock_.Now();
    RunBatch(count, /*with_stopwatch=*/last_batch_.time >= kLongBatch);
    last_batch_.time = clock_.Now() - start;
    return gpu_->status();
  }

  absl::Status SpoilOutput() override {
    task_->SpoilOutput();
    gpu_->Synchronize();
    return gpu_->status();
  }

  absl::StatusOr<backends::BackendResult> Finish(
      backends::Phases& phases) override {
    if (!last_batch_.has_stopwatch) {
      RunBatch(last_batch_.count, /*with_stopwatch=*/true);
    }
    counters_["gpu_s"] = gpu_->ReadStopwatch().count() / last_batch_.count;
    ProfileOneOperation();
    RETURN_IF_ERROR(gpu_->status());
    RETURN_IF_ERROR(Phase(phases, "download", [&] { task_->Download(); }));
    counters_["download_bytes"] = gpu_->TakeActivity().bytes_copied;
    // Its upload sets the counter that its check reads.
    if (catalog::RoleOf(workload_) != catalog::WorkloadRole::kLaunchProbe) {
      counters_["warm_upload_s"] = TimeOf([&] { task_->Upload(); }).count();
      counters_["warm_download_s"] = TimeOf([&] { task_->Download(); }).count();
      RETURN_IF_ERROR(gpu_->status());
    }

    const Device& device = gpu_->device();
    Words details = task_->details();
    details.insert({{"gpu", device.name},
                    {"compute_capability", device.capability()},
                    {"driver_version", device.cuda_version()}});
    return backends::BackendResult{
        .output = task_->Output(), .details = details, .counters = counters_};
  }

 private:
  std::optional<double> FreeOnHost() const {
    const std::optional<uint64_t> available = os::AvailableMemoryBytes(root_);
    if (!available) return std::nullopt;
    return std::max(0.0, static_cast<double>(*available) - kReserveBytes);
  }

  // A phase ends when the GPU has finished its part.
  template <typename Work>
  absl::Status Phase(backends::Phases& phases, const std::string& name,
                     const Work& work) {
    return phases.Time(name, [&] {
      work();
      gpu_->Synchronize();
      return gpu_->status();
    });
  }

  template <typename Work>
  Seconds TimeOf(const Work& work) {
    const Instant start = clock_.Now();
    work();
    gpu_->Synchronize();
    return clock_.Now() - start;
  }

  void RunBatch(uint64_t count, bool with_stopwatch) {
    if (with_stopwatch) gpu_->StartStopwatch();
    for (uint64_t done = 0; done < count && gpu_->ok(); ++done) task_->Run();
    if (with_stopwatch) gpu_->StopStopwatch();
    gpu_->Synchronize();
    last_batch_ = {.count = count, .has_stopwatch = with_stopwatch};
  }

  void ProfileOneOperation() {
    gpu_->TakeActivity();
    gpu_->SetProfiling(true);
    const Seconds wall = TimeOf([&] { task_->Run(); });
    gpu_->SetProfiling(false);
    const Activity activity = gpu_->TakeActivity();
    counters_.insert({{"launches", activity.launches},
                      {"syncs", activity.syncs},
                      {"copies", activity.copies},
                      {"bytes_copied", activity.bytes_copied},
                      {"profiled_s", wall.count()},
                      {"launch_s", activity.launching.count()},
                      {"copy_s", activity.copying.count()},
                      {"sync_s", activity.syncing.count()}});
  }

  const std::string workload_;
  const os::Path root_;
  const Clock& clock_;
  Words words_;
  std::optional<Gpu> gpu_;
  std::unique_ptr<Task> task_;
  struct {
    uint64_t count = 0;
    bool has_stopwatch = false;
    Seconds time{};
  } last_batch_;
  std::map<std::string, double> counters_;
};

}  // namespace

std::unique_ptr<backends::Backend> MakeCudaBackend(const std::string& workload,
                                                   const os::Path& root,
                                                   const Clock& clock) {
  return std::make_unique<CudaBackend>(workload, root, clock);
}

}  // namespace boardbench::cuda
