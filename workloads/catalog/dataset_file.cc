#include "workloads/catalog/dataset_file.h"

#include <bit>
#include <cstdint>
#include <cstring>

namespace boardbench::catalog {
namespace {

static_assert(std::endian::native == std::endian::little);

constexpr std::string_view kMagic = "BBTABLE1";

template <typename T>
void Append(const std::vector<T>& values, std::string& bytes) {
  bytes.append(reinterpret_cast<const char*>(values.data()),
               values.size() * sizeof(T));
}

template <typename T>
std::vector<T> Consume(size_t count, std::string_view& bytes) {
  std::vector<T> values(count);
  std::memcpy(values.data(), bytes.data(), count * sizeof(T));
  bytes.remove_prefix(count * sizeof(T));
  return values;
}

}  // namespace

std::string EncodeDataset(const Dataset& dataset) {
  std::string bytes(kMagic);
  Append<uint64_t>({dataset.rows(), dataset.features}, bytes);
  Append(dataset.x, bytes);
  Append(dataset.y, bytes);
  return bytes;
}

absl::StatusOr<Dataset> DecodeDataset(std::string_view bytes) {
  const absl::Status damaged =
      absl::DataLossError("the table that was sent to the device is damaged");
  if (!bytes.starts_with(kMagic) ||
      bytes.size() < kMagic.size() + 2 * sizeof(uint64_t)) {
    return damaged;
  }
  bytes.remove_prefix(kMagic.size());
  const std::vector<uint64_t> shape = Consume<uint64_t>(2, bytes);
  const uint64_t rows = shape[0];
  const uint64_t features = shape[1];
  const uint64_t values = bytes.size() / sizeof(double);
  if (rows == 0 || features == 0 || features >= values / rows ||
      rows * (features + 1) * sizeof(double) != bytes.size()) {
    return damaged;
  }
  Dataset dataset{.features = features};
  dataset.x = Consume<double>(rows * features, bytes);
  dataset.y = Consume<double>(rows, bytes);
  return dataset;
}

}  // namespace boardbench::catalog
