#include "coordinator/inputs/annotations/yolo_text.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <span>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "common/base/status_macros.h"
#include "common/base/text.h"
#include "common/table/cell.h"
#include "common/table/text_encoding.h"

namespace boardbench::annotations {
namespace {

// Commas part the numbers only where nothing else does.
std::optional<std::vector<double>> NumbersOfLine(std::string_view line) {
  const std::string plain =
      absl::StrReplaceAll(AbslView(line), {{", ", " "}, {"\u00a0", " "}});
  const char* gaps =
      plain.find_first_of(" \t;") == std::string::npos ? "," : " \t;";
  std::vector<double> numbers;
  for (const absl::string_view word :
       absl::StrSplit(plain, absl::ByAnyChar(gaps), absl::SkipEmpty())) {
    if (!absl::SimpleAtod(absl::StrReplaceAll(word, {{",", "."}}),
                          &numbers.emplace_back()) ||
        !std::isfinite(numbers.back()))
      return std::nullopt;
  }
  return numbers;
}

// In fractions of the picture.
Box BoxAround(std::span<const double> values) {
  if (values.size() == 4) {
    return {.left = values[0] - values[2] / 2,
            .top = values[1] - values[3] / 2,
            .width = values[2],
            .height = values[3]};
  }
  std::vector<double> xs;
  std::vector<double> ys;
  for (size_t i = 0; i < values.size(); ++i)
    (i % 2 == 0 ? xs : ys).push_back(values[i]);
  const auto [left, right] = std::ranges::minmax(xs);
  const auto [top, bottom] = std::ranges::minmax(ys);
  return {
      .left = left, .top = top, .width = right - left, .height = bottom - top};
}

// An error is a clause about the line.
absl::StatusOr<Box> BoxOfLine(std::string_view line) {
  // Tools round, and let a box cross the edge a little.
  constexpr double kSlack = 0.05;
  const std::optional<std::vector<double>> numbers = NumbersOfLine(line);
  if (!numbers || numbers->size() < 5 || numbers->size() % 2 == 0) {
    return absl::InvalidArgumentError(
        "is not a class number with a box's centre, width and height, as in "
        "\"0 0.5 0.5 0.2 0.3\"");
  }
  const double label = numbers->front();
  if (label < 0 || label > 1e6 || label != std::floor(label))
    return absl::InvalidArgumentError("needs a class number from 0 up");
  const auto values = std::span(*numbers).subspan(1);
  const auto [least, most] = std::ranges::minmax(values);
  Box box = BoxAround(values);
  if (least < -kSlack || most > 1 + kSlack || box.width < 0 || box.height < 0) {
    return absl::InvalidArgumentError(
        "is not within 0 to 1; divide pixels by the image's width and height");
  }
  box.label = static_cast<int64_t>(label);
  return box;
}

}  // namespace

absl::StatusOr<std::vector<Box>> ParseYoloText(std::string_view bytes,
                                               const std::string& name,
                                               const samples::ImageSize& size) {
  ASSIGN_OR_RETURN(const std::string text, table::DecodeText(bytes, name));
  const auto width = static_cast<double>(size.width);
  const auto height = static_cast<double>(size.height);
  std::vector<Box> boxes;
  size_t number = 0;
  for (const absl::string_view whole : absl::StrSplit(text, '\n')) {
    ++number;
    const std::string_view line =
        table::Trim(StdView(whole.substr(0, whole.find('#'))));
    if (line.empty()) continue;
    const absl::StatusOr<Box> box = BoxOfLine(line);
    if (!box.ok()) {
      return absl::InvalidArgumentError(absl::StrCat(
          name, ", line ", number, ": \"", Printable(line.substr(0, 80)), "\" ",
          box.status().message()));
    }
    boxes.push_back({box->label, box->left * width, box->top * height,
                     box->width * width, box->height * height});
  }
  return boxes;
}

}  // namespace boardbench::annotations
