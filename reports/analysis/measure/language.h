// The figures of a language model's result.
#ifndef BOARDBENCH_REPORTS_ANALYSIS_MEASURE_LANGUAGE_H_
#define BOARDBENCH_REPORTS_ANALYSIS_MEASURE_LANGUAGE_H_

#include <span>

#include "reports/model/report.h"

namespace boardbench::measure {

inline bool IsLanguageModel(const v1::Case& spec) {
  return spec.task().has_language();
}

// A model that takes tensors in batches, and has layers and maybe an accuracy.
inline bool IsTensorModel(const v1::Case& spec) {
  return spec.has_task() && !IsLanguageModel(spec);
}

// It has language models, and nothing else but the probes that explain them.
bool IsAboutLanguage(const model::Report& report);

// Sets `language`, and puts the times between tokens in place of the samples in
// the percentiles and the p99.
void AddLanguage(std::span<const v1::Round> rounds,
                 model::Measurement& measured);

}  // namespace boardbench::measure

#endif  // BOARDBENCH_REPORTS_ANALYSIS_MEASURE_LANGUAGE_H_
