#include "reports/analysis/measure/work.h"

#include <cmath>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "common/base/param_text.h"
#include "reports/analysis/measure/measurement.h"
#include "workloads/catalog/catalog.h"

namespace boardbench::measure {
namespace {

// In shapes such as "224x224x3, 10".
double ElementsOf(const std::string& shapes) {
  double sum = 0;
  for (const absl::string_view shape : absl::StrSplit(shapes, ", ")) {
    double product = 1;
    for (const absl::string_view side : absl::StrSplit(shape, 'x')) {
      double length = 0;
      if (!absl::SimpleAtod(side, &length)) return 0;
      product *= length;
    }
    sum += product;
  }
  return sum;
}

}  // namespace

std::map<std::string, std::string> WorkParams(const v1::Case& spec) {
  std::map<std::string, std::string> params;
  for (const auto& [name, value] : spec.params().fields()) {
    if (name != "dtype" && !catalog::IsVariantParam(name))
      params[name] = ParamText(value);
  }
  return params;
}

std::string NativeTaskName(const v1::Case& spec) {
  return absl::StrCat(spec.workload(), " ", WorkText(spec));
}

std::string WorkText(const v1::Case& spec, bool no_classes) {
  if (!spec.has_task())
    return absl::StrJoin(WorkParams(spec), " ", absl::PairFormatter("="));
  const v1::Task& task = spec.task();
  if (IsLanguageModel(spec)) return task.input_shape();
  std::string text = absl::StrCat(task.input_shape(), ", batch ", task.batch());
  if (task.classes() > 0)
    absl::StrAppend(&text, ", ", GroupedNumber(task.classes()),
                    no_classes ? " outputs" : " classes");
  return text;
}

double InputAmount(const v1::Case& spec) {
  if (spec.has_task())
    return ElementsOf(spec.task().input_shape()) * spec.task().batch();
  return spec.work().flops() > 0 ? spec.work().flops() : spec.work().bytes();
}

std::string LabelOf(const v1::Case& spec) {
  if (!spec.label().empty()) return spec.label();
  return spec.name().empty() ? "unnamed case" : spec.name();
}

std::string ParamOf(const v1::Case& spec, const std::string& name) {
  const auto found = spec.params().fields().find(name);
  return found == spec.params().fields().end() ? "" : ParamText(found->second);
}

std::string PrecisionOf(const v1::Case& spec) {
  if (spec.has_task()) return spec.task().precision();
  // A stored case may be older than its workload's `dtype`.
  if (catalog::RoleOf(spec) == catalog::WorkloadRole::kArithmeticProbe &&
      !spec.params().fields().contains("dtype"))
    return "fp32";
  return ParamOf(spec, "dtype");
}

bool IsFp32Peak(const v1::Case& spec) {
  return catalog::RoleOf(spec) == catalog::WorkloadRole::kArithmeticProbe &&
         PrecisionOf(spec) == "fp32";
}

std::string GroupedNumber(double value) {
  if (value != std::floor(value) || value < 0 || value >= 1e15) {
    return absl::StrFormat("%g", value);
  }
  std::string digits = absl::StrFormat("%.0f", value);
  for (size_t end = digits.size(); end > 3; end -= 3) {
    digits.insert(end - 3, ",");
  }
  return digits;
}

}  // namespace boardbench::measure
