#include "common/pki/sha256.h"

#include <fcntl.h>
#include <openssl/sha.h>

#include <algorithm>

#include "absl/strings/escaping.h"
#include "common/base/status_macros.h"

// The EVP interface first loads providers and a configuration file, which
// would add milliseconds and megabytes to every round.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"

namespace boardbench::pki {

Sha256::Sha256() : state_(std::make_unique<SHA256_CTX>()) {
  SHA256_Init(state_.get());
}

Sha256::Sha256(Sha256&&) noexcept = default;
Sha256::~Sha256() = default;

void Sha256::Update(std::string_view bytes) {
  SHA256_Update(state_.get(), bytes.data(), bytes.size());
}

absl::Status Sha256::UpdateFromFile(int fd, uint64_t begin, uint64_t end,
                                    const os::Path& path) {
  constexpr uint64_t kPieceBytes = 1 << 16;
  while (begin < end) {
    ASSIGN_OR_RETURN(
        const std::string piece,
        os::ReadAt(fd, begin, std::min(kPieceBytes, end - begin), path));
    if (piece.empty()) break;
    Update(piece);
    begin += piece.size();
  }
  return absl::OkStatus();
}

std::string Sha256::Finish() {
  std::string digest(SHA256_DIGEST_LENGTH, '\0');
  SHA256_Final(reinterpret_cast<unsigned char*>(digest.data()), state_.get());
  return absl::BytesToHexString(digest);
}

std::string Sha256Of(std::string_view bytes) {
  Sha256 hash;
  hash.Update(bytes);
  return hash.Finish();
}

absl::StatusOr<std::string> Sha256OfFile(const os::Path& path) {
  ASSIGN_OR_RETURN(const os::Fd fd, os::OpenFile(path, O_RDONLY | O_NONBLOCK));
  Sha256 hash;
  RETURN_IF_ERROR(hash.UpdateFromFile(fd.get(), 0, UINT64_MAX, path));
  return hash.Finish();
}

bool IsSha256(std::string_view text) {
  return text.size() == size_t{2} * SHA256_DIGEST_LENGTH &&
         text.find_first_not_of("0123456789abcdef") == std::string_view::npos;
}

}  // namespace boardbench::pki

#pragma GCC diagnostic pop
