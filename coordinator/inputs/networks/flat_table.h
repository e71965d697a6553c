// Checked reading of a FlatBuffer by field number, with no generated code.
#ifndef BOARDBENCH_COORDINATOR_INPUTS_NETWORKS_FLAT_TABLE_H_
#define BOARDBENCH_COORDINATOR_INPUTS_NETWORKS_FLAT_TABLE_H_

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string_view>
#include <vector>

namespace boardbench::networks {

struct FlatFile {
  std::string_view bytes;
  // Set by any read that leaves the file. That read finds nothing.
  bool damaged = false;
  // Tables may share a list, so a small file could ask for endless copies.
  size_t copied = 0;
};

// An absent table has no fields.
class FlatTable {
 public:
  FlatTable() = default;
  // `file` must outlive every table read from it.
  static FlatTable Root(FlatFile& file);

  bool present() const { return table_ != nullptr; }

  template <typename T>
  T Scalar(int field, T value = 0) const {
    if (const uint8_t* at = Field(field, sizeof value))
      std::memcpy(&value, at, sizeof value);
    return value;
  }

  template <typename T, typename Result = T>
  std::vector<Result> Numbers(int field) const {
    const std::string_view bytes = ToCopy(Bytes(field, sizeof(T)));
    // Copied byte by byte, since old converters do not align 64-bit numbers.
    std::vector<T> numbers(bytes.size() / sizeof(T));
    if (!bytes.empty()) std::memcpy(numbers.data(), bytes.data(), bytes.size());
    return {numbers.begin(), numbers.end()};
  }

  // A string's or a list's content.
  std::string_view Bytes(int field, size_t item_bytes = 1) const;
  // For strings that will be compared or copied.
  std::string_view Text(int field) const { return ToCopy(Bytes(field)); }
  std::vector<std::string_view> Texts(int field) const;
  FlatTable Child(int field) const;
  std::vector<FlatTable> Children(int field) const;

 private:
  static FlatTable At(FlatFile* file, const uint8_t* offset);
  const uint8_t* Field(int field, size_t size) const;
  std::string_view BytesAt(const uint8_t* offset, size_t item_bytes) const;
  std::string_view ToCopy(std::string_view stored) const;

  FlatFile* file_ = nullptr;
  const uint8_t* table_ = nullptr;
};

}  // namespace boardbench::networks

#endif  // BOARDBENCH_COORDINATOR_INPUTS_NETWORKS_FLAT_TABLE_H_
