// The verdict on comparing two results, in words.
#ifndef BOARDBENCH_REPORTS_WORDING_FAIRNESS_TEXT_H_
#define BOARDBENCH_REPORTS_WORDING_FAIRNESS_TEXT_H_

#include <string>
#include <vector>

#include "reports/model/language.h"
#include "reports/model/task.h"

namespace boardbench::wording {

// For scripts: "identical_work", "same_task" or "not_comparable".
std::string FairnessName(model::FairnessKind kind);

// For people: "identical work".
std::string FairnessTitle(model::FairnessKind kind);

// For a table's cell: "58/64, 91.3%", "widest", or nothing.
std::string WidestAgreementText(const model::LanguageFigures& figures);

// "same class for 9,890 of 10,000 inputs".
std::string AgreementText(const model::Agreement& agreement);

// Such as "precision: int8 against fp16", one for each difference.
std::vector<std::string> DifferenceTexts(const model::Fairness& fairness);

// The differences and the agreement, joined by "; ". May be empty.
std::string DifferencesText(const model::Fairness& fairness);

}  // namespace boardbench::wording

#endif  // BOARDBENCH_REPORTS_WORDING_FAIRNESS_TEXT_H_
