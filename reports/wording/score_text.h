// How good a model's answers are, in words.
#ifndef BOARDBENCH_REPORTS_WORDING_SCORE_TEXT_H_
#define BOARDBENCH_REPORTS_WORDING_SCORE_TEXT_H_

#include <string>
#include <vector>

#include "reports/model/score.h"

namespace boardbench::wording {

// "98.91%": finer than PercentText(), since models differ by little.
std::string ShareText(double share);

// "mAP 37.2% (52.1% at 0.5)", or "accuracy 91.25%". Empty if there are none.
std::string ScoresText(const std::vector<model::ModelScore>& scores);

// The same under the heading "Accuracy".
std::string AccuracyText(const std::vector<model::ModelScore>& scores);

}  // namespace boardbench::wording

#endif  // BOARDBENCH_REPORTS_WORDING_SCORE_TEXT_H_
