#include "coordinator/plan/forms/sent_items.h"

#include <utility>

#include "common/base/status_macros.h"
#include "coordinator/inputs/samples/image_items.h"

namespace boardbench::forms {

SentItems SendMade(samples::Items items, cases::PlanFiles& files) {
  return {cases::AddContent(std::move(items.bytes), files), items.are_pixels,
          items.count, items.available, items.source_digest};
}

absl::StatusOr<SentItems> SendImages(const samples::ShapedInput& input,
                                     const samples::InputSet& set, size_t most,
                                     const catalog::Params& params,
                                     cases::PlanFiles& files) {
  ASSIGN_OR_RETURN(
      samples::Items items,
      samples::ImageItems(input, set, most, params.Text("resize") == "crop"));
  return SendMade(std::move(items), files);
}

}  // namespace boardbench::forms
