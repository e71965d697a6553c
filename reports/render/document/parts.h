// The shapes of results.json's objects that others hold. A result is named by
// its index in Report::results.
#ifndef BOARDBENCH_REPORTS_RENDER_DOCUMENT_PARTS_H_
#define BOARDBENCH_REPORTS_RENDER_DOCUMENT_PARTS_H_

#include <cstddef>
#include <type_traits>
#include <vector>

#include "reports/model/report.h"
#include "reports/render/document/shape.h"
#include "reports/wording/ailment_text.h"

namespace boardbench::document {

Shape<model::ReportedRun> RunHeadShape();
Shape<model::ReportedRun> RunShape();
Shape<model::ReportedDevice> DeviceShape();
Shape<wording::AilmentText> AilmentShape();
Shape<v1::Case> CaseShape();
// What each result repeats of its case.
Shape<v1::Case> CaseIdentityShape();

Shape<size_t> ResultShape();
struct TimedRound {
  const v1::Round& round;
  double median_s = 0;
};
Shape<TimedRound> RoundShape();

// `device` and `case_id`, and the same of a baseline.
Shape<size_t> ResultKeyShape();
Shape<size_t> BaselineShape();
Shape<model::Comparison> RatioShape();
Shape<model::Agreement> AgreementShape();
Shape<stats::Estimate> IntervalShape(const char* low, const char* high,
                                     Notes notes = {});

struct ListedComparison {
  const char* kind = nullptr;
  size_t result = 0;
  const model::Comparison& comparison;
};
Shape<ListedComparison> ComparisonShape();
Shape<model::ReportedTask> TaskShape();
Shape<model::FleetSummary> FleetShape();
Shape<stats::Estimate> EstimateShape();
Shape<model::Decision> DecisionShape();
Shape<model::Finding> FindingShape();
Shape<model::Layers> LayersShape();
Shape<model::LayerGap> LayerGapShape();

// What `make` gives for each of `items`.
template <typename Range, typename Make>
auto Mapped(const Range& items, const Make& make) {
  std::vector<std::decay_t<decltype(make(*items.begin()))>> made;
  made.reserve(items.size());
  for (const auto& item : items) made.push_back(make(item));
  return made;
}

}  // namespace boardbench::document

#endif  // BOARDBENCH_REPORTS_RENDER_DOCUMENT_PARTS_H_
