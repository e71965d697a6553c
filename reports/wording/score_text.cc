#include "reports/wording/score_text.h"

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/strip.h"

namespace boardbench::wording {

std::string ShareText(double share) {
  return absl::StrFormat("%.4g%%", 100 * share);
}

std::string ScoresText(const std::vector<model::ModelScore>& scores) {
  if (scores.empty()) return "";
  const model::ModelScore& first = scores.front();
  std::string text = absl::StrCat(first.title, " ", ShareText(first.value));
  for (size_t i = 1; i < scores.size(); ++i) {
    absl::StrAppend(&text, " (", ShareText(scores[i].value), " ",
                    absl::StripPrefix(scores[i].title, first.title + " "), ")");
  }
  return text;
}

std::string AccuracyText(const std::vector<model::ModelScore>& scores) {
  return std::string(absl::StripPrefix(ScoresText(scores), "accuracy "));
}

}  // namespace boardbench::wording
