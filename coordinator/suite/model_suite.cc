#include "coordinator/suite/model_suite.h"

#include <algorithm>
#include <filesystem>
#include <optional>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "common/base/status_macros.h"
#include "common/base/text.h"
#include "coordinator/inputs/gguf/header.h"
#include "coordinator/inputs/gguf/parts.h"
#include "coordinator/suite/flag_case.h"
#include "workloads/catalog/catalog.h"
#include "workloads/inference/outline.h"

namespace boardbench::suite {
namespace {

constexpr size_t kLongestModelName = 180;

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

// "depth=0,512" is a sweep, as in llama-bench.
std::vector<std::string> WithCommasAsLists(std::vector<std::string> keys) {
  const catalog::WorkloadSpec& workload =
      catalog::WorkloadWith(catalog::WorkloadRole::kLanguageModel);
  for (std::string& entry : keys) {
    const std::pair<std::string, std::string> sides =
        absl::StrSplit(entry, absl::MaxSplits('=', 1));
    const catalog::ParamSpec* param = workload.FindParam(sides.first);
    if ((sides.first != "backend" && (param == nullptr || !param->range)) ||
        !absl::StrContains(sides.second, ',') ||
        sides.second.find_first_of("[{'\"") != std::string::npos)
      continue;
    std::vector<std::string> items = absl::StrSplit(sides.second, ',');
    for (std::string& item : items) {
      absl::StripAsciiWhitespace(&item);
      if (item.empty() || !absl::ascii_isdigit(item[0]))
        item = config::TomlFile::Quote(item);
    }
    entry = absl::StrCat(sides.first, "=[", absl::StrJoin(items, ","), "]");
  }
  return keys;
}

// `file` is where the model is from `directory`.
absl::StatusOr<Suite> MakeLanguageCase(const std::string& path,
                                       const os::Path& directory,
                                       const os::Path& file,
                                       const std::vector<std::string>& keys) {
  FlagCase made(
      catalog::WorkloadWith(catalog::WorkloadRole::kLanguageModel).name, path);
  made.Add("model", ValidUtf8(file.string()), path);
  RETURN_IF_ERROR(made.Set(WithCommasAsLists(keys)));
  const auto part = gguf::PartName::Of(file.filename());
  const std::string name =
      part && !part->stem.empty() ? part->stem : file.stem().string();
  made.Add("name", ValidUtf8(name.substr(0, kLongestModelName)), path);
  return made.Finish(path, directory);
}

}  // namespace

bool IsLanguageModel(const std::string& path) {
  return absl::EndsWithIgnoreCase(path, ".gguf") || gguf::StartsAsGguf(path);
}

absl::StatusOr<Suite> MakeLanguageSuite(std::vector<std::string> paths,
                                        const std::vector<std::string>& keys) {
  std::erase_if(paths, [all = paths](const std::string& path) {
    const std::optional<gguf::PartName> part = gguf::PartName::Of(path);
    return part && part->number > 1 &&
           std::ranges::count(all, part->Sibling(1)) > 0;
  });
  // The models' folder stays out of the cases' ids, if they have one.
  const os::Path folder = os::Path(paths.front()).parent_path();
  const bool are_together = std::ranges::all_of(
      paths,
      [&](const os::Path& path) { return path.parent_path() == folder; });
  std::optional<Suite> suite;
  for (const std::string& path : paths) {
    ASSIGN_OR_RETURN(
        Suite one,
        are_together
            ? MakeLanguageCase(path, folder, os::Path(path).filename(), keys)
            : MakeLanguageCase(path, "", path, keys));
    if (!suite) {
      suite = std::move(one);
      continue;
    }
    suite->text += "\n" + one.text;
    // The probe stays last.
    suite->tables.insert(suite->tables.end() - 1, one.tables.front());
  }
  suite->name = absl::StrJoin(paths, " ");
  return *std::move(suite);
}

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
  const os::Path model(path);
  const catalog::WorkloadSpec& workload =
      catalog::WorkloadWith(catalog::WorkloadRole::kModel);
  FlagCase made(workload.name, path);
  // The model's folder stays out of the case's id.
  made.Add("model", ValidUtf8(model.filename().string()), path);
  RETURN_IF_ERROR(made.Set(keys));
  made.Add("name",
           ValidUtf8(model.stem().string().substr(0, kLongestModelName)), path);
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
