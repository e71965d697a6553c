#include "coordinator/inputs/annotations/label_files.h"

#include <algorithm>
#include <filesystem>
#include <system_error>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "common/base/status_macros.h"
#include "common/base/text.h"
#include "coordinator/inputs/annotations/class_names.h"
#include "coordinator/inputs/annotations/coco_json.h"
#include "coordinator/inputs/annotations/yolo_text.h"

namespace boardbench::annotations {
namespace {

bool IsLabelFolder(const os::Path& path) {
  std::error_code ignored;
  return std::filesystem::is_directory(path, ignored);
}

std::string EndingOf(const os::Path& path) {
  return absl::AsciiStrToLower(path.extension().string());
}

os::Path RealPath(const os::Path& path) {
  std::error_code ignored;
  return std::filesystem::weakly_canonical(path, ignored);
}

}  // namespace

bool LabelFiles::AreAt(const os::Path& path, bool text_has_boxes) {
  const std::string ending = EndingOf(path);
  return IsLabelFolder(path) || ending == ".json" || ending == ".png" ||
         text_has_boxes;
}

LabelFiles::LabelFiles(os::Path directory, std::string name,
                       const samples::InputSet& set)
    : directory_(std::move(directory)), name_(std::move(name)), set_(&set) {}

absl::StatusOr<LabelFiles> LabelFiles::Find(const os::Path& directory,
                                            const std::string& name,
                                            const samples::InputSet& set) {
  if (set.images.empty()) {
    return absl::InvalidArgumentError(
        name + " labels image files, but `input` has none");
  }
  LabelFiles files(directory, name, set);
  if (IsLabelFolder(directory / name)) {
    RETURN_IF_ERROR(files.SearchFolder());
  } else if (EndingOf(name) != ".json") {
    if (set.images.size() > 1) {
      return absl::InvalidArgumentError(
          absl::StrCat(name, " labels one image, but ", set.name, " has ",
                       set.images.size(), "; give a folder as `labels`"));
    }
    files.format_ =
        EndingOf(name) == ".png" ? Format::kMasks : Format::kYoloText;
  }
  return files;
}

absl::Status LabelFiles::SearchFolder() {
  const os::Path root = name_;
  // Such as "val", where images/val goes with labels/val.
  const os::Path part = RealPath(set_->folder).filename();
  for (const os::Path& folder :
       {root, root / part, root / "labels", root / "labels" / part,
        root / "masks", root / "masks" / part}) {
    if (!IsLabelFolder(directory_ / folder)) continue;
    folder_ = folder;
    for (const char* ending : {".txt", ".png", "_mask.png"}) {
      ending_ = ending;
      format_ = ending_ == ".txt" ? Format::kYoloText : Format::kMasks;
      for (size_t place = 0; place < set_->images.size(); ++place) {
        if (!HasFile(place)) continue;
        const os::Path own = RealPath(directory_ / FileOf(place))
                                 .lexically_relative(RealPath(set_->folder));
        // An image is not its own mask.
        if (own == set_->images[place]) break;
        if (std::ranges::count(set_->images, own) == 0) return absl::OkStatus();
        return absl::InvalidArgumentError(
            absl::StrCat(set_->name, " has the mask ", Printable(own.string()),
                         " among its images; give them a folder of their own"));
      }
    }
  }
  const os::Path first = set_->images.front();
  const std::string stem =
      Printable((first.parent_path() / first.stem()).string());
  return absl::InvalidArgumentError(
      absl::StrCat("the folder ", name_, " has no labels for the images of ",
                   set_->name, ", such as ", stem, ".txt with YOLO's boxes or ",
                   stem, ".png with a mask; a COCO file must be named itself"));
}

os::Path LabelFiles::FileOf(size_t place) const {
  if (!folder_) return name_;
  os::Path image = set_->images[place];
  // The input is the top of a tree with images/ and labels/.
  if (image.parent_path() == "images" &&
      !IsLabelFolder(directory_ / *folder_ / "images"))
    image = image.filename();
  return *folder_ / image.parent_path() / (image.stem().string() + ending_);
}

bool LabelFiles::HasFile(size_t place) const {
  return os::Exists(directory_ / FileOf(place));
}

absl::StatusOr<BoxLabels> LabelFiles::ReadBoxes(size_t count) const {
  std::vector<Picture> pictures(count);
  for (size_t place = 0; place < count; ++place) {
    ASSIGN_OR_RETURN(pictures[place], MeasurePicture(*set_, place));
  }
  if (format_ == Format::kYoloText) return ReadYoloFiles(pictures);
  ASSIGN_OR_RETURN(const std::string bytes, os::ReadFile(directory_ / name_));
  return ParseCocoJson(bytes, name_, pictures);
}

absl::StatusOr<BoxLabels> LabelFiles::ReadYoloFiles(
    const std::vector<Picture>& pictures) const {
  BoxLabels labels{.source = name_};
  std::vector<size_t> unlabelled;
  for (size_t place = 0; place < pictures.size(); ++place) {
    LabelledPicture& picture = labels.pictures.emplace_back();
    picture.size = pictures[place].size;
    picture.rank = static_cast<int64_t>(place);
    if (folder_ && !HasFile(place)) {
      unlabelled.push_back(place);
      continue;
    }
    const os::Path file = FileOf(place);
    ASSIGN_OR_RETURN(const std::string bytes, os::ReadFile(directory_ / file));
    ASSIGN_OR_RETURN(
        picture.boxes,
        ParseYoloText(bytes, Printable(file.string()), picture.size));
  }
  // By YOLO's custom an image without a file shows nothing.
  if (2 * unlabelled.size() > pictures.size()) {
    return absl::InvalidArgumentError(absl::StrCat(
        name_, " has no file for ", unlabelled.size(), " of ",
        Count(pictures.size(), "image"), ", such as ",
        Printable(FileOf(unlabelled.front()).string()),
        "; give the images that were labelled, or an empty file for each that "
        "shows nothing"));
  }
  if (!folder_) return labels;
  for (const os::Path& list :
       {*folder_ / "classes.txt", *folder_ / "../classes.txt"}) {
    if (!os::Exists(directory_ / list)) continue;
    ASSIGN_OR_RETURN(labels.names, ReadClassNames(directory_, list));
    break;
  }
  return labels;
}

absl::StatusOr<Mask> LabelFiles::ReadMask(size_t place) const {
  ASSIGN_OR_RETURN(const Picture picture, MeasurePicture(*set_, place));
  const std::string name = Printable(FileOf(place).string());
  if (!HasFile(place)) {
    return absl::InvalidArgumentError(
        absl::StrCat(Printable(picture.path.string()), " has no mask; add ",
                     name, ", or take the image out"));
  }
  ASSIGN_OR_RETURN(const std::string bytes,
                   os::ReadFile(directory_ / FileOf(place)));
  return ParseMask(bytes, name, picture);
}

}  // namespace boardbench::annotations
