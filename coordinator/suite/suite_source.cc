#include "coordinator/suite/suite_source.h"

#include <map>
#include <string_view>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "common/base/text.h"
#include "coordinator/config/toml_file.h"

namespace boardbench::embedded {
extern const std::string_view kQuickSuite;
extern const std::string_view kFullSuite;
extern const std::string_view kSelftestSuite;
extern const std::string_view kVisionSuite;
extern const std::string_view kWhySlowSuite;
}  // namespace boardbench::embedded

namespace boardbench::suite {
namespace {

std::map<std::string, std::string_view> BuiltInTexts() {
  return {{kSelftestSuite, embedded::kSelftestSuite},
          {kDefaultSuite, embedded::kQuickSuite},
          {"full", embedded::kFullSuite},
          {kVisionSuite, embedded::kVisionSuite},
          {"why-is-my-gpu-slow", embedded::kWhySlowSuite}};
}

}  // namespace

std::vector<std::string> BuiltInSuites() {
  std::vector<std::string> names;
  for (const auto& [name, text] : BuiltInTexts()) names.push_back(name);
  return names;
}

absl::StatusOr<Suite> LoadSuite(const std::string& name_or_path) {
  if (const auto texts = BuiltInTexts(); texts.contains(name_or_path))
    return ParseSuite(texts.at(name_or_path), name_or_path, ".");
  std::vector<std::string> names = BuiltInSuites();
  const absl::StatusOr<std::string> bytes =
      os::ReadFile(name_or_path, config::kMaxTomlBytes);
  if (bytes.ok()) {
    const os::Path path(name_or_path);
    absl::StatusOr<Suite> suite =
        ParseSuite(*bytes, name_or_path, path.parent_path());
    if (suite.ok() || !path.has_extension() || path.extension() == ".toml")
      return suite;
    return absl::InvalidArgumentError(
        absl::StrCat(suite.status().message(),
                     "\nIf it is a model for a runtime from outside, add --set "
                     "backend=NAME."));
  }
  std::string advice =
      "name a suite file, or a built-in suite: " + absl::StrJoin(names, ", ");
  if (os::Exists(name_or_path + ".toml"))
    names.push_back(name_or_path + ".toml");
  if (NearestName(name_or_path, names))
    advice = SuggestName(name_or_path, names);
  return absl::InvalidArgumentError(
      absl::StrCat(bytes.status().message(), "; ", advice));
}

}  // namespace boardbench::suite
