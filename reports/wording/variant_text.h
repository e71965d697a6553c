// Which form of a model, and which way of doing the same work, is best.
#ifndef BOARDBENCH_REPORTS_WORDING_VARIANT_TEXT_H_
#define BOARDBENCH_REPORTS_WORDING_VARIANT_TEXT_H_

#include <string>
#include <vector>

#include "reports/model/report.h"

namespace boardbench::wording {

// For the first few models that ran in several forms, whose results no single
// case sets side by side: the winner, the verdict, and what it paid in
// accuracy.
std::vector<std::string> ModelSentences(const model::Report& report);

// A few sentences, with no other device to compare with.
std::vector<std::string> LoneAnswer(const model::Report& report);

}  // namespace boardbench::wording

#endif  // BOARDBENCH_REPORTS_WORDING_VARIANT_TEXT_H_
