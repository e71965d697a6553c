#include "coordinator/inputs/samples/array_file.h"

#include <zlib.h>

#include <algorithm>
#include <cstdint>
#include <functional>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "common/base/status_macros.h"
#include "common/base/text.h"

namespace boardbench::samples {
namespace {

constexpr std::string_view kNumPyMark = "\x93NUMPY";
constexpr std::string_view kGzipMark = "\x1f\x8b";
constexpr size_t kMostDims = 16;

absl::Status Damaged() {
  return absl::InvalidArgumentError(
      "it is truncated or damaged; copy or save it again");
}

// Passes on piece after piece, until the end or more than `most` bytes. Returns
// how many there were.
absl::StatusOr<size_t> Inflate(
    std::string_view packed, size_t most,
    const std::function<void(std::string_view)>& take) {
  constexpr int kGzipWindow = 16 + MAX_WBITS;
  z_stream stream{};
  if (inflateInit2(&stream, kGzipWindow) != Z_OK) return Damaged();
  stream.next_in = reinterpret_cast<Bytef*>(const_cast<char*>(packed.data()));
  stream.avail_in = static_cast<uInt>(packed.size());
  std::string piece(size_t{1} << 18, '\0');
  int state = Z_OK;
  while (state == Z_OK && stream.total_out <= most) {
    stream.next_out = reinterpret_cast<Bytef*>(piece.data());
    stream.avail_out = piece.size();
    state = inflate(&stream, Z_NO_FLUSH);
    take({piece.data(), piece.size() - stream.avail_out});
  }
  inflateEnd(&stream);
  if (state != Z_OK && state != Z_STREAM_END) return Damaged();
  return stream.total_out;
}

// Counts first, so that a file which is refused takes no memory. Real inputs
// pack far less tightly than the limit; MNIST's images, 5 to 1.
absl::StatusOr<std::string> Gunzip(std::string_view packed) {
  constexpr size_t kAlwaysAllowed = size_t{256} << 20;
  constexpr size_t kTightestPacking = 30;
  const size_t most = std::clamp(kTightestPacking * packed.size(),
                                 kAlwaysAllowed, kMaxInputBytes);
  ASSIGN_OR_RETURN(const size_t size,
                   Inflate(packed, most, [](std::string_view) {}));
  if (size > most) {
    return absl::InvalidArgumentError(
        absl::StrCat("it unpacks to more than the limit of ", FormatBytes(most),
                     " for a gzip file of its size; save fewer inputs",
                     most < kMaxInputBytes ? ", or unpack it first" : ""));
  }
  std::string plain;
  plain.reserve(size);
  RETURN_IF_ERROR(Inflate(packed, size, [&](std::string_view piece) {
                    plain += piece;
                  }).status());
  return plain;
}

// The element type of an IDX file that starts so; else null.
const networks::ElementType* IdxType(std::string_view bytes) {
  if (bytes.size() < 4 || bytes[0] != 0 || bytes[1] != 0) return nullptr;
  switch (bytes[2]) {
    case 0x08:
      return networks::NumPyType('u', 1);
    case 0x09:
      return networks::NumPyType('i', 1);
    case 0x0b:
      return networks::NumPyType('i', 2);
    case 0x0c:
      return networks::NumPyType('i', 4);
    case 0x0d:
      return networks::NumPyType('f', 4);
    case 0x0e:
      return networks::NumPyType('f', 8);
    default:
      return nullptr;
  }
}

absl::Status TakeValues(std::string_view values, bool big_endian,
                        Array& array) {
  if (array.dims.size() > kMostDims) return Damaged();
  if (std::ranges::any_of(array.dims, [](int64_t size) { return size <= 0; }))
    return absl::InvalidArgumentError("it holds no values");
  const size_t width = array.type->bytes;
  if (networks::ElementCount(array.dims) * static_cast<double>(width) !=
      static_cast<double>(values.size())) {
    return absl::InvalidArgumentError(absl::StrCat(
        "it should hold ", networks::DimsText(array.dims), " values of ",
        array.type->name, ", but has ", values.size(),
        " bytes of them; it is truncated or damaged, so copy or "
        "save it again"));
  }
  array.bytes = values;
  for (size_t at = 0; big_endian && width > 1 && at < values.size();
       at += width)
    std::reverse(&array.bytes[at], &array.bytes[at + width]);
  return absl::OkStatus();
}

absl::StatusOr<Array> ParseIdx(std::string_view bytes) {
  Array array{.type = IdxType(bytes)};
  const size_t values_at = 4 + size_t{4} * static_cast<uint8_t>(bytes[3]);
  if (bytes.size() < values_at) return Damaged();
  for (size_t at = 4; at < values_at; at += 4) {
    int64_t& size = array.dims.emplace_back();
    for (const char byte : bytes.substr(at, 4))
      size = size * 256 + static_cast<uint8_t>(byte);
  }
  RETURN_IF_ERROR(TakeValues(bytes.substr(values_at), true, array));
  return array;
}

// In a header such as {'descr': '<f4', 'fortran_order': False, 'shape': (2,)}.
std::string_view HeaderEntry(std::string_view header, const std::string& key,
                             char last) {
  const size_t at = header.find("'" + key + "':");
  if (at == std::string_view::npos) return {};
  const std::string_view rest = StdView(absl::StripLeadingAsciiWhitespace(
      AbslView(header.substr(at + key.size() + 3))));
  return rest.substr(0, rest.find(last, 1));
}

// From Fortran's order, in which the first index changes fastest.
void Reorder(Array& array) {
  const size_t width = array.type->bytes;
  std::string ordered(array.bytes.size(), '\0');
  for (size_t from = 0; from < array.size(); ++from) {
    size_t to = 0;
    size_t rest = from;
    for (const int64_t size : array.dims) {
      to = to * size + rest % size;
      rest /= size;
    }
    array.bytes.copy(&ordered[to * width], width, from * width);
  }
  array.bytes = std::move(ordered);
}

absl::StatusOr<Array> ParseNumPy(std::string_view bytes) {
  if (bytes.size() < 12) return Damaged();
  const networks::ElementType* length_type =
      networks::NumPyType('u', bytes[6] == 1 ? 2 : 4);
  const size_t header_at = 8 + length_type->bytes;
  const auto length = static_cast<size_t>(length_type->Read(&bytes[8]));
  if (length > bytes.size() - header_at) return Damaged();
  const std::string_view header = bytes.substr(header_at, length);
  const std::string_view type = HeaderEntry(header, "descr", '\'');
  const std::string_view shape = HeaderEntry(header, "shape", ')');
  if (type.empty() || !shape.starts_with('(')) return Damaged();

  Array array{.type = type.size() == 4
                          ? networks::NumPyType(type[2], type[3] - '0')
                          : nullptr};
  if (array.type == nullptr)
    return absl::InvalidArgumentError(
        "it does not hold plain numbers; save it with .astype(\"float32\")");
  for (const absl::string_view size :
       absl::StrSplit(AbslView(shape.substr(1)), ',', absl::SkipWhitespace())) {
    if (!absl::SimpleAtoi(size, &array.dims.emplace_back())) return Damaged();
  }
  RETURN_IF_ERROR(
      TakeValues(bytes.substr(header_at + length), type[1] == '>', array));
  if (HeaderEntry(header, "fortran_order", ',').starts_with("True"))
    Reorder(array);
  return array;
}

absl::StatusOr<Array> ParseAny(std::string_view bytes) {
  std::string unpacked;
  if (bytes.starts_with(kGzipMark)) {
    ASSIGN_OR_RETURN(unpacked, Gunzip(bytes));
    bytes = unpacked;
  }
  if (bytes.starts_with(kNumPyMark)) return ParseNumPy(bytes);
  if (IdxType(bytes) != nullptr) return ParseIdx(bytes);
  return absl::InvalidArgumentError("it is neither an .npy nor an IDX file");
}

}  // namespace

bool LooksLikeArray(std::string_view bytes) {
  return bytes.starts_with(kNumPyMark) || bytes.starts_with(kGzipMark) ||
         IdxType(bytes) != nullptr;
}

absl::StatusOr<Array> ParseArray(std::string_view bytes,
                                 const std::string& name) {
  absl::StatusOr<Array> array = ParseAny(bytes);
  if (!array.ok())
    return absl::InvalidArgumentError(
        absl::StrCat("cannot use ", name, ": ", array.status().message()));
  array->name = name;
  return array;
}

absl::StatusOr<Array> ReadArray(const os::Path& path, const std::string& name) {
  ASSIGN_OR_RETURN(const std::string bytes, os::ReadFile(path, kMaxInputBytes));
  return ParseArray(bytes, name);
}

}  // namespace boardbench::samples
