#include "common/base/selector.h"

#include <fnmatch.h>

#include "absl/algorithm/container.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"

namespace boardbench {
namespace {

bool TermSelects(absl::string_view term, const std::string& name,
                 const std::vector<std::string>& tags) {
  if (term == "all") return true;
  const bool tags_only = absl::ConsumePrefix(&term, "tag:");
  const std::string pattern(term);
  const auto fits = [&](const std::string& text) {
    return text == pattern || fnmatch(pattern.c_str(), text.c_str(), 0) == 0;
  };
  return (!tags_only && fits(name)) || absl::c_any_of(tags, fits);
}

}  // namespace

std::vector<std::string> SelectorTerms(const std::string& selector) {
  std::vector<std::string> terms =
      absl::StrSplit(selector, ',', absl::SkipWhitespace());
  for (std::string& term : terms) absl::StripAsciiWhitespace(&term);
  return terms;
}

bool Selects(const std::string& selector, const std::string& name,
             const std::vector<std::string>& tags) {
  return selector.empty() ||
         absl::c_any_of(SelectorTerms(selector), [&](const std::string& term) {
           return TermSelects(term, name, tags);
         });
}

}  // namespace boardbench
