#include "coordinator/plan/forms/sent_items.h"

#include <algorithm>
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
  SentItems sent{.count = std::min(most, set.images.size()),
                 .available = set.images.size()};
  RETURN_IF_ERROR(samples::CheckTakesImages(input, sent.count));
  cases::Spool spool;
  for (size_t place = 0; place < sent.count; ++place) {
    ASSIGN_OR_RETURN(
        const std::string pixels,
        samples::ImageItem(set, place, *input.image, FitOf(params)));
    RETURN_IF_ERROR(spool.Append(pixels));
  }
  sent.file = std::move(spool).AddTo(files);
  sent.source_digest = sent.file.sha256();
  return sent;
}

samples::Fit FitOf(const catalog::Params& params) {
  const std::string& resize = params.Text("resize");
  return resize == "crop"        ? samples::Fit::kCrop
         : resize == "letterbox" ? samples::Fit::kLetterbox
                                 : samples::Fit::kStretch;
}

}  // namespace boardbench::forms
