// Whether two results may be compared, and the rankings that follow from it.
// Results and cases are indexes into the report's.
#ifndef BOARDBENCH_REPORTS_MODEL_TASK_H_
#define BOARDBENCH_REPORTS_MODEL_TASK_H_

#include <cstddef>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "reports/model/score.h"
#include "reports/model/verdict.h"

namespace boardbench::model {

enum class FairnessKind {
  // The same file or code, input and precision.
  kIdenticalWork,
  // The same question, answered in another form or precision.
  kSameTask,
  // Never ranked.
  kNotComparable,
};

// On how many inputs two models gave the same class, boxes or mask; or at how
// many places in a text, the same likeliest token.
struct Agreement {
  size_t same = 0;
  size_t inputs = 0;
  // Nothing says that their largest outputs are classes.
  bool no_classes = false;
  // Of detectors or segmenters, with the answers of the form of this precision
  // as labels.
  std::vector<ModelScore> scores;
  std::string reference_precision;
  // Of language models: the probability that their guesses share, as a mean
  // over the places.
  std::optional<double> overlap;
};

// A parameter or a property that has another value on each side, or none.
struct UnequalValues {
  std::string name;
  std::string ours;
  std::string theirs;
};

enum class Mismatch {
  // Other model files, which may or may not hold one network.
  kUnknownNetwork,
  kOtherFiles,
  kOtherNetwork,
  // Of two models, with one shape.
  kOtherSamples,
  kOtherPreparation,
  // A model stands for a native workload.
  kConstantWeights,
  kOtherInputs,
};

// A model that does not stand for the native workload, by their names.
struct ModelOfOtherWork {
  std::string native;
  std::string model;
  std::string model_work;
};

// The side of this precision has so many times the input.
struct MoreWork {
  std::string precision;
  double times = 1;
};

struct SideCaveat {
  std::string backend;
  std::string device;
  // The runner's words. Absent if its inputs changed between rounds.
  std::optional<std::string> text;
};

using Unlikeness = std::variant<UnequalValues, Mismatch, ModelOfOtherWork,
                                MoreWork, SideCaveat>;

struct Fairness {
  FairnessKind kind = FairnessKind::kIdenticalWork;
  // What decided the kind comes first.
  std::vector<Unlikeness> differences;
  std::optional<Agreement> agreement;
};

struct JudgedPair {
  size_t result = 0;
  size_t other = 0;
  Fairness fairness;
  // The result's time over the other's. Absent if they are not comparable.
  std::optional<Comparison> comparison;
};

// Results that are all comparable with each other.
struct TaskRanking {
  // What sets it apart from the task's other rankings, such as "224x224x3,
  // batch 1, 1,000 classes".
  std::string work;
  size_t fastest = 0;
  // Each of the others against the fastest, in order of time.
  std::vector<JudgedPair> rest;
};

// Results set side by side across cases as well as devices: those of a named
// model, or of a native workload that ran in more than one precision.
struct ReportedTask {
  std::string name;
  std::vector<size_t> cases;
  // The largest first. A result that is ok is in exactly one, unless its load
  // keeps it from being ranked.
  std::vector<TaskRanking> rankings;
  // Every pair among the results. Where those are many: among the fastest of
  // each case, or failing that of each ranking.
  std::vector<JudgedPair> pairs;
};

}  // namespace boardbench::model

#endif  // BOARDBENCH_REPORTS_MODEL_TASK_H_
