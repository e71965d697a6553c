#include "coordinator/inputs/annotations/coco_json.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <optional>
#include <set>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "common/base/status_macros.h"
#include "common/base/text.h"
#include "common/json/reader.h"
#include "common/table/text_encoding.h"

namespace boardbench::annotations {
namespace {

using json::Items;
using json::Json;
using json::Member;

// Some tools write numbers as text.
std::optional<double> NumberIn(const Json& value) {
  if (value.IsNumber()) return value.GetDouble();
  double number = 0;
  if (absl::SimpleAtod(json::StringOf(value), &number) && std::isfinite(number))
    return number;
  return std::nullopt;
}

std::optional<int64_t> WholeNumberIn(const Json& value) {
  const std::optional<double> number = NumberIn(value);
  if (!number || *number != std::floor(*number) || std::abs(*number) > 1e15)
    return std::nullopt;
  return static_cast<int64_t>(*number);
}

// An image's id is a number or a name, and sorts as that.
using ImageId = std::pair<int64_t, std::string>;

ImageId IdIn(const Json& value) {
  if (value.IsInt64()) return {value.GetInt64(), ""};
  if (const auto number = WholeNumberIn(value)) return {*number, ""};
  return {0, json::StringOf(value)};
}

// From the pixels as they are stored. See samples::Upright.
Box Turned(Box box, const Picture& picture) {
  const int code = picture.orientation;
  if (code == 7 || code == 8)
    box.left = static_cast<double>(picture.size.height) - box.left - box.width;
  if (code == 6 || code == 7)
    box.top = static_cast<double>(picture.size.width) - box.top - box.height;
  std::swap(box.left, box.top);
  std::swap(box.width, box.height);
  return box;
}

class CocoReader {
 public:
  CocoReader(const Json& file, const std::string& name,
             const std::vector<Picture>& pictures)
      : file_(file), pictures_(pictures), labels_{.source = name} {}

  absl::StatusOr<BoxLabels> Read() && {
    if (!Member(file_, "images").IsArray() ||
        !Member(file_, "annotations").IsArray()) {
      return Refuse(
          " lacks the lists \"images\" and \"annotations\"; give a COCO file "
          "such as instances_val2017.json");
    }
    RETURN_IF_ERROR(ReadCategories());
    RETURN_IF_ERROR(FindPictures());
    for (const Json& annotation : Items(Member(file_, "annotations")))
      RETURN_IF_ERROR(ReadAnnotation(annotation));
    RETURN_IF_ERROR(CheckConvention());
    DropPlaceholder();
    return std::move(labels_);
  }

 private:
  struct Found {
    size_t place = 0;
    // Its boxes were drawn without regard to its EXIF.
    bool as_stored = false;
  };

  template <typename... Parts>
  absl::Status Refuse(const Parts&... parts) const {
    return absl::InvalidArgumentError(absl::StrCat(labels_.source, parts...));
  }

  absl::Status ReadCategories() {
    for (const Json& category : Items(Member(file_, "categories"))) {
      const std::optional<int64_t> id = WholeNumberIn(Member(category, "id"));
      if (!id) return Refuse(" has a category without a whole number as id");
      labels_.names[*id] = json::StringOf(Member(category, "name"));
      groups_.insert(json::StringOf(Member(category, "supercategory")));
    }
    return absl::OkStatus();
  }

  absl::Status FindPictures() {
    std::multimap<os::Path, std::pair<os::Path, const Json*>> by_file_name;
    for (const Json& image : Items(Member(file_, "images"))) {
      const os::Path path = absl::StrReplaceAll(
          json::StringOf(Member(image, "file_name")), {{"\\", "/"}});
      by_file_name.insert({path.filename(), {"/" + path.string(), &image}});
    }
    for (const Picture& picture : pictures_) {
      const auto [first, end] =
          by_file_name.equal_range(picture.path.filename());
      std::vector<const Json*> entries;
      for (auto entry = first; entry != end; ++entry) {
        if (std::next(first) == end ||
            entry->second.first.string().ends_with("/" + picture.path.string()))
          entries.push_back(entry->second.second);
      }
      if (first == end) {
        return Refuse(" does not list the image ", PathText(picture),
                      "; give the images and the labels of one set");
      }
      if (entries.size() != 1) return Ambiguous(picture);
      RETURN_IF_ERROR(AddPicture(picture, *entries.front()));
    }
    int64_t rank = 0;
    for (const auto& [id, found] : found_)
      labels_.pictures[found.place].rank = rank++;
    return absl::OkStatus();
  }

  static std::string PathText(const Picture& picture) {
    return Printable(picture.path.string());
  }

  absl::Status Ambiguous(const Picture& picture) const {
    return Refuse(" is ambiguous about ", PathText(picture),
                  "; give each image one entry, with an id of its own and its "
                  "path from the folder on");
  }

