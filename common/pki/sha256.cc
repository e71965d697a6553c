#include "common/pki/sha256.h"

#include <fcntl.h>
#include <openssl/sha.h>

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
  constexpr size_t kPieceBytes = size_t{1} << 20;
  ASSIGN_OR_RETURN(const os::Fd fd, os::OpenFile(path, O_RDONLY | O_NONBLOCK));
  Sha256 hash;
  for (size_t offset = 0;;) {
    ASSIGN_OR_RETURN(const std::string piece,
                     os::ReadAt(fd.get(), offset, kPieceBytes, path));
    if (piece.empty()) return hash.Finish();
    hash.Update(piece);
    offset += piece.size();
  }
}

bool IsSha256(std::string_view text) {
  return text.size() == size_t{2} * SHA256_DIGEST_LENGTH &&
         text.find_first_not_of("0123456789abcdef") == std::string_view::npos;
}

}  // namespace boardbench::pki

#pragma GCC diagnostic pop
