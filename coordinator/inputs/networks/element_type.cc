#include "coordinator/inputs/networks/element_type.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <iterator>
#include <limits>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"

namespace boardbench::networks {
namespace {

static_assert(std::endian::native == std::endian::little);

constexpr ElementType kTypes[] = {
    {"float16", 'f', 2, 1, 10},  {"float32", 'f', 4, 0, 1},
    {"float64", 'f', 8, 10, 11}, {"int8", 'i', 1, 9, 3},
    {"int16", 'i', 2, 7, 5},     {"int32", 'i', 4, 2, 6},
    {"int64", 'i', 8, 4, 7},     {"uint8", 'u', 1, 3, 2},
    {"uint16", 'u', 2, 16, 4},   {"uint32", 'u', 4, 15, 12},
    {"uint64", 'u', 8, 12, 13},  {"bool", 'b', 1, 6, 9}};

template <typename Matches>
const ElementType* Find(Matches matches) {
  const ElementType* found = std::ranges::find_if(kTypes, matches);
  return found == std::end(kTypes) ? nullptr : found;
}

uint64_t HalfBits(double value) {
  const uint64_t sign = std::signbit(value) ? 0x8000 : 0;
  if (std::isnan(value)) return 0x7e00;
  if (std::abs(value) >= 65520) return sign | 0x7c00;
  // Rounding up carries into the exponent by itself.
  const int exponent = value == 0 ? -14 : std::max(std::ilogb(value), -14);
  const double steps =
      std::nearbyint(std::ldexp(std::abs(value), 10 - exponent));
  return sign | static_cast<uint64_t>((exponent + 14) * 1024 + steps);
}

double HalfValue(uint64_t bits) {
  const int exponent = static_cast<int>(bits >> 10 & 31);
  const auto fraction = static_cast<double>(bits & 1023);
  double size = exponent == 0 ? std::ldexp(fraction, -24)
                              : std::ldexp(fraction + 1024, exponent - 25);
  if (exponent == 31) {
    size = fraction == 0 ? std::numeric_limits<double>::infinity()
                         : std::numeric_limits<double>::quiet_NaN();
  }
  return (bits & 0x8000) != 0 ? -size : size;
}

}  // namespace

double ElementType::Lowest() const {
  return kind == 'i' ? -std::ldexp(1, static_cast<int>(8 * bytes) - 1) : 0;
}

double ElementType::Highest() const {
  if (kind == 'b') return 1;
  const double beyond = Lowest() + std::ldexp(1, static_cast<int>(8 * bytes));
  return std::floor(std::nextafter(beyond, 0));
}

void ElementType::Append(double value, std::string& out) const {
  uint64_t bits = 0;
  if (is_float()) {
    bits = bytes == 2   ? HalfBits(value)
           : bytes == 4 ? std::bit_cast<uint32_t>(static_cast<float>(value))
                        : std::bit_cast<uint64_t>(value);
  } else if (!std::isnan(value)) {
    const double whole = std::clamp(std::nearbyint(value), Lowest(), Highest());
    bits = whole < 0 ? static_cast<uint64_t>(static_cast<int64_t>(whole))
                     : static_cast<uint64_t>(whole);
  }
  out.append(reinterpret_cast<const char*>(&bits), bytes);
}

double ElementType::Read(const char* at) const {
  uint64_t bits = 0;
  std::memcpy(&bits, at, bytes);
  if (is_float()) {
    return bytes == 2   ? HalfValue(bits)
           : bytes == 4 ? std::bit_cast<float>(static_cast<uint32_t>(bits))
                        : std::bit_cast<double>(bits);
  }
  if (kind != 'i') return static_cast<double>(bits);
  const size_t unused = 64 - 8 * bytes;
  return static_cast<double>(static_cast<int64_t>(bits << unused) >> unused);
}

const ElementType* NumPyType(char kind, size_t bytes) {
  return Find([&](const ElementType& type) {
    return type.kind == kind && type.bytes == bytes;
  });
}

const ElementType* LiteRtType(int code) {
  return Find([&](const ElementType& type) { return type.litert == code; });
}

const ElementType* OnnxType(uint64_t code) {
  return Find([&](const ElementType& type) {
    return static_cast<uint64_t>(type.onnx) == code;
  });
}

double ElementCount(std::span<const int64_t> dims) {
  double count = 1;
  for (const int64_t size : dims) count *= static_cast<double>(size);
  return count;
}

Dims Squeezed(std::span<const int64_t> dims) {
  Dims kept(dims.begin(), dims.end());
  std::erase(kept, 1);
  return kept;
}

std::string DimsText(std::span<const int64_t> dims) {
  if (dims.empty()) return "1";
  return absl::StrJoin(
      dims.begin(), dims.end(), "x", [](std::string* out, int64_t size) {
        absl::StrAppend(out, size < 0 ? "?" : absl::StrCat(size));
      });
}

}  // namespace boardbench::networks
