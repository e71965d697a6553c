// Which device and form serves each model best, in words.
#ifndef BOARDBENCH_REPORTS_WORDING_MODEL_TEXT_H_
#define BOARDBENCH_REPORTS_WORDING_MODEL_TEXT_H_

#include <string>
#include <vector>

#include "reports/model/report.h"

namespace boardbench {

// For the first few models that ran in several forms, whose results no single
// case sets side by side: the winner, the verdict, and what it paid in
// accuracy.
std::vector<std::string> ModelSentences(const Report& report);

}  // namespace boardbench

#endif  // BOARDBENCH_REPORTS_WORDING_MODEL_TEXT_H_
