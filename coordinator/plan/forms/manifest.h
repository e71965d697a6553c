// All that an adapter is told about a case beyond its parameters. It travels as
// JSON, in the case's file "plan", under the names here.
#ifndef BOARDBENCH_COORDINATOR_PLAN_FORMS_MANIFEST_H_
#define BOARDBENCH_COORDINATOR_PLAN_FORMS_MANIFEST_H_

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "coordinator/inputs/samples/array_file.h"
#include "coordinator/plan/cases/plan_file.h"
#include "coordinator/plan/forms/form.h"
#include "coordinator/plan/forms/head.h"
#include "coordinator/plan/forms/truth.h"
#include "proto/job.pb.h"

namespace boardbench::forms {

struct Manifest {
  Form model;
  // What its outputs are checked against: a model to run, the first output's
  // values, or neither.
  std::optional<Form> reference;
  std::optional<samples::Array> expected;

  // Absent if its outputs are no classes, boxes or mask.
  std::optional<Head> head;
  // A classifier's, without the background's.
  std::vector<std::string> class_names;
  // What it is scored against, if anything: a class for each input, boxes or
  // masks, or the reference's own answers.
  std::vector<int32_t> labels;
  std::optional<Truth> truth;
  std::optional<Head> reference_head;
  // What the labels may show to suit the model better, by `normalize`.
  std::map<std::string, samples::PixelTables> other_ranges;

  // It has no classes if the model is none.
  ClassHead Classifier() const;
  // Without a background.
  int64_t RealClasses() const;
  bool IsLabelled() const { return !labels.empty() || truth; }
};

// Gives the case its files, the manifest among them.
void AttachManifest(const Manifest& manifest, v1::Case& job_case,
                    cases::PlanFiles& files);

}  // namespace boardbench::forms

#endif  // BOARDBENCH_COORDINATOR_PLAN_FORMS_MANIFEST_H_
