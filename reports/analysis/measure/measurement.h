// Reduces the rounds of one result to its figures.
#ifndef BOARDBENCH_REPORTS_ANALYSIS_MEASURE_MEASUREMENT_H_
#define BOARDBENCH_REPORTS_ANALYSIS_MEASURE_MEASUREMENT_H_

#include <cstddef>
#include <optional>
#include <span>
#include <string_view>

#include "reports/model/report.h"

namespace boardbench::measure {

// Where a phase comes in a round, from 0. Unknown names share the last place.
size_t PhasePosition(std::string_view name);

// `round_medians` has one positive value for each of `rounds`, and there is at
// least one. Figures that are not finite count as not measured.
model::Measurement Measure(std::span<const v1::Round> rounds,
                           std::span<const double> round_medians,
                           const v1::Case& spec);

bool IsTransferPhase(std::string_view name);

// Whether it has an upload or a download.
bool HasTransfers(const model::Measurement& measured);

// Making a model ready to run, once its runtime has started.
std::optional<Seconds> LoadTime(const model::Measurement& measured);

// Of the first operation in a process.
std::optional<Seconds> FirstTime(const model::Measurement& measured);

// Whether it ran on an accelerator, whose back end counts its calls.
bool IsAccelerated(const model::Measurement& measured);

// Absent if there are no values.
std::optional<double> MedianIfAny(std::span<const double> values);

// Inputs a second: back to back, or as paced. Absent unless it is a model's.
std::optional<double> Throughput(const model::Measurement& measured);

// Absent unless the samples support it.
std::optional<Seconds> PercentileOf(const model::Measurement& measured,
                                    int percent);

// The share of labelled inputs that a classifier got right.
std::optional<double> AccuracyOf(const model::Measurement& measured);

// Language models, in language.cc.

inline bool IsLanguageModel(const v1::Case& spec) {
  return spec.task().has_language();
}

// A model that takes tensors in batches, and has layers and maybe an accuracy.
inline bool IsTensorModel(const v1::Case& spec) {
  return spec.has_task() && !IsLanguageModel(spec);
}

// It has language models, and nothing else but the probes that explain them.
bool IsAboutLanguage(const model::Report& report);

// Without those that are implied, which nobody asked for.
size_t CountCases(const model::Report& report);

// Sets `language`, and puts the times between tokens in place of the samples in
// the percentiles and the p99.
void AddLanguage(std::span<const v1::Round> rounds,
                 model::Measurement& measured);

}  // namespace boardbench::measure

#endif  // BOARDBENCH_REPORTS_ANALYSIS_MEASURE_MEASUREMENT_H_
