// The metrics that say how good a model's answers are.
#ifndef BOARDBENCH_WORKLOADS_CATALOG_SCORES_H_
#define BOARDBENCH_WORKLOADS_CATALOG_SCORES_H_

namespace boardbench::catalog {

enum class Answer { kClass, kBoxes, kMask };

struct ScoreSpec {
  const char* name;
  Answer answer;
  // The reference form's answers stood in for labels.
  bool of_reference;
  // For people.
  const char* title;
};

// A result has those of one answer and one truth, and the first leads. Each is
// a share from 0 to 1.
inline constexpr ScoreSpec kScores[] = {
    {"accuracy", Answer::kClass, false, "accuracy"},
    {"map50_95", Answer::kBoxes, false, "mAP"},
    {"map50", Answer::kBoxes, false, "mAP at 0.5"},
    {"mean_iou", Answer::kMask, false, "mean IoU"},
    {"agreement", Answer::kClass, true, "agreement"},
    {"agreement_map50_95", Answer::kBoxes, true, "agreement in mAP"},
    {"agreement_map50", Answer::kBoxes, true, "agreement in mAP at 0.5"},
    {"agreement_mean_iou", Answer::kMask, true, "agreement in mean IoU"},
};

}  // namespace boardbench::catalog

#endif  // BOARDBENCH_WORKLOADS_CATALOG_SCORES_H_
