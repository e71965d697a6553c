// SHA-256, as 64 lower-case hexadecimal digits.
#ifndef BOARDBENCH_COMMON_PKI_SHA256_H_
#define BOARDBENCH_COMMON_PKI_SHA256_H_

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "common/os/files.h"

struct SHA256state_st;

namespace boardbench::pki {

class Sha256 {
 public:
  Sha256();
  Sha256(Sha256&&) noexcept;
  ~Sha256();

  void Update(std::string_view bytes);

  template <typename T>
  void UpdateValues(std::span<const T> values) {
    Update({reinterpret_cast<const char*>(values.data()), values.size_bytes()});
  }

  // The bytes from `begin` to `end`, or to the file's end if that comes first.
  absl::Status UpdateFromFile(int fd, uint64_t begin, uint64_t end,
                              const os::Path& path);

  // Call once, after the last update.
  std::string Finish();

 private:
  std::unique_ptr<SHA256state_st> state_;
};

std::string Sha256Of(std::string_view bytes);

// Reads it in pieces.
absl::StatusOr<std::string> Sha256OfFile(const os::Path& path);

bool IsSha256(std::string_view text);

}  // namespace boardbench::pki

#endif  // BOARDBENCH_COMMON_PKI_SHA256_H_
