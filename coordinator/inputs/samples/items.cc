#include "coordinator/inputs/samples/items.h"

#include <algorithm>
#include <optional>
#include <random>
#include <span>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "common/base/status_macros.h"
#include "common/base/text.h"
#include "common/pki/sha256.h"
#include "common/table/text_encoding.h"
#include "coordinator/inputs/samples/pixel_tables.h"

namespace boardbench::samples {
namespace {

// Transposes each of the matrices that `bytes` holds.
std::string Transposed(const std::string& bytes, size_t rows, size_t columns,
                       size_t width) {
  if (rows == 1 || columns == 1) return bytes;
  std::string turned(bytes.size(), '\0');
  for (size_t start = 0; start < bytes.size();
       start += rows * columns * width) {
    for (size_t at = 0; at < rows * columns; ++at)
      bytes.copy(&turned[start + (at % columns * rows + at / columns) * width],
                 width, start + at * width);
  }
  return turned;
}

// Whether `dims` is one `item`, or a list of them.
bool HoldsItems(const networks::Dims& dims, const networks::Dims& item) {
  const networks::Dims whole = networks::Squeezed(dims);
  const networks::Dims one = networks::Squeezed(item);
  return whole == one || (!whole.empty() && networks::Dims(whole.begin() + 1,
                                                           whole.end()) == one);
}

// Whether the array's channels come first; absent if it does not fit.
std::optional<bool> IsPlanarArray(const Array& array,
                                  const ShapedInput& input) {
  const networks::Dims item = input.Item();
  if (HoldsItems(array.dims, item)) return input.planar;
  if (const auto& image = input.image; image && image->channels <= 4) {
    if (HoldsItems(array.dims, {image->height, image->width, image->channels}))
      return false;
    if (HoldsItems(array.dims, {image->channels, image->height, image->width}))
      return true;
  }
  // Images for a model that takes them flattened.
  if (item.size() == 1 && array.dims.size() > 2 &&
      networks::ElementCount(std::span(array.dims).subspan(1)) ==
          networks::ElementCount(item))
    return false;
  return std::nullopt;
}

absl::StatusOr<std::string> Converted(const Array& values,
                                      const networks::TensorSpec& tensor) {
  if (values.type == tensor.type) return values.bytes;
  std::string bytes;
  bytes.reserve(values.size() * tensor.type->bytes);
  const bool exact = !tensor.type->is_float() && tensor.scale == 0;
  for (size_t i = 0; i < values.size(); ++i) {
    AppendQuantized(values.At(i), tensor, bytes);
    if (exact &&
        tensor.type->Read(&bytes[i * tensor.type->bytes]) != values.At(i)) {
      return absl::InvalidArgumentError(
          absl::StrCat(values.name, " holds ", values.At(i),
                       ", which the model's ", tensor.type->name, " input \"",
                       Printable(tensor.name), "\" cannot take"));
    }
  }
  return bytes;
}

// The texts repeat to fill the last item.
absl::StatusOr<Items> TextItems(const ShapedInput& input,
                                const std::vector<std::string>& texts,
                                size_t most) {
  const size_t each = ItemSize(input);
  Items items{.are_pixels = false,
              .available = (texts.size() + each - 1) / each};
  items.count = std::min(most, items.available);
  size_t longest = 0;
  for (size_t item = 0; item < items.count; ++item) {
    size_t bytes = 0;
    for (size_t i = item * each; i < (item + 1) * each; ++i)
      bytes += texts[i % texts.size()].size() + 1;
    longest = std::max(longest, bytes);
  }
  RETURN_IF_ERROR(CheckTotal(items.count, longest));
  for (size_t item = 0; item < items.count; ++item) {
    for (size_t i = item * each; i < (item + 1) * each; ++i)
      items.bytes.append(texts[i % texts.size()]).push_back('\0');
    items.bytes.resize((item + 1) * longest, '\xff');
  }
  items.source_digest = pki::Sha256Of(items.bytes);
  return items;
}

}  // namespace

size_t ItemSize(const ShapedInput& input) {
  return static_cast<size_t>(networks::ElementCount(input.Item()));
}

absl::Status CheckTotal(size_t count, size_t item_bytes, uint64_t most_bytes) {
  if (count <= most_bytes / item_bytes) return absl::OkStatus();
  return absl::InvalidArgumentError(
      absl::StrCat(Count(count, "input"), " of ",
                   FormatBytes(static_cast<double>(item_bytes)),
                   " each are more than the limit of ",
                   FormatBytes(static_cast<double>(most_bytes)),
                   "; set `count` to ", most_bytes / item_bytes, " or less"));
}

absl::StatusOr<Items> RandomItems(const ShapedInput& input, size_t count,
                                  uint32_t seed) {
  RETURN_IF_ERROR(CheckTotal(count, ItemSize(input)));
  Items items{.bytes = std::string(count * ItemSize(input), '\0'),
              .count = count,
              .available = count};
  std::mt19937 engine(seed);
  for (char& byte : items.bytes) byte = static_cast<char>(engine() >> 24);
  items.source_digest = pki::Sha256Of(items.bytes);
  return items;
}

absl::StatusOr<Items> ArrayItems(const ShapedInput& input, const Array& array,
                                 size_t most) {
  const std::optional<bool> planar = IsPlanarArray(array, input);
  if (!planar) {
    return absl::InvalidArgumentError(absl::StrCat(
        array.name, " has the shape ", networks::DimsText(array.dims),
        ", but the model's input \"", Printable(input.spec.name), "\" takes ",
        networks::DimsText(input.dims), "; give ",
        networks::DimsText(input.Item()), " values for each input"));
  }
  Items items{.are_pixels = array.type->is_byte(),
              .available = array.size() / ItemSize(input)};
  items.count = std::min(most, items.available);
  const size_t width = array.type->bytes;
  const size_t channels = input.image ? input.image->channels : 1;
  const size_t area = ItemSize(input) / channels;
  Array values{
      .name = array.name,
      .type = array.type,
      .bytes = array.bytes.substr(0, items.count * ItemSize(input) * width)};
  if (*planar) values.bytes = Transposed(values.bytes, channels, area, width);
  items.source_digest = pki::Sha256Of(values.bytes);
  if (items.are_pixels) {
    items.bytes = std::move(values.bytes);
    return items;
  }
  RETURN_IF_ERROR(
      CheckTotal(items.count, ItemSize(input) * input.spec.type->bytes));
  if (input.planar)
    values.bytes = Transposed(values.bytes, area, channels, width);
  ASSIGN_OR_RETURN(items.bytes, Converted(values, input.spec));
  return items;
}

absl::StatusOr<Items> FixedItems(const ShapedInput& input) {
  const Source& source = input.source;
  const std::string key = Printable(EntryKey("values", input.spec.PlainName()));
  const size_t given = source.numbers.size() + source.texts.size();
  const size_t each = ItemSize(input);
  if (given != 1 && given != each &&
      static_cast<double>(given) != networks::ElementCount(input.dims)) {
    return absl::InvalidArgumentError(absl::StrCat(
        key, " has ", Count(given, "value"), ", but ", Title(input.spec),
        " takes ", networks::DimsText(input.dims),
        "; give as many, or one for all. To sweep, make `values` a list of "
        "tables"));
  }
  const size_t count = std::max<size_t>(given / each, 1);
  if (input.spec.text) return TextItems(input, source.texts, count);
  // Through doubles, so that a quantised input is given real numbers.
  Array values{.name = key, .type = networks::NumPyType('f', sizeof(double))};
  for (const double number : source.numbers)
    values.type->Append(number, values.bytes);
  ASSIGN_OR_RETURN(const std::string stored, Converted(values, input.spec));
  Items items{.are_pixels = false,
              .count = count,
              .available = count,
              .source_digest = pki::Sha256Of(values.bytes)};
  for (size_t filled = 0; filled < each; filled += given) items.bytes += stored;
  return items;
}

absl::StatusOr<Items> LineItems(const ShapedInput& input, size_t most) {
  constexpr size_t kMostTextBytes = size_t{64} << 20;
  const os::Path& file = input.source.file;
  ASSIGN_OR_RETURN(const std::string bytes, os::ReadFile(file, kMostTextBytes));
  ASSIGN_OR_RETURN(const std::string text, table::DecodeText(bytes, file));
  const std::vector<std::string> lines =
      absl::StrSplit(text, '\n', absl::SkipWhitespace());
  if (lines.empty())
    return absl::InvalidArgumentError(
        absl::StrCat(file.string(), " has no text; write an example for ",
                     Title(input.spec), " on each line"));
  return TextItems(input, lines, most);
}

}  // namespace boardbench::samples
