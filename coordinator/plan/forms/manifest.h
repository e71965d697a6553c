// All that an adapter is told about a case beyond its parameters. It travels as
// JSON, in the case's file "plan", under the names here.
#ifndef BOARDBENCH_COORDINATOR_PLAN_FORMS_MANIFEST_H_
#define BOARDBENCH_COORDINATOR_PLAN_FORMS_MANIFEST_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "coordinator/inputs/samples/array_file.h"
#include "coordinator/plan/cases/plan_file.h"
#include "coordinator/plan/forms/form.h"
#include "proto/job.pb.h"

namespace boardbench::forms {

struct Manifest {
  Form model;
  // What its outputs are checked against: a model to run, the first output's
  // values, or neither.
  std::optional<Form> reference;
  std::optional<samples::Array> expected;

  // The output that has a score for each class, a background class included.
  // `classes` is 0 if there is none.
  std::string scores;
  int64_t classes = 0;
  bool background = false;
  // Without the background's.
  std::vector<std::string> class_names;
  // One for each input, or none.
  std::vector<int32_t> labels;
};

// Gives the case its files, the manifest among them.
void AttachManifest(const Manifest& manifest, v1::Case& job_case,
                    cases::PlanFiles& files);

}  // namespace boardbench::forms

#endif  // BOARDBENCH_COORDINATOR_PLAN_FORMS_MANIFEST_H_
