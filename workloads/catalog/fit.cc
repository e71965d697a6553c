#include "workloads/catalog/fit.h"

#include <set>

#include "absl/strings/str_cat.h"
#include "common/base/text.h"
#include "workloads/catalog/params.h"

namespace boardbench::catalog {
namespace {

constexpr char kGpuLayers[] = "gpu_layers";

struct ModelBytes {
  double weights = 0;
  double cache = 0;
  // The server, its vocabulary and its buffers for computing.
  double server = 0;
};

// Cases that run together map one file only once.
ModelBytes BytesWithLoads(const v1::Case& job_case) {
  constexpr double kServerBytes = 192 << 20;
  constexpr double kBuffersByWeight = 1.0 / 32;
  ModelBytes bytes;
  std::set<std::string> files;
  const auto add = [&](const v1::Task& task) {
    if (!task.has_language()) return;
    const auto weights = static_cast<double>(task.language().weight_bytes());
    if (files.insert(task.model_sha256()).second) bytes.weights += weights;
    bytes.cache += static_cast<double>(task.language().cache_bytes());
    bytes.server += kServerBytes + kBuffersByWeight * weights;
  };
  add(job_case.task());
  for (const v1::Case& load : job_case.loads()) add(load.task());
  return bytes;
}

}  // namespace

bool MayUseGpu(const v1::Case& job_case) {
  const Params params(job_case.params());
  return job_case.task().has_language() &&
         (!params.Text(kGpuLayers).empty() || params.Integer(kGpuLayers) > 0);
}

std::optional<std::string> WhyModelDoesNotFit(const v1::Case& job_case,
                                              const Memory& memory) {
  if (!job_case.task().has_language()) return std::nullopt;
  const ModelBytes bytes = BytesWithLoads(job_case);
  const double needed = bytes.weights + bytes.cache + bytes.server;
  const double gpu = MayUseGpu(job_case) ? memory.gpu_bytes : 0;
  const bool gpu_alone =
      gpu > 0 && Params(job_case.params()).Text(kGpuLayers) == "all";
  if (needed <= gpu + (gpu_alone ? 0 : memory.bytes)) return std::nullopt;
  const char* state = memory.is_free ? " free" : "";
  const std::string room =
      gpu_alone
          ? absl::StrCat("GPU has ", FormatBytes(gpu), state)
          : absl::StrCat("device has ", FormatBytes(memory.bytes), state,
                         gpu > 0
                             ? ", with " + FormatBytes(gpu) + " more on its GPU"
                             : "");
  return absl::StrCat(
      job_case.loads().empty() ? "the model needs "
                               : "the model and its loads need ",
      FormatBytes(needed), " of memory (", FormatBytes(bytes.weights),
      " of weights, ", FormatBytes(bytes.cache), " of cache and ",
      FormatBytes(bytes.server), " to work in) and the ", room,
      "; choose a smaller model or quantisation",
      needed - bytes.cache < gpu + memory.bytes ? ", or fewer tokens" : "",
      gpu_alone        ? ", or gpu_layers = \"auto\""
      : memory.is_free ? ", or free some memory"
                       : "");
}

}  // namespace boardbench::catalog
