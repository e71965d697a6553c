#include "workloads/backends/cpu/backend.h"

#include <optional>
#include <system_error>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "common/base/status_macros.h"
#include "common/os/affinity.h"
#include "common/os/resources.h"
#include "workloads/backends/cpu/task.h"

namespace boardbench::cpu {
namespace {

absl::StatusOr<Isa> ChooseIsa(const std::string& wanted) {
  const std::vector<Isa> supported = SupportedIsas();
  if (wanted == "auto") return supported.back();
  std::vector<std::string> names;
  for (const Isa isa : supported) {
    if (IsaName(isa) == wanted) return isa;
    names.emplace_back(IsaName(isa));
  }
  return backends::Unsupported(
      absl::StrCat("isa = \"", wanted, "\", but this CPU has only ",
                   absl::StrJoin(names, ", "), "; use isa = \"auto\""));
}

class CpuBackend final : public backends::Backend {
 public:
  explicit CpuBackend(os::Path root) : root_(std::move(root)) {}

  absl::Status Init(const catalog::Params& params) override {
    ASSIGN_OR_RETURN(const Isa isa, ChooseIsa(params.Text("isa")));
    // Finding the control groups' quota takes a while, and none is below one.
    const int usable = params.Threads() == 1 ? 1 : os::UsableCpus(root_);
    const int threads = params.Threads().value_or(usable);
    if (threads > usable) {
      return backends::Unsupported(
          absl::StrCat("threads = ", threads, ", but the agent may use only ",
                       usable, " here; use threads = \"all\""));
    }
    // Each cluster has caches of its own.
    const Cpus cpus = os::AllowedCpus();
    const Caches caches = ReadCaches(root_, cpus.empty() ? 0 : *cpus.begin());
    try {
      cpu_.emplace(isa, caches, threads);
      cpu_->stands_for_best = params.Text("isa") == "auto";
    } catch (const std::system_error& error) {
      return absl::ResourceExhaustedError(
          absl::StrCat("cannot start ", threads, " threads: ", error.what(),
                       "; use fewer, or raise the agent's limit on processes"));
    }
    return absl::OkStatus();
  }

  absl::Status Prepare(const std::string& workload,
                       const problem::Problem& problem,
                       backends::Phases& phases) override {
    task_ = phases.Time("setup",
                        [&] { return MakeCpuTask(workload, problem, *cpu_); });
    return task_->refusal().empty() ? absl::OkStatus()
                                    : backends::Unsupported(task_->refusal());
  }

  absl::Status Run(uint64_t count) override {
    task_->Repeat(count);
    return absl::OkStatus();
  }

  absl::Status SpoilOutput() override {
    task_->SpoilOutput();
    return absl::OkStatus();
  }

  absl::StatusOr<backends::BackendResult> Finish(
      backends::Phases& /*phases*/) override {
    return backends::BackendResult{.output = task_->output(),
                                   .details = task_->details()};
  }

 private:
  os::Path root_;
  std::optional<Cpu> cpu_;
  std::unique_ptr<CpuTask> task_;
};

}  // namespace

std::unique_ptr<backends::Backend> MakeCpuBackend(const os::Path& root) {
  return std::make_unique<CpuBackend>(root);
}

}  // namespace boardbench::cpu
