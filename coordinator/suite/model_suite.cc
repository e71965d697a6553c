#include "coordinator/suite/model_suite.h"

#include <algorithm>
#include <filesystem>

#include "common/base/status_macros.h"
#include "common/base/text.h"
#include "coordinator/suite/flag_case.h"
#include "workloads/catalog/catalog.h"
#include "workloads/inference/outline.h"

namespace boardbench::suite {
namespace {

// Paths on a command line start at the working folder, not at the model's.
void AnchorPaths(const catalog::ParamSpec& param, toml::node& node) {
  if (node.is_array()) {
    for (toml::node& item : *node.as_array()) AnchorPaths(param, item);
  } else if (node.is_table()) {
    for (auto&& [backend, item] : *node.as_table()) AnchorPaths(param, item);
  } else if (const std::string path = node.value_or(std::string());
             !path.empty() && std::ranges::count(param.words, path) == 0) {
    *node.as_string() = ValidUtf8(std::filesystem::absolute(path).string());
  }
}

}  // namespace

bool IsModel(const std::string& path, const std::vector<std::string>& keys) {
  const std::string ending = inference::EndingOf(path);
  return inference::HasModelEnding(path) ||
         (!ending.empty() && ending != "toml" &&
          std::ranges::any_of(keys, [](const std::string& key) {
            return key.substr(0, key.find_first_of(" =")) == "backend";
          }));
}

absl::StatusOr<Suite> MakeModelSuite(const std::string& path,
                                     const std::vector<std::string>& keys) {
  constexpr size_t kLongestName = 180;
  const os::Path model(path);
  const catalog::WorkloadSpec& workload =
      catalog::WorkloadWith(catalog::WorkloadRole::kModel);
  FlagCase made(workload.name, path);
  // The model's folder stays out of the case's id.
  made.Add("model", ValidUtf8(model.filename().string()), path);
  RETURN_IF_ERROR(made.Set(keys));
  made.Add("name", ValidUtf8(model.stem().string().substr(0, kLongestName)),
           path);
  // TensorRT takes minutes to build an engine on a Nano.
  made.Add("timeout", "30m", path);
  for (const catalog::ParamSpec& param : workload.params) {
    if (param.names != catalog::ParamSpec::Files::kNone && !param.required &&
        model.has_parent_path() && made.Find(param.name) != nullptr)
      AnchorPaths(param, *made.Find(param.name));
  }
  return made.Finish(path, model.parent_path());
}

}  // namespace boardbench::suite
