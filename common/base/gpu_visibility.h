// Whether a user's command is let see the GPU.
#ifndef BOARDBENCH_COMMON_BASE_GPU_VISIBILITY_H_
#define BOARDBENCH_COMMON_BASE_GPU_VISIBILITY_H_

#include <optional>

#include "proto/job.pb.h"

namespace boardbench {

inline constexpr char kGpuVariable[] = "CUDA_VISIBLE_DEVICES";

enum class GpuVisibility { kHidden, kVisible };

// For a value of that variable in `env`, where false unsets it.
inline GpuVisibility GpuVisibilityOf(const google::protobuf::Value& value) {
  const bool hidden =
      value.number_value() < 0 || value.string_value() == "-1" ||
      (value.has_string_value() && value.string_value().empty());
  return hidden ? GpuVisibility::kHidden : GpuVisibility::kVisible;
}

// Null unless the case's `env` has the variable.
inline const google::protobuf::Value* GpuVariableOf(const v1::Case& job_case) {
  const auto env = job_case.params().fields().find("env");
  if (env == job_case.params().fields().end()) return nullptr;
  const auto& variables = env->second.struct_value().fields();
  const auto found = variables.find(kGpuVariable);
  return found == variables.end() ? nullptr : &found->second;
}

inline std::optional<GpuVisibility> GpuVisibilityOf(const v1::Case& job_case) {
  const google::protobuf::Value* value = GpuVariableOf(job_case);
  if (value == nullptr) return std::nullopt;
  return GpuVisibilityOf(*value);
}

}  // namespace boardbench

#endif  // BOARDBENCH_COMMON_BASE_GPU_VISIBILITY_H_
