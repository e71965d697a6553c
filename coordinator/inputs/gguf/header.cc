#include "coordinator/inputs/gguf/header.h"

#include <fcntl.h>
#include <sys/stat.h>

#include <algorithm>
#include <bit>
#include <string_view>
#include <system_error>
#include <utility>

#include "absl/strings/str_cat.h"
#include "common/base/status_macros.h"
#include "common/base/text.h"
#include "coordinator/inputs/gguf/other_formats.h"

namespace boardbench::gguf {
namespace {

constexpr std::string_view kMagic = "GGUF";
// The largest vocabularies make headers of about 16 MiB.
constexpr uint64_t kMostHeaderBytes = uint64_t{64} << 20;
constexpr uint64_t kMostKeys = 1024;
constexpr uint64_t kMostTokens = uint64_t{1} << 20;
constexpr uint64_t kLongestKeptText = 512;
constexpr uint64_t kMostElements = uint64_t{1} << 48;

enum ValueType : uint8_t {
  kUint8,
  kInt8,
  kUint16,
  kInt16,
  kUint32,
  kInt32,
  kFloat32,
  kBool,
  kString,
  kArray,
  kUint64,
  kInt64,
  kFloat64,
  kValueTypes,
};
// A string's and an array's are not fixed.
constexpr size_t kValueBytes[kValueTypes] = {1, 1, 2, 2, 4, 4, 4,
                                             1, 0, 0, 8, 8, 8};

// Reads a file from its start, a piece at a time.
class Cursor {
 public:
  Cursor(int fd, uint64_t size, const std::string& name)
      : fd_(fd), size_(size), name_(name) {}

  uint64_t at() const { return at_; }

  template <typename... Parts>
  absl::Status Refusal(const Parts&... parts) const {
    return absl::InvalidArgumentError(absl::StrCat(name_, " ", parts...));
  }
  template <typename... Parts>
  absl::Status Damage(const Parts&... parts) const {
    return Refusal("is damaged: ", parts..., "; download it again");
  }

  absl::Status Skip(uint64_t bytes) {
    if (bytes > kMostHeaderBytes - at_)
      return Damage("its header claims over ", FormatBytes(kMostHeaderBytes));
    if (bytes > size_ - at_) return EndsInHeader();
    at_ += bytes;
    return absl::OkStatus();
  }

  // It lasts until the next call.
  absl::StatusOr<std::string_view> Bytes(size_t count) {
    constexpr size_t kPieceBytes = size_t{1} << 16;
    const uint64_t begin = at_;
    RETURN_IF_ERROR(Skip(count));
    if (at_ > piece_at_ + piece_.size()) {
      piece_at_ = begin;
      ASSIGN_OR_RETURN(
          piece_, os::ReadAt(fd_, begin, std::max(count, kPieceBytes), name_));
      if (piece_.size() < count) return EndsInHeader();
    }
    return std::string_view(piece_).substr(begin - piece_at_, count);
  }

  absl::StatusOr<uint64_t> Unsigned(size_t width) {
    ASSIGN_OR_RETURN(const std::string_view bytes, Bytes(width));
    uint64_t number = 0;
    for (size_t i = 0; i < width; ++i)
      number |= uint64_t{static_cast<uint8_t>(bytes[i])} << (8 * i);
    return number;
  }

  absl::StatusOr<uint64_t> CountUpTo(uint64_t most, const char* things) {
    ASSIGN_OR_RETURN(const uint64_t count, Unsigned(8));
    if (count > most) return Damage("it claims ", count, " ", things);
    return count;
  }

  // A long one is passed over, and reads as empty.
  absl::StatusOr<std::string> Text() {
    ASSIGN_OR_RETURN(const uint64_t length, Unsigned(8));
    if (length > kLongestKeptText) {
      RETURN_IF_ERROR(Skip(length));
      return "";
    }
    ASSIGN_OR_RETURN(const std::string_view text, Bytes(length));
    return std::string(text);
  }

 private:
  absl::Status EndsInHeader() const {
    return Refusal("is cut short: it ends inside its header, after ",
                   FormatBytes(size_), "; download it again");
  }

