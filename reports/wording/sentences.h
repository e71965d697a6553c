// Findings in words. Every figure in them comes from the finding or its report.
#ifndef BOARDBENCH_REPORTS_WORDING_SENTENCES_H_
#define BOARDBENCH_REPORTS_WORDING_SENTENCES_H_

#include <string>

#include "reports/analysis/explain/crossover.h"
#include "reports/model/report.h"

namespace boardbench::wording {

struct FindingText {
  // What it is about: "nano-1, linreg cuda".
  std::string subject;
  // A few sentences.
  std::string body;
};

FindingText TextOf(const model::Report& report, const model::Finding& finding);

// The bodies of some kinds.
std::string GpuPairText(const model::Report& report,
                        const model::GpuPair& pair);
std::string TokenFindingText(const model::Report& report,
                             const model::TokenCeiling& ceiling);
std::string TokenFindingText(const model::Report& report,
                             const model::DepthCost& cost);
std::string TokenFindingText(const model::Report& report,
                             const model::TokenTrap& trap);

// A clause. The GPU must have been unused.
std::string WhyGpuUnused(model::GpuUse use);

// As in results.json: "used", "never_used", ...
std::string GpuUseName(model::GpuUse use);

// As in results.json: "start_up", "launches", ...
std::string CauseName(model::Cause cause);
// For people: "start-up", "making the inputs", ...
std::string CauseText(model::Cause cause);
// As in results.json: "missing_probe", ...
std::string DoubtName(model::Doubt doubt);

// For a table's cell. Either may be empty.
struct BoundSummary {
  std::string cause;
  // "92% of its limit", "91% of the time".
  std::string figure;
};

BoundSummary SummaryOf(const model::Bound& bound);

// The words that the labels of these results share, such as "matmul cuda".
std::string SharedLabel(const model::Report& report,
                        const explain::Curve& curve);

}  // namespace boardbench::wording

#endif  // BOARDBENCH_REPORTS_WORDING_SENTENCES_H_
