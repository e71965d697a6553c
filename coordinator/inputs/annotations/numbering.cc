#include "coordinator/inputs/annotations/numbering.h"

#include <algorithm>
#include <iterator>
#include <set>
#include <utility>

#include "absl/strings/str_cat.h"
#include "common/base/status_macros.h"
#include "common/base/text.h"
#include "coordinator/inputs/annotations/class_names.h"

namespace boardbench::annotations {
namespace {

constexpr int64_t kCocoClassCount = 80;
constexpr int64_t kCocoIdCount = 90;

class Numberer {
 public:
  Numberer(const BoxLabels& labels, const DetectorClasses& detector)
      : labels_(labels), detector_(detector) {
    for (const LabelledPicture& picture : labels.pictures) {
      for (const Box& box : picture.boxes) used_.insert(box.label);
    }
  }

  absl::StatusOr<Numbering> From(int64_t first) const {
    Numbering numbering{absl::StrCat("first_label = ", first)};
    for (const int64_t label : used_) numbering.classes[label] = label - first;
    return Checked(std::move(numbering));
  }

  absl::StatusOr<Numbering> InOrder() const {
    if (labels_.names.empty()) return From(labels_.first_label);
    Numbering numbering{"class_names = \"labels\""};
    int64_t place = 0;
    for (const auto& [label, name] : labels_.names) {
      if (used_.contains(label)) numbering.classes[label] = place;
      ++place;
    }
    return Checked(std::move(numbering));
  }

  absl::StatusOr<Numbering> AsCoco(bool gaps) const {
    return ByName(CocoClassNames(gaps), gaps ? "coco90" : "coco80");
  }

  // Labels that have no names are taken for COCO's.
  absl::StatusOr<Numbering> ByName(const ClassNames& own,
                                   const std::string& source) const {
    std::map<std::string, int64_t> by_key;
    for (const auto& [number, name] : own)
      by_key.emplace(ClassKey(name), number);
    const ClassNames names = labels_.names.empty()
                                 ? CocoClassNames(labels_.first_label == 1)
                                 : labels_.names;
    const int64_t shift = labels_.names.empty() ? labels_.first_label : 0;
    Numbering numbering{absl::StrCat("class_names = \"", source, "\"")};
    for (const int64_t label : used_) {
      const auto name = names.find(label - shift);
      if (name == names.end() || !by_key.contains(ClassKey(name->second))) {
        return absl::InvalidArgumentError(absl::StrCat(
            labels_.source, " has the label ", LabelText(label), ", which ",
            source, " does not name; ",
            labels_.names.empty()
                ? "name the labels, one a line, in classes.txt beside them"
                : "give `class_names` a file with the model's classes, "
                  "spelled as in the labels"));
      }
      numbering.classes[label] = by_key.at(ClassKey(name->second));
    }
    return Checked(std::move(numbering));
  }

  absl::StatusOr<Numbering> ByCustom() const {
    const int64_t count = detector_.count;
    const int64_t listed = std::ssize(labels_.names);
    // Only COCO's labels are likely to run this high, and no higher.
    const bool seem_cocos = listed > 0 || *used_.rbegin() >= 60;
    const bool has_ids = count == kCocoIdCount || (detector_.count_is_rough &&
                                                   count == kCocoIdCount + 1);
    if (count == kCocoClassCount || (has_ids && listed != count) ||
        (count == 0 && seem_cocos &&
         (listed == 0 || listed >= kCocoClassCount))) {
      absl::StatusOr<Numbering> coco =
          AsCoco(has_ids || (count == 0 && !detector_.counts_without_gaps));
      if (coco.ok()) return coco;
    }
    if (count == 0 && detector_.counts_without_gaps) return InOrder();
    if (count == 0 || detector_.count_is_rough || listed == 0)
      return From(labels_.first_label);
    if (listed == count) return InOrder();
    // The model has a class for each id, be it in use or not.
    if (labels_.names.rbegin()->first + 1 - labels_.first_label == count)
      return From(labels_.first_label);
    return absl::InvalidArgumentError(absl::StrCat(
        labels_.source, " lists ", listed, " classes, but ", detector_.model,
        " has ", count,
        "; give `class_names` a file with the model's classes, one a line, or "
        "set `first_label` to the label of its first"));
  }

 private:
  std::string LabelText(int64_t label) const {
    const auto name = labels_.names.find(label);
    return name == labels_.names.end()
               ? absl::StrCat(label)
               : absl::StrCat(label, " (", Printable(name->second), ")");
  }

  absl::StatusOr<Numbering> Checked(Numbering numbering) const {
    for (const int64_t label : used_) {
      const auto found = numbering.classes.find(label);
      if (found == numbering.classes.end()) {
        return absl::InvalidArgumentError(
            absl::StrCat(labels_.source, " has the label ", label,
                         ", which classes.txt does not name; add it"));
      }
      const int64_t own = found->second;
      if (own >= 0 && (detector_.count == 0 || own < detector_.count)) continue;
      return absl::InvalidArgumentError(absl::StrCat(
          labels_.source, " has the label ", LabelText(label),
          ", which would be class ", own, " of ", detector_.model,
          detector_.count == 0
              ? ""
              : absl::StrCat(", whose last is ", detector_.count - 1),
          "; if the labels are this model's, set `first_label` or "
          "`class_names`"));
    }
    return numbering;
  }

  const BoxLabels& labels_;
  const DetectorClasses& detector_;
  std::set<int64_t> used_;
};

// A list may start with a background that the model's numbers pass over.
ClassNames WithoutBackground(const ClassNames& names) {
  const std::string first = ClassKey(names.begin()->second);
  if (!first.empty() && first != "background") return names;
  ClassNames rest;
  for (auto name = std::next(names.begin()); name != names.end(); ++name)
    rest[name->first - 1] = name->second;
  return rest;
}

}  // namespace

absl::StatusOr<Numbering> ChooseNumbering(const BoxLabels& labels,
                                          const DetectorClasses& detector,
                                          const catalog::Params& params,
                                          const os::Path& directory) {
  if (std::ranges::all_of(labels.pictures, [](const LabelledPicture& picture) {
        return std::ranges::all_of(picture.boxes, &Box::crowd);
      })) {
    return absl::InvalidArgumentError(absl::StrCat(
        labels.source, " has no box in the ",
        Count(labels.pictures.size(), "image"),
        ", so there is nothing to find; give images that show something"));
  }
  const Numberer numberer(labels, detector);
  if (params.Has("first_label"))
    return numberer.From(params.Integer("first_label"));
  if (!params.Has("class_names")) return numberer.ByCustom();
  const std::string& source = params.Text("class_names");
  if (source == "labels") return numberer.InOrder();
  if (source == "coco80" || source == "coco90")
    return numberer.AsCoco(source == "coco90");
  ASSIGN_OR_RETURN(const ClassNames names, ReadClassNames(directory, source));
  return numberer.ByName(WithoutBackground(names), source);
}

std::vector<Numbering> UsualNumberings(const BoxLabels& labels,
                                       const DetectorClasses& detector) {
  const Numberer numberer(labels, detector);
  std::vector<Numbering> all;
  for (const absl::StatusOr<Numbering>& each :
       {numberer.From(0), numberer.From(1), numberer.InOrder(),
        numberer.AsCoco(false), numberer.AsCoco(true)}) {
    if (each.ok()) all.push_back(*each);
  }
  return all;
}

}  // namespace boardbench::annotations
