#include "reports/wording/fairness_text.h"

#include <cmath>
#include <variant>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "common/base/text.h"
#include "reports/analysis/measure/work.h"
#include "reports/wording/wording.h"

namespace boardbench::wording {
namespace {

std::string Told(const model::UnequalValues& values) {
  return absl::StrCat(values.name, ": ",
                      values.ours.empty() ? "none" : values.ours, " against ",
                      values.theirs.empty() ? "none" : values.theirs);
}

std::string Told(model::Mismatch mismatch) {
  switch (mismatch) {
    case model::Mismatch::kUnknownNetwork:
      return "other model files, not known to hold the same network";
    case model::Mismatch::kOtherFiles:
      return "other files of the same network";
    case model::Mismatch::kOtherNetwork:
      return "not the same network";
    case model::Mismatch::kOtherSamples:
      return "other inputs of the same shape";
    case model::Mismatch::kOtherPreparation:
      return "the inputs were prepared differently";
    case model::Mismatch::kConstantWeights:
      return "one is a model with constant weights, and has other input values";
    case model::Mismatch::kOtherInputs:
      break;
  }
  return "other inputs";
}

std::string Told(const model::ModelOfOtherWork& other) {
  return absl::StrCat("other work: ", other.native, " and the model ",
                      other.model, " (", other.model_work, ")");
}

std::string Told(const model::MoreWork& more) {
  return absl::StrCat("the ", more.precision, " side does ",
                      ShortNumber(more.times),
                      " times the work: a larger input changes the work, and "
                      "does not offset precision");
}

std::string Told(const model::SideCaveat& caveat) {
  return absl::StrCat(
      caveat.backend, " on ", caveat.device, ": ",
      caveat.text.value_or("its inputs changed between rounds"));
}

std::string OverlapText(const model::Agreement& agreement) {
  // Down, so that only the same guesses read as 100%.
  return absl::StrFormat("%.1f%%",
                         std::floor(1000 * *agreement.overlap + 1e-3) / 10);
}

}  // namespace

std::string FairnessName(model::FairnessKind kind) {
  return absl::StrReplaceAll(FairnessTitle(kind), {{" ", "_"}});
}

std::string FairnessTitle(model::FairnessKind kind) {
  return kind == model::FairnessKind::kIdenticalWork ? "identical work"
         : kind == model::FairnessKind::kSameTask    ? "same task"
                                                     : "not comparable";
}

std::string WidestAgreementText(const model::LanguageFigures& figures) {
  if (!figures.against_widest) return "";
  const auto& agreement = figures.against_widest->agreement;
  return agreement ? absl::StrCat(agreement->same, "/", agreement->inputs, ", ",
                                  OverlapText(*agreement))
                   : "widest";
}

std::string AgreementText(const model::Agreement& agreement) {
  if (agreement.overlap) {
    return absl::StrCat("same likeliest token at ", agreement.same, " of ",
                        Count(agreement.inputs, "place"),
                        ", and probabilities that overlap ",
                        OverlapText(agreement));
  }
  const std::string inputs =
      agreement.inputs == 1
          ? "the one input"
          : measure::GroupedNumber(agreement.inputs) + " inputs";
  if (!agreement.scores.empty()) {
    const std::string& reference = agreement.reference_precision;
    return absl::StrCat("agreement in ", ScoresText(agreement.scores), " over ",
                        inputs, reference.empty() ? "" : ", against ",
                        reference);
  }
  const char* answer = agreement.no_classes ? "largest output" : "class";
  if (agreement.inputs == 1) {
    return absl::StrCat(agreement.same == 1 ? "same " : "another ", answer,
                        " for ", inputs);
  }
  return absl::StrCat("same ", answer, " for ",
                      measure::GroupedNumber(agreement.same), " of ", inputs);
}

std::vector<std::string> DifferenceTexts(const model::Fairness& fairness) {
  std::vector<std::string> texts;
  texts.reserve(fairness.differences.size());
  for (const model::Unlikeness& difference : fairness.differences) {
    texts.push_back(
        std::visit([](const auto& one) { return Told(one); }, difference));
  }
  return texts;
}

std::string DifferencesText(const model::Fairness& fairness) {
  std::vector<std::string> all = DifferenceTexts(fairness);
  if (fairness.agreement) all.push_back(AgreementText(*fairness.agreement));
  return absl::StrJoin(all, "; ");
}

}  // namespace boardbench::wording
