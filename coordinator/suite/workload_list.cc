#include "coordinator/suite/workload_list.h"

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "common/base/param_text.h"
#include "common/base/status_macros.h"
#include "common/json/json.h"
#include "workloads/catalog/catalog.h"

namespace boardbench {
namespace {

Json AsJson(const WorkloadSpec& workload) {
  Json params = Json::array();
  for (const ParamSpec& param : workload.params) {
    if (param.internal) continue;
    Json json = {{"name", param.name}, {"help", param.help}};
    if (param.default_value) json["default"] = ParamJson(*param.default_value);
    if (param.range) {
      json["min"] = ParamJson(NumberValue(param.range->min));
      json["max"] = ParamJson(NumberValue(param.range->max));
    }
    if (!param.words.empty()) json["words"] = param.words;
    json["backends"] =
        param.backends.empty() ? workload.backends : param.backends;
    params.push_back(std::move(json));
  }
  return {{"name", workload.name},
          {"summary", workload.summary},
          {"version", workload.version},
          {"backends", workload.backends},
          {"params", params}};
}

std::string AsText(const WorkloadSpec& workload) {
  std::string text =
      absl::StrCat(workload.name, ": ", workload.summary,
                   "\n  back ends: ", absl::StrJoin(workload.backends, ", "),
                   "\n  metrics: ", workload.metrics, "\n");
  for (const ParamSpec& param : workload.params) {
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
  if (!name.empty()) RETURN_IF_ERROR(FindWorkload(name).status());
  Json objects = Json::array();
  std::vector<std::string> paragraphs;
  for (const WorkloadSpec& workload : AllWorkloads()) {
    if (!name.empty() && workload.name != name) continue;
    objects.push_back(AsJson(workload));
    paragraphs.push_back(AsText(workload));
  }
  return json ? JsonText({{"workloads", objects}})
              : absl::StrJoin(paragraphs, "\n");
}

}  // namespace boardbench
