// Decides what a case's answers are scored against.
#ifndef BOARDBENCH_COORDINATOR_PLAN_FORMS_SCORING_H_
#define BOARDBENCH_COORDINATOR_PLAN_FORMS_SCORING_H_

#include "absl/status/status.h"
#include "coordinator/inputs/samples/labels.h"
#include "coordinator/plan/forms/manifest.h"
#include "workloads/catalog/params.h"

namespace boardbench::forms {

// For a case without boxes or masks. Fills in the manifest's head, and any
// classes' names and labels.
absl::Status FindClasses(const samples::Labels& labels,
                         const catalog::Params& params, Manifest& manifest);

// Without labels, a reference that is another form stands in for them.
void ChooseAgreement(const catalog::Params& params, Manifest& manifest);

// With labels, the device tries other ranges of pixels on a few inputs.
void ChooseOtherRanges(const catalog::Params& params, Manifest& manifest);

// That `expect` names no score which the case will lack.
absl::Status CheckExpectedScores(const catalog::Params& params,
                                 const Manifest& manifest);

}  // namespace boardbench::forms

#endif  // BOARDBENCH_COORDINATOR_PLAN_FORMS_SCORING_H_
