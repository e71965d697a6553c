// The boxes or masks that a model is scored against, ready to send.
#ifndef BOARDBENCH_COORDINATOR_PLAN_FORMS_TRUTH_H_
#define BOARDBENCH_COORDINATOR_PLAN_FORMS_TRUTH_H_

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "common/json/writer.h"
#include "coordinator/inputs/annotations/label_files.h"
#include "coordinator/inputs/annotations/numbering.h"
#include "coordinator/plan/forms/head.h"

namespace boardbench::forms {

struct Truth {
  Head head;
  // For each input a line of JSON, then a mask's deflated bytes.
  v1::FileRef file;
  size_t inputs = 0;

  // For boxes: the numbering in force, then others that the device may find to
  // fit better.
  std::vector<annotations::Numbering> numberings;
  // The suite chose the first.
  bool numbering_given = false;
  std::map<int64_t, std::string> label_names;

  // For masks: the class of each of the 256 labels, or 255.
  std::vector<int> mask_classes;
};

// Reads each set of labels once, however many cases name it.
class TruthMaker {
 public:
  TruthMaker(os::Path directory, cases::PlanFiles& files);

  // Null unless the case's `labels` are boxes or masks.
  absl::StatusOr<const annotations::LabelFiles*> FilesOf(
      const networks::Model& model, const catalog::Params& params);

  // Refuses labels that do not fit the model or the images.
  absl::StatusOr<Truth> Make(const annotations::LabelFiles& labels,
                             const Form& form, const catalog::Params& params);

 private:
  struct Sent {
    v1::FileRef file;
    annotations::BoxLabels boxes;
    // Of the masks, with the first input that has each.
    std::map<int, size_t> mask_labels;
  };

  absl::StatusOr<const Sent*> Send(const annotations::LabelFiles& labels,
                                   const Form& form,
                                   const catalog::Params& params);
  absl::StatusOr<Truth> FitBoxes(const Sent& sent, const Form& form,
                                 const catalog::Params& params) const;

  os::Path directory_;
  cases::PlanFiles& files_;
  std::map<std::string, samples::InputSet> sets_;
  std::map<std::string, annotations::LabelFiles> found_;
  std::map<std::string, Sent> sent_;
};

// As the adapters read it.
void SetTruth(const Truth& truth, json::JsonWriter& json);

}  // namespace boardbench::forms

#endif  // BOARDBENCH_COORDINATOR_PLAN_FORMS_TRUTH_H_
