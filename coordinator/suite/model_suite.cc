#include "coordinator/suite/model_suite.h"

#include <algorithm>
#include <filesystem>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "common/base/status_macros.h"
#include "common/base/text.h"
#include "coordinator/config/toml_file.h"
#include "coordinator/suite/command_suite.h"

namespace boardbench {
namespace {

// Paths on a command line start at the working folder, not at the model's.
void AnchorPaths(Sweep& sweep) {
  const std::string& key = sweep.param->name;
  if (key != "input" && key != "labels" && key != "reference" &&
      key != "calibration")
    return;
  const auto anchor = [](std::vector<ParamValue>& values) {
    for (ParamValue& value : values) {
      if (value.string_value() != "random")
        value = TextValue(std::filesystem::absolute(value.string_value()));
    }
  };
  anchor(sweep.values);
  for (auto& [backend, values] : sweep.by_backend) anchor(values);
}

}  // namespace

bool IsModelName(const std::string& path) {
  return absl::EndsWithIgnoreCase(path, ".tflite") ||
         absl::EndsWithIgnoreCase(path, ".onnx");
}

absl::StatusOr<Suite> MakeModelSuite(const std::string& path,
                                     const std::vector<std::string>& keys) {
  constexpr size_t kLongestName = 180;
  const Path model(path);
  const auto unless_set = [&](const std::string& key,
                              const std::string& value) {
    return SetsKey(keys, key)
               ? ""
               : absl::StrCat(key, " = ", TomlFile::Quote(value), "\n");
  };
  ASSIGN_OR_RETURN(const std::string others, KeyLines(keys));
  // The model's folder stays out of the case's id. TensorRT takes minutes to
  // build an engine on a Nano.
  const std::string text = absl::StrCat(
      "[[case]]\n",
      unless_set("name",
                 ValidUtf8(model.stem().string().substr(0, kLongestName))),
      "workload = \"inference\"\nmodel = ", TomlFile::Quote(model.filename()),
      "\n", unless_set("timeout", "30m"), others);
  ASSIGN_OR_RETURN(Suite suite,
                   ParseSuite(text, "the command line", model.parent_path()));
  suite.name = path;
  CaseTable& table = suite.tables.front();
  table.location = path;
  if (model.has_parent_path()) std::ranges::for_each(table.sweeps, AnchorPaths);
  return suite;
}

}  // namespace boardbench