  absl::Status AddPicture(const Picture& picture, const Json& entry) {
    const samples::ImageSize& size = picture.size;
    const samples::ImageSize said{
        WholeNumberIn(Member(entry, "height")).value_or(size.height),
        WholeNumberIn(Member(entry, "width")).value_or(size.width)};
    const bool upright = said.height == size.height && said.width == size.width;
    if (!upright && (picture.orientation < 5 || said.height != size.width ||
                     said.width != size.height)) {
      return Refuse(" says that ", PathText(picture), " is ", SizeText(said),
                    ", but it is ", SizeText(size),
                    "; give the images that were labelled");
    }
    const Found found{labels_.pictures.size(), !upright};
    if (!found_.emplace(IdIn(Member(entry, "id")), found).second)
      return Ambiguous(picture);
    labels_.pictures.push_back({.size = size});
    return absl::OkStatus();
  }

  absl::Status ReadAnnotation(const Json& annotation) {
    const auto label = WholeNumberIn(Member(annotation, "category_id"));
    if (label) used_.insert(*label);
    const auto found = found_.find(IdIn(Member(annotation, "image_id")));
    if (found == found_.end()) return absl::OkStatus();
    const auto [place, as_stored] = found->second;
    const Picture& picture = pictures_[place];
    std::vector<double> numbers;
    for (const Json& item : Items(Member(annotation, "bbox")))
      numbers.push_back(NumberIn(item).value_or(NAN));
    if (!label || numbers.size() != 4 || numbers[2] < 0 || numbers[3] < 0 ||
        !std::ranges::all_of(numbers,
                             [](double n) { return std::abs(n) < 1e9; })) {
      return Refuse(" has an annotation of ", PathText(picture),
                    " without a \"category_id\" and a \"bbox\" of left, top, "
                    "width and height; give the file of instances");
    }
    if (!labels_.names.empty() && !labels_.names.contains(*label)) {
      return Refuse(" gives ", PathText(picture), " the category ", *label,
                    ", which it does not list; add it to \"categories\"");
    }
    const Json& crowd = Member(annotation, "iscrowd");
    const Box box{
        *label,     numbers[0],
        numbers[1], numbers[2],
        numbers[3], crowd.IsTrue() || NumberIn(crowd).value_or(0) != 0};
    labels_.pictures[place].boxes.push_back(as_stored ? Turned(box, picture)
                                                      : box);
    return absl::OkStatus();
  }

  // A box may cross the picture's edge, but other conventions show in all.
  absl::Status CheckConvention() const {
    size_t all = 0;
    size_t fractions = 0;
    size_t corners = 0;
    size_t crossing = 0;
    for (const LabelledPicture& picture : labels_.pictures) {
      const auto width = static_cast<double>(picture.size.width);
      const auto height = static_cast<double>(picture.size.height);
      for (const Box& box : picture.boxes) {
        ++all;
        fractions += std::max({box.left, box.top, box.width, box.height}) <= 1;
        corners += box.width > box.left && box.height > box.top &&
                   box.width <= width + 1 && box.height <= height + 1;
        crossing += box.left + box.width > width + 2 ||
                    box.top + box.height > height + 2;
      }
    }
    const bool as_corners = all > 1 && corners == all && 4 * crossing > all;
    if (all == 0 || (fractions < all && !as_corners)) return absl::OkStatus();
    return Refuse("'s boxes seem to be ",
                  as_corners ? "pairs of corners" : "fractions of the image",
                  "; COCO's are left, top, width and height, in pixels");
  }

  // Roboflow lists the group of all classes as class 0, and others a
  // background.
  void DropPlaceholder() {
    std::map<int64_t, std::string>& names = labels_.names;
    if (names.size() > 1 && !used_.contains(names.begin()->first)) {
      const auto& [id, name] = *names.begin();
      if (absl::AsciiStrToLower(name).find("background") != std::string::npos ||
          (id == 0 && groups_.contains("none") && groups_.contains(name)))
        names.erase(names.begin());
    }
    labels_.first_label = names.contains(0) || used_.contains(0) ? 0 : 1;
  }

  const Json& file_;
  const std::vector<Picture>& pictures_;
  BoxLabels labels_;
  std::map<ImageId, Found> found_;
  // In any image of the file.
  std::set<int64_t> used_;
  std::set<std::string> groups_;
};

}  // namespace

absl::StatusOr<BoxLabels> ParseCocoJson(std::string_view bytes,
                                        const std::string& name,
                                        const std::vector<Picture>& pictures) {
  ASSIGN_OR_RETURN(const std::string text, table::DecodeText(bytes, name));
  const absl::StatusOr<Json> file = json::ParseJson(text);
  if (!file.ok()) {
    return absl::InvalidArgumentError(absl::StrCat(
        name, " is not JSON (", file.status().message(), "); export it again"));
  }
  return CocoReader(*file, name, pictures).Read();
}

}  // namespace boardbench::annotations
