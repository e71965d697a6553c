// How far language models guess alike at the next token of one text.
#ifndef BOARDBENCH_REPORTS_ANALYSIS_COMPARE_GUESSES_H_
#define BOARDBENCH_REPORTS_ANALYSIS_COMPARE_GUESSES_H_

#include <optional>
#include <span>

#include "reports/model/report.h"

namespace boardbench::compare {

// Over the places that both have; absent if there are none.
std::optional<model::Agreement> AgreementOfGuesses(
    std::span<const v1::Guess> ours, std::span<const v1::Guess> theirs);

// Whether the two are files of one language model.
bool AreOneLanguageModel(const v1::Task& a, const v1::Task& b);

// The key of the caveat that says why a result is disputed.
inline const char* DisputeCaveat(bool outvoted) {
  return outvoted ? "computes_wrongly" : "answers_differ";
}

// Sets each language model's `dispute` and `against_widest`. It must come
// before any ranking.
void CompareGuesses(model::Report& report);

}  // namespace boardbench::compare

#endif  // BOARDBENCH_REPORTS_ANALYSIS_COMPARE_GUESSES_H_
