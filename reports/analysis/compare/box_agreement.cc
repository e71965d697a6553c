#include "reports/analysis/compare/box_agreement.h"

#include <algorithm>
#include <bitset>
#include <functional>
#include <map>
#include <vector>

namespace boardbench::compare {
namespace {

// A score of 0.25.
constexpr int32_t kSureScore = 1024;
// The overlaps 0.5, 0.55 and so on to 0.95.
constexpr size_t kOverlapLevels = 10;
constexpr size_t kRecallSteps = 100;
constexpr size_t kMostSketchedBoxes = 100;

struct SketchedBox {
  int32_t kind = 0;
  int32_t score = 0;
  double left = 0;
  double top = 0;
  double width = 0;
  double height = 0;
};

// Takes the next input's off `numbers`. They come best first.
std::optional<std::vector<SketchedBox>> NextBoxes(
    std::span<const int32_t>& numbers) {
  constexpr size_t kFields = 6;
  if (numbers.empty()) return std::nullopt;
  const auto count = static_cast<size_t>(numbers.front());
  if (count > kMostSketchedBoxes || count * kFields >= numbers.size())
    return std::nullopt;
  std::vector<SketchedBox> boxes;
  for (numbers = numbers.subspan(1); boxes.size() < count;
       numbers = numbers.subspan(kFields)) {
    // Rounding may have left a box no size.
    boxes.push_back({numbers[0], numbers[1], 1.0 * numbers[2], 1.0 * numbers[3],
                     std::max(1.0, 1.0 * numbers[4]),
                     std::max(1.0, 1.0 * numbers[5])});
  }
  return boxes;
}

double OverlapOf(const SketchedBox& a, const SketchedBox& b) {
  const double across =
      std::min(a.left + a.width, b.left + b.width) - std::max(a.left, b.left);
  const double down =
      std::min(a.top + a.height, b.top + b.height) - std::max(a.top, b.top);
  if (a.kind != b.kind || across <= 0 || down <= 0) return 0;
  return across * down /
         (a.width * a.height + b.width * b.height - across * down);
}

struct MatchedBox {
  int32_t score = 0;
  // At each overlap.
  std::bitset<kOverlapLevels> found;
};

// Each box takes the free target that it overlaps most.
std::vector<MatchedBox> MatchBoxes(const std::vector<SketchedBox>& boxes,
                                   const std::vector<SketchedBox>& targets) {
  std::vector<MatchedBox> matches;
  std::vector<std::bitset<kOverlapLevels>> taken(targets.size());
  std::vector<double> overlaps(targets.size());
  for (const SketchedBox& box : boxes) {
    MatchedBox& match = matches.emplace_back(MatchedBox{box.score});
    std::ranges::transform(
        targets, overlaps.begin(),
        [&](const SketchedBox& target) { return OverlapOf(box, target); });
    for (size_t level = 0; level < kOverlapLevels; ++level) {
      double most = static_cast<double>(10 + level) / 20;
      std::optional<size_t> best;
      for (size_t i = 0; i < targets.size(); ++i) {
        if (taken[i][level] || overlaps[i] < most) continue;
        most = overlaps[i];
        best = i;
      }
      if (best) taken[*best][level] = match.found[level] = true;
    }
  }
  return matches;
}

struct BoxesOfClass {
  size_t targets = 0;
  // Best first.
  std::vector<MatchedBox> matches;

  double AveragePrecision(size_t level) const {
    std::vector<double> precisions;
    for (size_t i = 0; i < matches.size(); ++i) {
      if (matches[i].found[level]) {
        precisions.push_back(static_cast<double>(precisions.size() + 1) /
                             static_cast<double>(i + 1));
      }
    }
    for (size_t i = precisions.size(); i > 1; --i)
      precisions[i - 2] = std::max(precisions[i - 2], precisions[i - 1]);
    double sum = 0;
    for (size_t step = 0; step <= kRecallSteps; ++step) {
      const size_t needed = std::max<size_t>(
          (step * targets + kRecallSteps - 1) / kRecallSteps, 1);
      if (needed <= precisions.size()) sum += precisions[needed - 1];
    }
    return sum / (kRecallSteps + 1);
  }
};

// Returns whether each of the two found every box that the other is sure of.
bool AddPicture(const std::vector<SketchedBox>& reference,
                const std::vector<SketchedBox>& other,
                std::map<int32_t, BoxesOfClass>& by_class) {
  const auto sure = [](std::vector<SketchedBox> boxes) {
    std::erase_if(boxes,
                  [](const auto& box) { return box.score < kSureScore; });
    return boxes;
  };
  const auto finds_all = [&](const auto& boxes, const auto& targets) {
    return std::ranges::count_if(MatchBoxes(boxes, targets),
                                 [](const MatchedBox& match) {
                                   return match.found[0];
                                 }) == std::ssize(targets);
  };
  const std::vector<SketchedBox> targets = sure(reference);
  for (const SketchedBox& target : targets) ++by_class[target.kind].targets;
  const std::vector<MatchedBox> matches = MatchBoxes(other, targets);
  for (size_t i = 0; i < other.size(); ++i)
    by_class[other[i].kind].matches.push_back(matches[i]);
  return finds_all(other, targets) && finds_all(reference, sure(other));
}

}  // namespace

std::optional<model::Agreement> AgreementOfBoxes(
    std::span<const int32_t> reference, std::span<const int32_t> other) {
  model::Agreement agreement;
  std::map<int32_t, BoxesOfClass> by_class;
  for (;; ++agreement.inputs) {
    const auto theirs = NextBoxes(reference);
    const auto ours = NextBoxes(other);
    if (!theirs || !ours) break;
    agreement.same += AddPicture(*theirs, *ours, by_class);
  }
  std::erase_if(by_class,
                [](const auto& entry) { return entry.second.targets == 0; });
  if (by_class.empty()) return std::nullopt;
  double at_half = 0;
  double at_all = 0;
  for (auto& [kind, one] : by_class) {
    std::ranges::stable_sort(one.matches, std::greater(), &MatchedBox::score);
    at_half += one.AveragePrecision(0);
    for (size_t level = 0; level < kOverlapLevels; ++level)
      at_all += one.AveragePrecision(level);
  }
  const auto classes = static_cast<double>(by_class.size());
  agreement.scores = {
      {.name = "map50_95",
       .title = "mAP",
       .value = at_all / kOverlapLevels / classes},
      {.name = "map50", .title = "mAP at 0.5", .value = at_half / classes}};
  return agreement;
}

}  // namespace boardbench::compare
