// NumPy's .npy files and MNIST's IDX files, plain or gzipped.
#ifndef BOARDBENCH_COORDINATOR_INPUTS_SAMPLES_ARRAY_FILE_H_
#define BOARDBENCH_COORDINATOR_INPUTS_SAMPLES_ARRAY_FILE_H_

#include <cstddef>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "common/os/files.h"
#include "coordinator/inputs/networks/element_type.h"

namespace boardbench::samples {

// The most that a case's inputs may take, since they are held in memory.
inline constexpr size_t kMaxInputBytes = size_t{2} << 30;

struct Array {
  // Its file, for messages.
  std::string name;
  const networks::ElementType* type = nullptr;
  // None is 0.
  networks::Dims dims;
  // Little-endian, with the last index changing fastest.
  std::string bytes;

  size_t size() const { return bytes.size() / type->bytes; }
  double At(size_t index) const {
    return type->Read(&bytes[index * type->bytes]);
  }
};

// Whether a file that starts so claims to be one.
bool LooksLikeArray(std::string_view bytes);

absl::StatusOr<Array> ParseArray(std::string_view bytes,
                                 const std::string& name);
absl::StatusOr<Array> ReadArray(const os::Path& path, const std::string& name);

}  // namespace boardbench::samples

#endif  // BOARDBENCH_COORDINATOR_INPUTS_SAMPLES_ARRAY_FILE_H_
