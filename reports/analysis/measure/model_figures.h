// What reports say of an inference beyond its time.
#ifndef BOARDBENCH_REPORTS_ANALYSIS_MEASURE_MODEL_FIGURES_H_
#define BOARDBENCH_REPORTS_ANALYSIS_MEASURE_MODEL_FIGURES_H_

#include <optional>
#include <string>

#include "reports/model/report.h"

namespace boardbench {

// Inputs a second: back to back, or as paced. Absent unless it is a model's.
std::optional<double> Throughput(const Measurement& measured);

// Absent unless the samples support it.
std::optional<Seconds> PercentileOf(const Measurement& measured, int percent);

// "98.91%": finer than PercentText(), since models differ by little.
std::string AccuracyText(double share);
// Empty without labels.
std::string AccuracyText(const Measurement& measured);

// "unverified, fallback"; empty if there is nothing to beware of.
std::string CautionText(const Measurement& measured);

}  // namespace boardbench

#endif  // BOARDBENCH_REPORTS_ANALYSIS_MEASURE_MODEL_FIGURES_H_
