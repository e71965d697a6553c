// A classifier's classes, and the labels that go with them.
#ifndef BOARDBENCH_COORDINATOR_PLAN_INFERENCE_CLASSES_H_
#define BOARDBENCH_COORDINATOR_PLAN_INFERENCE_CLASSES_H_

#include <cstdint>

#include "absl/status/status.h"
#include "coordinator/inputs/samples/labels.h"
#include "coordinator/plan/inference/manifest.h"
#include "workloads/catalog/params.h"

namespace boardbench {

// Fills in the manifest's classes, their names and its labels.
absl::Status FindClasses(const Labels& labels, const Params& params,
                         Manifest& manifest);

}  // namespace boardbench

#endif  // BOARDBENCH_COORDINATOR_PLAN_INFERENCE_CLASSES_H_