  int fd_;
  uint64_t size_;
  const std::string& name_;
  uint64_t at_ = 0;
  std::string piece_;
  uint64_t piece_at_ = 0;
};

absl::Status ReadVersion(Cursor& file) {
  ASSIGN_OR_RETURN(const uint64_t version, file.Unsigned(4));
  if (version == 2 || version == 3) return absl::OkStatus();
  if (version == 1) {
    return file.Refusal(
        "is GGUF version 1, which llama.cpp no longer reads; download a newer "
        "file of the model");
  }
  if (version != 0 && version % (1 << 24) == 0) {
    return file.Refusal(
        "is big-endian, for machines such as IBM Z; download the usual file, "
        "or convert it with llama.cpp's gguf_convert_endian.py");
  }
  return file.Refusal("claims GGUF version ", version,
                      ", and 2 and 3 are known; download it again, or upgrade "
                      "boardbench");
}

absl::Status ReadNumbers(Cursor& file, uint64_t type, uint64_t count,
                         std::vector<uint32_t>& numbers) {
  const size_t width = kValueBytes[type];
  const bool is_signed =
      type == kInt8 || type == kInt16 || type == kInt32 || type == kInt64;
  numbers.clear();
  for (uint64_t i = 0; i < count; ++i) {
    ASSIGN_OR_RETURN(const uint64_t bits, file.Unsigned(width));
    const bool is_negative = is_signed && bits >> (8 * width - 1) != 0;
    numbers.push_back(is_negative ? 0 : std::min<uint64_t>(bits, UINT32_MAX));
  }
  return absl::OkStatus();
}

absl::Status ReadTexts(Cursor& file, const std::string& key, uint64_t count,
                       Header& header) {
  const bool are_tokens = key == "tokenizer.ggml.tokens";
  if (are_tokens && header.tokens.size() + count > kMostTokens)
    return file.Damage("it claims ", count, " tokens");
  for (uint64_t i = 0; i < count; ++i) {
    ASSIGN_OR_RETURN(std::string text, file.Text());
    if (are_tokens) header.tokens.push_back(std::move(text));
  }
  return absl::OkStatus();
}

absl::Status ReadKey(Cursor& file, Header& header) {
  ASSIGN_OR_RETURN(const std::string key, file.Text());
  ASSIGN_OR_RETURN(uint64_t type, file.Unsigned(4));
  if (type == kString) {
    ASSIGN_OR_RETURN(header.texts[key], file.Text());
    return absl::OkStatus();
  }
  uint64_t count = 1;
  if (type == kArray) {
    ASSIGN_OR_RETURN(type, file.Unsigned(4));
    ASSIGN_OR_RETURN(count, file.CountUpTo(kMostHeaderBytes, "values"));
  }
  if (type >= kValueTypes || type == kArray)
    return file.Damage("the key \"", Printable(key), "\" has no known type");
  if (type == kString) return ReadTexts(file, key, count, header);
  if (type == kFloat32 || type == kFloat64 || count > kMostLayers)
    return file.Skip(count * kValueBytes[type]);
  return ReadNumbers(file, type, count, header.numbers[key]);
}

// Its offset counts from the start of the weights.
absl::StatusOr<Tensor> ReadTensor(Cursor& file) {
  constexpr uint64_t kMostDims = 4;
  Tensor tensor{.elements = 1};
  ASSIGN_OR_RETURN(tensor.name, file.Text());
  const auto misshapen = [&] {
    return file.Damage("the tensor \"", Printable(tensor.name),
                       "\" has an impossible shape or place");
  };
  ASSIGN_OR_RETURN(const uint64_t rank, file.Unsigned(4));
  if (rank > kMostDims) return misshapen();
  for (uint64_t i = 0; i < rank; ++i) {
    ASSIGN_OR_RETURN(const uint64_t size, file.Unsigned(8));
    if (size > kMostElements / std::max<uint64_t>(tensor.elements, 1))
      return misshapen();
    tensor.dims.push_back(size);
    tensor.elements *= size;
  }
  ASSIGN_OR_RETURN(const uint64_t code, file.Unsigned(4));
  tensor.type = FindTensorType(code);
  if (tensor.type == nullptr) {
    return file.Refusal(
        "stores \"", Printable(tensor.name), "\" as type ", code,
        ", which llama.cpp has dropped, or added since this release; take "
        "another quantisation, such as Q4_0");
  }
  ASSIGN_OR_RETURN(tensor.offset, file.Unsigned(8));
  const uint64_t row = tensor.dims.empty() ? 1 : tensor.dims.front();
  if (row % tensor.type->block_elements != 0 || tensor.offset > kMostElements)
    return misshapen();
  tensor.bytes =
      tensor.elements / tensor.type->block_elements * tensor.type->block_bytes;
  return tensor;
}

// `file` is at the header's end.
absl::Status PlaceTensors(const Cursor& file, uint64_t file_bytes,
                          Header& header) {
  const uint64_t alignment = header.Number("general.alignment").value_or(32);
  if (!std::has_single_bit(alignment))
    return file.Damage("its alignment is ", alignment);
  const uint64_t start = (file.at() + alignment - 1) / alignment * alignment;
  std::ranges::stable_sort(header.tensors, {}, &Tensor::offset);
  uint64_t end = 0;
  for (Tensor& tensor : header.tensors) {
    tensor.offset += start;
    if (tensor.offset < end || tensor.offset % alignment != 0) {
      return file.Damage("the tensor \"", Printable(tensor.name),
                         "\" is out of place");
    }
    end = tensor.offset + tensor.bytes;
  }
  if (end <= file_bytes) return absl::OkStatus();
  return file.Refusal("is cut short: it lacks the last ",
                      FormatBytes(end - file_bytes), " of ", FormatBytes(end),
                      "; let its download finish, or download it again");
}

}  // namespace

std::string Header::Text(const std::string& key) const {
  const auto found = texts.find(key);
  return found == texts.end() ? "" : found->second;
}

std::optional<uint32_t> Header::Number(const std::string& key,
                                       size_t layer) const {
  const auto found = numbers.find(key);
  if (found == numbers.end()) return std::nullopt;
  const std::vector<uint32_t>& values = found->second;
  if (values.size() == 1) return values.front();
  return layer < values.size() ? std::optional(values[layer]) : std::nullopt;
}

bool StartsAsGguf(const os::Path& path) {
  // Opening a pipe could take it from its reader.
  std::error_code ignored;
  if (!std::filesystem::is_regular_file(path, ignored)) return false;
  const absl::StatusOr<os::Fd> fd = os::OpenFile(path, O_RDONLY);
  return fd.ok() &&
         os::ReadAt(fd->get(), 0, kMagic.size(), path).value_or("") == kMagic;
}

absl::StatusOr<Header> ReadHeader(const os::Path& path,
                                  const std::string& name) {
  constexpr size_t kTellingBytes = 64;
  ASSIGN_OR_RETURN(const os::Fd fd, os::OpenFile(path, O_RDONLY | O_NONBLOCK));
  struct stat facts {};
  if (fstat(fd.get(), &facts) != 0) return os::FileError("read", path);
  Cursor file(fd.get(), facts.st_size, name);
  if (!S_ISREG(facts.st_mode))
    return file.Refusal("is not an ordinary file; name a .gguf file");
  ASSIGN_OR_RETURN(const std::string start,
                   os::ReadAt(fd.get(), 0, kTellingBytes, path));
  if (!start.starts_with(kMagic)) return file.Refusal(WhatElse(start));
  RETURN_IF_ERROR(file.Skip(kMagic.size()));
  RETURN_IF_ERROR(ReadVersion(file));
  ASSIGN_OR_RETURN(const uint64_t tensors,
                   file.CountUpTo(kMostTensors, "tensors"));
  ASSIGN_OR_RETURN(const uint64_t keys, file.CountUpTo(kMostKeys, "keys"));
  Header header{.path = path};
  for (uint64_t i = 0; i < keys; ++i) RETURN_IF_ERROR(ReadKey(file, header));
  for (uint64_t i = 0; i < tensors; ++i) {
    ASSIGN_OR_RETURN(header.tensors.emplace_back(), ReadTensor(file));
  }
  RETURN_IF_ERROR(PlaceTensors(file, facts.st_size, header));
  return header;
}

}  // namespace boardbench::gguf
