#include "reports/wording/command_text.h"

#include <algorithm>
#include <string_view>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"

namespace boardbench {
namespace {

bool IsPlain(char c) {
  return absl::ascii_isalnum(c) ||
         std::string_view("-_./,:=@%+").find(c) != std::string_view::npos;
}

void AppendWord(std::string* out, const std::string& word) {
  if (!word.empty() && std::all_of(word.begin(), word.end(), IsPlain)) {
    *out += word;
  } else {
    absl::StrAppend(out, "'", absl::StrReplaceAll(word, {{"'", R"('\'')"}}),
                    "'");
  }
}

}  // namespace

std::string CommandText(const v1::RunPlan& plan) {
  return absl::StrJoin(plan.command(), " ", AppendWord);
}

}  // namespace boardbench
