// How good a model's answers are.
#ifndef BOARDBENCH_REPORTS_MODEL_SCORE_H_
#define BOARDBENCH_REPORTS_MODEL_SCORE_H_

#include <string>
#include <vector>

namespace boardbench::model {

// A metric of those in catalog::kScores.
struct ModelScore {
  std::string name;
  std::string title;
  // The reference form's answers stood in for labels.
  bool of_reference = false;
  double value = 0;
  // How many it covers; 0 if unknown.
  double inputs = 0;
  // As in RoundReport.
  std::vector<double> left_out;
};

}  // namespace boardbench::model

#endif  // BOARDBENCH_REPORTS_MODEL_SCORE_H_
