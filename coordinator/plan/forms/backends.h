// Which back ends can take a model, and at what precision.
#ifndef BOARDBENCH_COORDINATOR_PLAN_FORMS_BACKENDS_H_
#define BOARDBENCH_COORDINATOR_PLAN_FORMS_BACKENDS_H_

#include <string>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "coordinator/inputs/networks/model.h"
#include "workloads/catalog/params.h"

namespace boardbench {

// `name` is the model's, for messages.
absl::Status CheckModelSuits(const Model& model, const std::string& name,
                             const std::string& backend);

absl::StatusOr<std::string> ChoosePrecision(const Model& model,
                                            const std::string& backend,
                                            const Params& params);

// The relative error that the check allows at this precision.
double DefaultTolerance(const std::string& precision);

}  // namespace boardbench

#endif  // BOARDBENCH_COORDINATOR_PLAN_FORMS_BACKENDS_H_
