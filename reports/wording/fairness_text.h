// The verdict on comparing two results, in words.
#ifndef BOARDBENCH_REPORTS_WORDING_FAIRNESS_TEXT_H_
#define BOARDBENCH_REPORTS_WORDING_FAIRNESS_TEXT_H_

#include <string>
#include <vector>

#include "reports/model/task.h"

namespace boardbench {

// For scripts: "identical_work", "same_task" or "not_comparable".
std::string FairnessName(FairnessKind kind);

// For people: "identical work".
std::string FairnessTitle(FairnessKind kind);

// "same class for 9,890 of 10,000 inputs".
std::string AgreementText(const Agreement& agreement);

// Such as "precision: int8 against fp16", one for each difference.
std::vector<std::string> DifferenceTexts(const Fairness& fairness);

// The differences and the agreement, joined by "; ". May be empty.
std::string DifferencesText(const Fairness& fairness);

}  // namespace boardbench

#endif  // BOARDBENCH_REPORTS_WORDING_FAIRNESS_TEXT_H_
