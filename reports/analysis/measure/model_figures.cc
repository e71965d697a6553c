#include "reports/analysis/measure/model_figures.h"

#include <vector>

#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "reports/analysis/compare/fairness.h"

namespace boardbench {

std::optional<double> Throughput(const Measurement& measured) {
  for (const Metric& metric : measured.metrics) {
    if (metric.name == "inferences_per_s") return metric.value;
  }
  return std::nullopt;
}

std::optional<Seconds> PercentileOf(const Measurement& measured, int percent) {
  for (const Percentile& percentile : measured.percentiles) {
    if (percentile.percent == percent) return percentile.time;
  }
  return std::nullopt;
}

std::string AccuracyText(double share) {
  return absl::StrFormat("%.4g%%", 100 * share);
}

std::string AccuracyText(const Measurement& measured) {
  const std::optional<double> accuracy = AccuracyOf(measured);
  return accuracy ? AccuracyText(*accuracy) : "";
}

std::string CautionText(const Measurement& measured) {
  std::vector<std::string> words;
  if (!measured.verified) words.emplace_back("unverified");
  for (const auto& [kind, text] : measured.caveats) {
    words.push_back(absl::StrReplaceAll(kind, {{"_", " "}}));
  }
  return absl::StrJoin(words, ", ");
}

}  // namespace boardbench
