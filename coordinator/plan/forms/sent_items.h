// The file that holds the items for one input of a model.
#ifndef BOARDBENCH_COORDINATOR_PLAN_FORMS_SENT_ITEMS_H_
#define BOARDBENCH_COORDINATOR_PLAN_FORMS_SENT_ITEMS_H_

#include <cstddef>
#include <string>

#include "absl/status/statusor.h"
#include "coordinator/inputs/samples/items.h"
#include "coordinator/plan/cases/plan_file.h"
#include "proto/job.pb.h"
#include "workloads/catalog/params.h"

namespace boardbench::forms {

// See Items.
struct SentItems {
  v1::FileRef file;
  bool are_pixels = true;
  size_t count = 0;
  size_t available = 0;
  std::string source_digest;
};

SentItems SendMade(samples::Items items, cases::PlanFiles& files);

// The first `most` of the set's images.
absl::StatusOr<SentItems> SendImages(const samples::ShapedInput& input,
                                     const samples::InputSet& set, size_t most,
                                     const catalog::Params& params,
                                     cases::PlanFiles& files);

samples::Fit FitOf(const catalog::Params& params);

}  // namespace boardbench::forms

#endif  // BOARDBENCH_COORDINATOR_PLAN_FORMS_SENT_ITEMS_H_
