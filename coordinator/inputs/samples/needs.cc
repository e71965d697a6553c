#include "coordinator/inputs/samples/needs.h"

#include <algorithm>
#include <string_view>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "common/base/text.h"

namespace boardbench::samples {
namespace {

bool IsWordOf(std::string_view text, std::string_view signs) {
  return !text.empty() && std::ranges::all_of(text, [&](char each) {
    return absl::ascii_isalnum(each) || signs.find(each) != signs.npos;
  });
}

}  // namespace

absl::Status Needs::status() const {
  if (reasons.empty()) return absl::OkStatus();
  return absl::InvalidArgumentError(absl::StrCat(
      absl::StrJoin(reasons, "; "), "; choose in the suite or by flags, as in ",
      absl::StrJoin(flags, " ")));
}

std::string SetFlag(const std::string& key, const std::string& value) {
  const std::string word = Printable(absl::StrCat(key, "=", value));
  if (IsWordOf(word, "_-.,:/=+")) return "--set " + word;
  return absl::StrCat("--set '", absl::StrReplaceAll(word, {{"'", R"('\'')"}}),
                      "'");
}

std::string EntryKey(const std::string& table, const std::string& name) {
  if (IsWordOf(name, "_-")) return absl::StrCat(table, ".", name);
  return absl::StrCat(
      table, ".\"", absl::StrReplaceAll(name, {{"\\", "\\\\"}, {"\"", "\\\""}}),
      "\"");
}

std::string Title(const networks::TensorSpec& input) {
  return absl::StrCat("the input \"", Printable(input.PlainName()), "\"");
}

}  // namespace boardbench::samples
