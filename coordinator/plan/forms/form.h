// A model with its inputs, ready to send.
#ifndef BOARDBENCH_COORDINATOR_PLAN_FORMS_FORM_H_
#define BOARDBENCH_COORDINATOR_PLAN_FORMS_FORM_H_

#include <cstddef>
#include <map>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "common/os/files.h"
#include "coordinator/inputs/networks/model.h"
#include "coordinator/inputs/samples/input_set.h"
#include "coordinator/inputs/samples/labels.h"
#include "coordinator/inputs/samples/pixel_tables.h"
#include "coordinator/inputs/samples/shapes.h"
#include "coordinator/plan/cases/plan_file.h"
#include "coordinator/plan/forms/sent_items.h"
#include "proto/job.pb.h"
#include "workloads/catalog/params.h"

namespace boardbench::forms {

struct SentModel {
  v1::FileRef file;
  // By the name that the model knows them by.
  std::map<std::string, v1::FileRef> weight_files;
  // Of all of those.
  std::string sha256;
};

struct Form {
  // As the suite gives it.
  std::string name;
  // For a file that cannot be read, the model whose inputs and outputs it has.
  const networks::Model* model = nullptr;
  // The file's.
  std::string format;
  SentModel sent;
  // Of the arithmetic; the model's own unless its runtime is told otherwise.
  std::string precision;
  samples::Shapes shapes;
  // One of each for each input. Only pixels have tables.
  std::vector<SentItems> items;
  std::vector<samples::PixelTables> tables;

  // The inputs' places in the order of their names, since converters shuffle
  // them.
  std::vector<size_t> InputOrder() const;
  // As in v1::Task.
  std::string InputShapeText() const;
  std::string OutputShapeText() const;
  std::string SourceDigest() const;
  // How many inputs there are to classify.
  size_t Count() const;

  // Left alone, a quantised input spans its own range and a float one 0 to 1.
  // `other` must have as many inputs.
  void TakeValuesOf(const Form& other);
};

// Reads each of a suite's files once, however many cases name it.
class FormMaker {
 public:
  // Relative paths start at `directory`. Files to send are added to `files`.
  FormMaker(os::Path directory, cases::PlanFiles& files);

  absl::StatusOr<const networks::Model*> ModelNamed(
      const std::string& name, const std::string& signature = "");
  absl::StatusOr<const samples::Labels*> LabelsOf(
      const catalog::Params& params);
  absl::StatusOr<Form> Make(const std::string& model_name,
                            const catalog::Params& params);
  // For a file that only an outside runtime can read. It has the inputs and
  // outputs of `original`, or if that is empty, those that `shape` gives.
  absl::StatusOr<const networks::Model*> ModelLike(
      const std::string& original, const catalog::Params& params);
  absl::StatusOr<Form> MakeUnread(const networks::Model& like,
                                  const catalog::Params& params);

 private:
  // All but `sent`.
  absl::StatusOr<Form> Fit(const std::string& name,
                           const networks::Model& model,
                           const catalog::Params& params);
  absl::StatusOr<const samples::InputSet*> InputsOf(
      const catalog::Params& params);
  // `weights` has paths by the names that the model knows them by.
  absl::StatusOr<SentModel> SendModel(
      const std::string& name, const std::map<std::string, os::Path>& weights);
  absl::StatusOr<SentItems> SendItems(const Form& form, size_t place,
                                      const samples::InputSet& set,
                                      const catalog::Params& params);

  os::Path directory_;
  cases::PlanFiles& files_;
  std::map<std::string, networks::Model> models_;
  std::map<std::string, networks::Model> shaped_models_;
  std::map<std::string, SentModel> sent_models_;
  std::map<std::string, samples::InputSet> sets_;
  std::map<std::string, samples::Labels> labels_;
  std::map<std::string, SentItems> sent_items_;
};

}  // namespace boardbench::forms

#endif  // BOARDBENCH_COORDINATOR_PLAN_FORMS_FORM_H_
