// What every format says first: the answer, what would change it, and what
// cannot be trusted.
#ifndef BOARDBENCH_REPORTS_WORDING_ADVICE_OPENING_H_
#define BOARDBENCH_REPORTS_WORDING_ADVICE_OPENING_H_

#include <string>
#include <vector>

#include "reports/model/report.h"

namespace boardbench::advice {

// Each item is a sentence.
struct Opening {
  std::string answer;
  // Why, and how surely.
  std::vector<std::string> grounds;
  // With a need. The weightiest come first.
  std::vector<std::string> changes;
  std::vector<std::string> doubts;
};

Opening OpeningOf(const model::Report& report);

// The suite's, else "12 cases on 3 devices".
std::string TitleOf(const model::Report& report);

}  // namespace boardbench::advice

#endif  // BOARDBENCH_REPORTS_WORDING_ADVICE_OPENING_H_
