#include "coordinator/suite/concealer.h"

#include <filesystem>
#include <system_error>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "common/pki/sha256.h"

namespace boardbench::suite {
namespace {

constexpr size_t kShortestTelltale = 8;

}  // namespace

Concealer::Concealer(os::Path directory, const Secrets& known)
    : directory_(std::move(directory)), secrets_(known) {
  for (const auto& [name, value] : known)
    marks_by_value_.try_emplace(value, SecretMark(name));
}

std::string Concealer::InText(std::string_view text) {
  return Replace(text, command::FindSecrets(text));
}

std::string Concealer::InVariable(const std::string& name,
                                  std::string_view value) {
  return Replace(value, command::FindSecrets(name, value));
}

std::string Concealer::InParam(const std::string& name,
                               std::string_view value) {
  const auto used_as = secret_params_.find(name);
  if (used_as == secret_params_.end() ||
      !command::CanBeSecret(used_as->second, value)) {
    return InVariable(name, value);
  }
  return Replace(value, {{0, value.size(), used_as->second}});
}

std::vector<std::string> Concealer::InArguments(
    const std::vector<std::string>& words) {
  const std::string joined = absl::StrJoin(words, std::string(1, '\0'));
  std::vector<std::string> concealed = absl::StrSplit(InText(joined), '\0');
  // An argument with a NUL is refused later.
  return concealed.size() == words.size() ? concealed : words;
}

std::string Concealer::WhereverKnown(const std::string& text) const {
  std::map<std::string, std::string> changes;
  for (const auto& [value, mark] : marks_by_value_) {
    if (value.size() >= kShortestTelltale && absl::StrContains(text, value))
      changes[value] = mark;
  }
  if (changes.empty() || NamesFile(text.substr(text.find('=') + 1)))
    return text;
  // What is in braces already stays whole.
  for (const auto& [value, mark] : marks_by_value_) changes[mark] = mark;
  for (const std::string& param : params_) {
    const std::string braced = absl::StrCat("{", param, "}");
    changes[braced] = braced;
  }
  return absl::StrReplaceAll(text, changes);
}

std::string Concealer::Replace(std::string_view text,
                               const std::vector<command::FoundSecret>& found) {
  std::string concealed;
  size_t copied = 0;
  for (const command::FoundSecret& secret : found) {
    const std::string value(text.substr(secret.begin, secret.size));
    if (cleared_.contains(secret.name) || RefersToParam(value, secret.name) ||
        NamesFile(value))
      continue;
    concealed.append(text.substr(copied, secret.begin - copied));
    concealed += MarkOf(value, secret.name);
    copied = secret.begin + secret.size;
  }
  return concealed.append(text.substr(copied));
}

bool Concealer::RefersToParam(const std::string& value,
                              const std::string& name) {
  bool refers = false;
  for (const std::string& param : params_) {
    if (!absl::StrContains(value, absl::StrCat("{", param, "}"))) continue;
    secret_params_.try_emplace(param, name);
    refers = true;
  }
  return refers;
}

bool Concealer::NamesFile(const std::string& value) const {
  std::error_code ignored;
  return std::filesystem::is_regular_file(directory_ / value, ignored) ||
         (absl::StrContains(value, '/') && os::Exists(directory_ / value));
}

const std::string& Concealer::MarkOf(const std::string& value,
                                     const std::string& name) {
  const auto [entry, is_new] = marks_by_value_.try_emplace(value);
  if (!is_new) return entry->second;
  std::string own =
      swept_.contains(name)
          ? absl::StrCat(name, "_", pki::Sha256Of(value).substr(0, 2))
          : name;
  while (!secrets_.try_emplace(own, value).second)
    own = absl::StrCat(name, "_", ++last_numbers_[name] + 1);
  return entry->second = SecretMark(own);
}

}  // namespace boardbench::suite
