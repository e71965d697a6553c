// The part of Lab that issues and revokes credentials.

#include <algorithm>
#include <system_error>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "common/base/status_macros.h"
#include "common/pki/revocations.h"
#include "coordinator/lab/authority.h"
#include "coordinator/lab/lab.h"
#include "coordinator/lab/user_file.h"

namespace boardbench {
namespace {

constexpr char kOwnName[] = "main";

absl::Status CheckHolder(const std::string& holder) {
  if (CheckDevice({.name = holder, .address = "any:1"}).ok())
    return absl::OkStatus();
  return absl::InvalidArgumentError(absl::StrCat(
      "\"", holder,
      "\" cannot name a coordinator: use letters, digits, '-', '_' and '.'"));
}

}  // namespace

absl::Status Lab::MakeKeys() const {
  // An authority is never replaced: every enrolled agent trusts it.
  if (!Exists(keys_path() / "ca.pem")) {
    ASSIGN_OR_RETURN(const Authority authority, MakeAuthority());
    RETURN_IF_ERROR(MakeDirectories(keys_path(), 0700));
    RETURN_IF_ERROR(WriteFileAtomically(keys_path() / "ca.key", authority.key,
                                        kPrivateFile));
    RETURN_IF_ERROR(
        WriteFileAtomically(keys_path() / "ca.pem", authority.certificate));
  }
  ASSIGN_OR_RETURN(const Credentials credentials,
                   IssueTo(Role::kCoordinator, kOwnName));
  return SaveCredentials(keys_path(), Role::kCoordinator, credentials);
}

absl::StatusOr<std::string> Lab::AuthorityKey() const {
  if (Exists(keys_path() / "ca.key")) return ReadFile(keys_path() / "ca.key");
  return absl::FailedPreconditionError(absl::StrCat(
      directory_.string(),
      " has no keys/ca.key, so it cannot issue credentials or revoke them; "
      "do this in the lab that granted it"));
}

absl::StatusOr<Credentials> Lab::IssueTo(Role role,
                                         const std::string& holder) const {
  Authority authority;
  ASSIGN_OR_RETURN(authority.key, AuthorityKey());
  ASSIGN_OR_RETURN(authority.certificate, ReadFile(keys_path() / "ca.pem"));
  if (role == Role::kAgent) return Issue(authority, role, holder);
  const RevocationList revoked(keys_path(), authority.certificate);
  RETURN_IF_ERROR(revoked.All().status());
  return Issue(authority, role, holder, revoked.GenerationOf(holder));
}

absl::StatusOr<Credentials> Lab::CoordinatorCredentials() const {
  absl::StatusOr<Credentials> credentials =
      LoadCredentials(keys_path(), Role::kCoordinator);
  if (credentials.ok()) return credentials;
  return absl::DataLossError(
      absl::StrCat(credentials.status().message(), "; restore it, or delete ",
                   CertificatePath(keys_path(), Role::kCoordinator).string(),
                   " to have new credentials issued"));
}

absl::Status Lab::GrantKeys(const std::string& holder,
                            const Lab& granted) const {
  RETURN_IF_ERROR(CheckHolder(holder));
  ASSIGN_OR_RETURN(const Credentials credentials,
                   IssueTo(Role::kCoordinator, holder));
  const absl::StatusOr<std::string> trusted =
      ReadFile(granted.keys_path() / "ca.pem");
  if (Exists(granted.keys_path() / "ca.key") ||
      (trusted.ok() && *trusted != credentials.authority)) {
    return absl::InvalidArgumentError(
        absl::StrCat(granted.directory_.string(),
                     " is a lab of its own; choose a new folder with --out"));
  }
  if (const auto foreign = FindForeignCredentials(
          granted.keys_path(), Role::kCoordinator, credentials.authority)) {
    return RefuseToReplace(*foreign);
  }
  RETURN_IF_ERROR(MakeDirectories(granted.directory_, 0700));
  RETURN_IF_ERROR(MakeDirectories(keys_path() / "granted"));
  RETURN_IF_ERROR(WriteFileAtomically(
      keys_path() / "granted" / (absl::AsciiStrToLower(holder) + ".pem"),
      credentials.certificate));
  RETURN_IF_ERROR(
      SaveCredentials(granted.keys_path(), Role::kCoordinator, credentials));
  return CopyRevocationsTo(granted.keys_path(), credentials.authority);
}

std::vector<std::string> Lab::Holders() const {
  std::vector<std::string> holders = {kOwnName};
  std::error_code ignored;
  for (const auto& file :
       std::filesystem::directory_iterator(keys_path() / "granted", ignored)) {
    if (file.path().extension() == ".pem" && file.path().stem() != kOwnName)
      holders.push_back(file.path().stem());
  }
  std::sort(holders.begin(), holders.end());
  return holders;
}

absl::Status Lab::Revoke(const std::string& holder) const {
  RETURN_IF_ERROR(CheckHolder(holder));
  ASSIGN_OR_RETURN(const std::string key, AuthorityKey());
  ASSIGN_OR_RETURN(const Fd lock, Lock());
  ASSIGN_OR_RETURN(const std::string authority,
                   ReadFile(keys_path() / "ca.pem"));
  RevocationList revoked(keys_path(), authority);
  RETURN_IF_ERROR(revoked.All().status());
  ASSIGN_OR_RETURN(
      const v1::Revocation revocation,
      SignRevocation(holder, revoked.GenerationOf(holder) + 1, key));
  RETURN_IF_ERROR(revoked.Learn(revocation));
  if (revoked.GenerationOf(holder) != revocation.generation()) {
    return absl::DataLossError(
        "the lab's ca.key is not the key of its ca.pem; restore both from a "
        "backup");
  }
  if (revocation.holder() != kOwnName) return absl::OkStatus();
  // Should this be cut short, Prepare finishes it.
  std::error_code ignored;
  std::filesystem::remove(CertificatePath(keys_path(), Role::kCoordinator),
                          ignored);
  return MakeKeys();
}

absl::StatusOr<std::vector<v1::Revocation>> Lab::Revocations() const {
  const RevocationList revoked(keys_path(),
                               ReadFile(keys_path() / "ca.pem").value_or(""));
  return revoked.All();
}

absl::Status Lab::CopyRevocationsTo(const Path& directory,
                                    const std::string& authority) const {
  ASSIGN_OR_RETURN(const std::vector<v1::Revocation> all, Revocations());
  RevocationList copy(directory, authority);
  for (const v1::Revocation& revocation : all)
    RETURN_IF_ERROR(copy.Learn(revocation));
  return absl::OkStatus();
}

}  // namespace boardbench
