// The verdict on comparing two results.
#ifndef BOARDBENCH_REPORTS_ANALYSIS_COMPARE_FAIRNESS_H_
#define BOARDBENCH_REPORTS_ANALYSIS_COMPARE_FAIRNESS_H_

#include <cstddef>
#include <optional>
#include <string>

#include "reports/model/report.h"

namespace boardbench {

// Both results must have a measurement. Each difference reads "the first's
// against the other's".
Fairness JudgeFairness(const Report& report, size_t result, size_t other);

// With the ratio of their times, where the verdict allows one.
JudgedPair JudgePair(const Report& report, size_t result, size_t other);

// Of a case's arithmetic, such as "int8"; empty if it has none to state.
std::string PrecisionOf(const v1::Case& spec);

// The share of labelled inputs that a classifier got right.
std::optional<double> AccuracyOf(const Measurement& measured);

// For scripts: "identical_work", "same_task" or "not_comparable".
std::string FairnessName(FairnessKind kind);
// For people: "identical work".
std::string FairnessTitle(FairnessKind kind);
// "same class for 9,890 of 10,000 inputs".
std::string AgreementText(const Agreement& agreement);
// The differences and the agreement, joined by "; ". May be empty.
std::string DifferencesText(const Fairness& fairness);

}  // namespace boardbench

#endif  // BOARDBENCH_REPORTS_ANALYSIS_COMPARE_FAIRNESS_H_
