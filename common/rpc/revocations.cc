#include "common/rpc/revocations.h"

#include <openssl/evp.h>

#include <limits>
#include <memory>
#include <system_error>
#include <utility>

#include "absl/algorithm/container.h"
#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "common/base/status_macros.h"
#include "common/os/folder_sync.h"
#include "common/pki/credentials.h"
#include "common/pki/pem.h"
#include "common/pki/sha256.h"

namespace boardbench::rpc {
namespace {

constexpr std::string_view kGenerationSuffix = ".generation.boardbench";
constexpr char kExtension[] = ".revoked";
constexpr size_t kMaxEntryBytes = 4096;

using Digest = std::unique_ptr<EVP_MD_CTX, decltype(&EVP_MD_CTX_free)>;

const unsigned char* Bytes(const std::string& text) {
  return reinterpret_cast<const unsigned char*>(text.data());
}

std::string SignedText(const v1::Revocation& revocation) {
  return absl::StrCat("boardbench revocation\n", revocation.holder(), "\n",
                      revocation.generation());
}

// The name becomes a file's.
bool IsHolderName(const std::string& name) {
  constexpr size_t kLongest = 63;
  return !name.empty() && name.size() <= kLongest &&
         absl::c_all_of(name, [](char c) {
           return absl::ascii_isalnum(c) || c == '-' || c == '_' || c == '.';
         });
}

bool IsSignedBy(const v1::Revocation& revocation,
                const std::string& authority) {
  const pki::OpenSslPtr<X509> certificate = pki::ParseCertificate(authority);
  const Digest digest(EVP_MD_CTX_new(), &EVP_MD_CTX_free);
  const std::string text = SignedText(revocation);
  return certificate && IsHolderName(revocation.holder()) &&
         EVP_DigestVerifyInit(digest.get(), nullptr, EVP_sha256(), nullptr,
                              X509_get0_pubkey(certificate.get())) == 1 &&
         EVP_DigestVerify(digest.get(), Bytes(revocation.signature()),
                          revocation.signature().size(), Bytes(text),
                          text.size()) == 1;
}

// An agent that joins another lab leaves the first one's list behind.
std::string FolderFor(std::string authority) {
  std::erase_if(authority, absl::ascii_isspace);
  return pki::Sha256Of(authority).substr(0, 16);
}

}  // namespace

std::string GenerationName(uint32_t generation) {
  return std::to_string(generation).append(kGenerationSuffix);
}

std::optional<Caller> CallerNamed(const std::vector<std::string_view>& names) {
  const std::string role = pki::CertifiedName(pki::Role::kCoordinator, "");
  Caller caller;
  for (const std::string_view name : names) {
    if (name.ends_with(role)) {
      caller.name = name.substr(0, name.size() - role.size());
    } else if (name.ends_with(kGenerationSuffix) &&
               !absl::SimpleAtoi(
                   std::string(
                       name.substr(0, name.size() - kGenerationSuffix.size())),
                   &caller.generation)) {
      return std::nullopt;
    }
  }
  if (caller.name.empty()) return std::nullopt;
  return caller;
}

absl::StatusOr<v1::Revocation> SignRevocation(
    const std::string& holder, uint32_t generation,
    const std::string& authority_key) {
  v1::Revocation revocation;
  revocation.set_holder(absl::AsciiStrToLower(holder));
  revocation.set_generation(generation);
  const std::string text = SignedText(revocation);
  const pki::OpenSslPtr<EVP_PKEY> key = pki::ParseKey(authority_key);
  const Digest digest(EVP_MD_CTX_new(), &EVP_MD_CTX_free);
  unsigned char signature[1024];
  size_t size = sizeof signature;
  if (!key ||
      EVP_DigestSignInit(digest.get(), nullptr, EVP_sha256(), nullptr,
                         key.get()) != 1 ||
      EVP_DigestSign(digest.get(), signature, &size, Bytes(text),
                     text.size()) != 1) {
    return absl::DataLossError(
        "the lab's ca.key is damaged; restore it from a backup");
  }
  revocation.set_signature(signature, size);
  return revocation;
}

RevocationList::RevocationList(const os::Path& directory, std::string authority)
    : authority_(std::move(authority)),
      directory_(directory / "revoked" / FolderFor(authority_)) {
  std::error_code ignored;
  for (const auto& file :
       std::filesystem::directory_iterator(directory_, ignored)) {
    if (file.path().extension() != kExtension) continue;
    const std::string holder = file.path().stem();
    Entry& entry = entries_[holder];
    v1::Revocation revocation;
    if (revocation.ParseFromString(
            os::ReadFile(file.path(), kMaxEntryBytes).value_or("")) &&
        revocation.holder() == holder && IsSignedBy(revocation, authority_)) {
      entry.revocation = std::move(revocation);
    }
  }
}

absl::Status RevocationList::Learn(const v1::Revocation& revocation) {
  const MutexLock lock(mutex_);
  if (const auto known = entries_.find(revocation.holder());
      known != entries_.end()) {
    const auto& [earlier, saved] = known->second;
    if (earlier &&
        (earlier->generation() > revocation.generation() ||
         (earlier->generation() == revocation.generation() && saved))) {
      return absl::OkStatus();
    }
  }
  if (!IsSignedBy(revocation, authority_)) return absl::OkStatus();
  Entry& entry = entries_[revocation.holder()];
  entry = {.revocation = revocation, .saved = false};
  entry.revocation->DiscardUnknownFields();
  RETURN_IF_ERROR(os::MakeDirectories(directory_));
  RETURN_IF_ERROR(os::WriteFileAtomically(
      PathOf(revocation.holder()), entry.revocation->SerializeAsString()));
  os::SyncParents(directory_, 2);
  entry.saved = true;
  return absl::OkStatus();
}

uint32_t RevocationList::GenerationOf(const std::string& holder) const {
  const MutexLock lock(mutex_);
  const auto found = entries_.find(absl::AsciiStrToLower(holder));
  if (found == entries_.end()) return 0;
  const std::optional<v1::Revocation>& revocation = found->second.revocation;
  return revocation ? revocation->generation()
                    : std::numeric_limits<uint32_t>::max();
}

bool RevocationList::Refuses(const Caller& caller) const {
  return caller.generation < GenerationOf(caller.name);
}

absl::StatusOr<std::vector<v1::Revocation>> RevocationList::All() const {
  const MutexLock lock(mutex_);
  std::vector<v1::Revocation> all;
  for (const auto& [holder, entry] : entries_) {
    if (!entry.revocation) {
      return absl::DataLossError(
          absl::StrCat(PathOf(holder).string(),
                       " is damaged; restore it from a backup, or "
                       "copy it from an agent's folder"));
    }
    all.push_back(*entry.revocation);
  }
  return all;
}

os::Path RevocationList::PathOf(const std::string& holder) const {
  return directory_ / (holder + kExtension);
}

}  // namespace boardbench::rpc
