// What a run found, in sentences, with its language models first.
#ifndef BOARDBENCH_REPORTS_WORDING_LANGUAGE_ANSWER_H_
#define BOARDBENCH_REPORTS_WORDING_LANGUAGE_ANSWER_H_

#include <string>
#include <vector>

#include "reports/model/report.h"

namespace boardbench::language {

// Who computes wrongly, or may. None if all results of each file agree.
std::vector<std::string> DisputeSentences(const model::Report& report);

// Those, and for the first few models the best rate, its margin, and what it
// paid. None without a result of a language model.
std::vector<std::string> RateSentences(const model::Report& report);

// Those, and then the answer for any other work. Never empty.
std::vector<std::string> WholeAnswer(const model::Report& report);

// The boards whose figures are a server's and not their best. Empty for none.
std::string HeldBackSentence(const model::Report& report);

}  // namespace boardbench::language

#endif  // BOARDBENCH_REPORTS_WORDING_LANGUAGE_ANSWER_H_
