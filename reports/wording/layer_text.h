// A model's layers, and the gap between two results, in words.
#ifndef BOARDBENCH_REPORTS_WORDING_LAYER_TEXT_H_
#define BOARDBENCH_REPORTS_WORDING_LAYER_TEXT_H_

#include <string>
#include <vector>

#include "reports/model/layers.h"
#include "reports/model/report.h"

namespace boardbench::wording {

// As in results.json. An unknown bound has no name.
std::string LayerBoundName(model::LayerBound bound);
std::string WasteName(model::Waste waste);

// "CPU", "Edge TPU".
std::string PlaceText(const std::string& ran_on);
// At most `most` characters, from its end.
std::string ShortLayerName(const std::string& name, size_t most);
// "compute, 71% of the limit"; empty if it is unknown.
std::string LayerBoundText(const model::Layer& layer);
// "+1.20 ms".
std::string SignedTimeText(Seconds time);

// Sentences on what one result wastes its time on, and on a doubtful profile.
std::vector<std::string> CulpritSentences(const model::Layers& layers);

// Sentences on the layers that make a gap.
std::string GapText(const model::GapSummary& summary);
std::string ModelGapText(const model::Report& report,
                         const model::ModelGap& found);

// One for each reason why results have no layers.
std::vector<std::string> MissingLayersLines(const model::Report& report);

// Those with a profile, in the order to show them. Of more than `most`, each
// case's first are preferred.
struct ProfiledResults {
  std::vector<size_t> shown;
  size_t left_out = 0;
};
ProfiledResults ResultsWithLayers(const model::Report& report, size_t most);

// With its device, if the report has several.
std::string ResultName(const model::Report& report, size_t result);

}  // namespace boardbench::wording

#endif  // BOARDBENCH_REPORTS_WORDING_LAYER_TEXT_H_
