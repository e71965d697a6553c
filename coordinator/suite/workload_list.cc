#include "coordinator/suite/workload_list.h"

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "common/base/param_text.h"
#include "common/base/status_macros.h"
#include "common/json/writer.h"
#include "workloads/catalog/catalog.h"

namespace boardbench::suite {
namespace {

void SetParam(const catalog::WorkloadSpec& workload,
              const catalog::ParamSpec& param, json::JsonWriter& json) {
  json.Set("name", param.name)
      .Set("help", param.help)
      .Set("default", param.default_value);
  if (param.range)
    json.Set("min", catalog::NumberValue(param.range->min))
        .Set("max", catalog::NumberValue(param.range->max));
  std::vector<std::string> backends = workload.backends;
  std::erase_if(backends, [&](const std::string& backend) {
    return !param.AppliesTo(backend);
  });
  json.SetAny("words", param.words).Set("backends", backends);
}

void SetWorkload(const catalog::WorkloadSpec& workload,
                 json::JsonWriter& json) {
  json.Set("name", workload.name)
      .Set("summary", workload.summary)
      .Set("version", workload.version)
      .Set("backends", workload.backends);
  json.List("params", [&] {
    for (const catalog::ParamSpec& param : workload.params) {
      if (!param.internal) json.Add([&] { SetParam(workload, param, json); });
    }
  });
}

std::string AsText(const catalog::WorkloadSpec& workload) {
  std::string text =
      absl::StrCat(workload.name, ": ", workload.summary,
                   "\n  back ends: ", absl::StrJoin(workload.backends, ", "),
                   "\n  metrics: ", workload.metrics, "\n");
  for (const catalog::ParamSpec& param : workload.params) {
    if (param.internal) continue;
    const char* need = param.required ? "required" : "optional";
    const bool everywhere =
        param.backends.empty() || param.backends == workload.backends;
    absl::StrAppend(
        &text, "  ", param.name, " (",
        param.default_value ? "default " + ParamLiteral(*param.default_value)
                            : need,
        everywhere ? "" : "; " + absl::StrJoin(param.backends, ", ") + " only",
        "): ", param.DescribeValues(), "\n      ", param.help, "\n");
  }
  return text;
}

}  // namespace

absl::StatusOr<std::string> ListWorkloads(const std::string& name, bool json) {
  if (!name.empty()) RETURN_IF_ERROR(catalog::FindWorkload(name).status());
  std::vector<const catalog::WorkloadSpec*> chosen;
  std::vector<std::string> paragraphs;
  for (const catalog::WorkloadSpec& workload : catalog::AllWorkloads()) {
    if (!name.empty() && workload.name != name) continue;
    chosen.push_back(&workload);
    paragraphs.push_back(AsText(workload));
  }
  const auto set_all = [&](json::JsonWriter& out) {
    out.Each("workloads", chosen, [&](const catalog::WorkloadSpec* workload) {
      SetWorkload(*workload, out);
    });
  };
  return json ? json::JsonText(set_all) : absl::StrJoin(paragraphs, "\n");
}

}  // namespace boardbench::suite
