// The ways in which one device did the same work, and which of them to hold a
// result against. Results are indexes into Report::results.
#ifndef BOARDBENCH_REPORTS_ANALYSIS_COMPARE_VARIANTS_H_
#define BOARDBENCH_REPORTS_ANALYSIS_COMPARE_VARIANTS_H_

#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "reports/model/report.h"

namespace boardbench::compare {

// The power mode and clocks that a case asks for, as a key.
std::string ConditionsOf(const v1::Case& spec);

// The threads that a result used; 0 if that is unknown or does not apply.
double ThreadsOf(const model::Report& report, size_t result);

// Of these results, which must be comparable.
std::optional<size_t> Fastest(const model::Report& report,
                              const std::vector<size_t>& results,
                              model::Timing timing = model::Timing::kSteady);

// A result is held only against variants in the same conditions.
class Variants {
 public:
  explicit Variants(const model::Report& report);

  // For an accelerator, the fastest variant that uses none; for several
  // threads, one thread; otherwise the group's first case.
  std::optional<size_t> Rival(size_t result) const;

  // The same but on one thread, for a result that had several.
  std::optional<size_t> OneThread(size_t result) const;

  // The fastest other variant on the same back end.
  std::optional<size_t> BestSibling(size_t result) const;

 private:
  // The group's results on the same device, this one included.
  std::vector<size_t> Group(size_t result) const;
  // The others among them that are comparable.
  std::vector<size_t> Others(size_t result) const;

  const model::Report& report_;
  std::map<std::string, std::vector<size_t>> cases_by_group_;
};

}  // namespace boardbench::compare

#endif  // BOARDBENCH_REPORTS_ANALYSIS_COMPARE_VARIANTS_H_
