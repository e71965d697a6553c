#include "reports/analysis/compare/agreement.h"

#include <algorithm>
#include <cstdint>
#include <map>
#include <span>
#include <vector>

#include "reports/analysis/compare/box_agreement.h"
#include "reports/analysis/compare/guesses.h"

namespace boardbench::compare {
namespace {

model::Agreement OfClasses(const model::Measurement& a,
                           const model::Measurement& b) {
  // A slow back end may have classified only the first of the inputs.
  model::Agreement agreement{
      .inputs = std::min(a.predictions.size(), b.predictions.size()),
      .no_classes = a.no_classes || b.no_classes};
  for (size_t i = 0; i < agreement.inputs; ++i)
    agreement.same += a.predictions[i] == b.predictions[i];
  return agreement;
}

// Takes the next input's classes off `runs`. Empty if they are not whole.
std::vector<int32_t> NextGrid(std::span<const int32_t>& runs, int64_t area) {
  std::vector<int32_t> grid;
  while (std::ssize(grid) < area) {
    if (runs.size() < 2 || runs[1] <= 0 || runs[1] > area - std::ssize(grid))
      return {};
    grid.insert(grid.end(), runs[1], runs[0]);
    runs = runs.subspan(2);
  }
  return grid;
}

std::optional<model::Agreement> OfMasks(std::span<const int32_t> ours,
                                        std::span<const int32_t> theirs) {
  constexpr int64_t kLongestSide = 128;
  const int64_t side = ours.front();
  if (side != theirs.front() || side <= 0 || side > kLongestSide)
    return std::nullopt;
  ours = ours.subspan(1);
  theirs = theirs.subspan(1);
  struct Pixels {
    double shared = 0;
    double either = 0;
  };
  std::map<int32_t, Pixels> by_class;
  model::Agreement agreement;
  for (;; ++agreement.inputs) {
    const std::vector<int32_t> a = NextGrid(ours, side * side);
    const std::vector<int32_t> b = NextGrid(theirs, side * side);
    if (a.empty() || b.empty()) break;
    agreement.same += a == b;
    for (size_t at = 0, end = 0; at < a.size(); at = end) {
      while (end < a.size() && a[end] == a[at] && b[end] == b[at]) ++end;
      const auto run = static_cast<double>(end - at);
      by_class[a[at]].either += run;
      (a[at] == b[at] ? by_class[a[at]].shared : by_class[b[at]].either) += run;
    }
  }
  if (by_class.empty()) return std::nullopt;
  double sum = 0;
  for (const auto& [kind, pixels] : by_class)
    sum += pixels.shared / pixels.either;
  agreement.scores = {{.name = "mean_iou",
                       .title = "mean IoU",
                       .value = sum / static_cast<double>(by_class.size())}};
  return agreement;
}

}  // namespace

std::optional<model::Agreement> AgreementWith(
    const model::Measurement& reference, const model::Measurement& other) {
  if (reference.language && other.language)
    return AgreementOfGuesses(reference.language->guesses,
                              other.language->guesses);
  if (!reference.predictions.empty() && !other.predictions.empty())
    return OfClasses(reference, other);
  if (!reference.masks.empty() && !other.masks.empty())
    return OfMasks(reference.masks, other.masks);
  return AgreementOfBoxes(reference.boxes, other.boxes);
}

}  // namespace boardbench::compare
