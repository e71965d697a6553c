#include "coordinator/lab/lab_keys.h"

#include <unistd.h>

#include <algorithm>
#include <system_error>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "common/base/status_macros.h"
#include "common/rpc/revocations.h"
#include "coordinator/fleet/fleet.h"
#include "coordinator/lab/authority.h"
#include "coordinator/lab/user_file.h"

namespace boardbench::lab {
namespace {

constexpr char kOwnName[] = "main";

absl::Status CheckHolder(const std::string& holder) {
  if (fleet::CheckDevice({.name = holder, .address = "any:1"}).ok())
    return absl::OkStatus();
  return absl::InvalidArgumentError(absl::StrCat(
      "\"", holder,
      "\" cannot name a coordinator: use letters, digits, '-', '_' and '.'"));
}

}  // namespace

absl::Status LabKeys::Prepare() const {
  if (os::Exists(pki::CertificatePath(directory_, pki::Role::kCoordinator)))
    return absl::OkStatus();
  // An authority is never replaced: every enrolled agent trusts it.
  if (!os::Exists(directory_ / "ca.pem")) {
    ASSIGN_OR_RETURN(const Authority authority, MakeAuthority());
    RETURN_IF_ERROR(os::MakeDirectories(directory_, 0700));
    RETURN_IF_ERROR(os::WriteFileAtomically(directory_ / "ca.key",
                                            authority.key, os::kPrivateFile));
    RETURN_IF_ERROR(
        os::WriteFileAtomically(directory_ / "ca.pem", authority.certificate));
  }
  ASSIGN_OR_RETURN(const pki::Credentials credentials,
                   IssueTo(pki::Role::kCoordinator, kOwnName));
  return pki::SaveCredentials(directory_, pki::Role::kCoordinator, credentials);
}

absl::StatusOr<std::string> LabKeys::AuthorityKey() const {
  if (CanIssue()) return os::ReadFile(directory_ / "ca.key");
  return absl::FailedPreconditionError(absl::StrCat(
      directory_.parent_path().string(),
      " has no keys/ca.key, so it cannot issue credentials or revoke them; "
      "do this in the lab that granted it"));
}

absl::StatusOr<pki::Credentials> LabKeys::IssueTo(
    pki::Role role, const std::string& holder) const {
  Authority authority;
  ASSIGN_OR_RETURN(authority.key, AuthorityKey());
  ASSIGN_OR_RETURN(authority.certificate, os::ReadFile(directory_ / "ca.pem"));
  if (role == pki::Role::kAgent) return Issue(authority, role, holder);
  const rpc::RevocationList revoked(directory_, authority.certificate);
  RETURN_IF_ERROR(revoked.All().status());
  return Issue(authority, role, holder, revoked.GenerationOf(holder));
}

absl::StatusOr<pki::Credentials> LabKeys::CoordinatorCredentials() const {
  absl::StatusOr<pki::Credentials> credentials =
      pki::LoadCredentials(directory_, pki::Role::kCoordinator);
  if (credentials.ok()) return credentials;
  return absl::DataLossError(absl::StrCat(
      credentials.status().message(), "; restore it, or delete ",
      pki::CertificatePath(directory_, pki::Role::kCoordinator).string(),
      " to have new credentials issued"));
}

absl::Status LabKeys::Grant(const std::string& holder,
                            const LabKeys& granted) const {
  RETURN_IF_ERROR(CheckHolder(holder));
  ASSIGN_OR_RETURN(const pki::Credentials credentials,
                   IssueTo(pki::Role::kCoordinator, holder));
  const absl::StatusOr<std::string> trusted =
      os::ReadFile(granted.directory_ / "ca.pem");
  if (granted.CanIssue() ||
      (trusted.ok() && *trusted != credentials.authority)) {
    return absl::InvalidArgumentError(
        absl::StrCat(granted.directory_.parent_path().string(),
                     " is a lab of its own; choose a new folder with --out"));
  }
  if (const auto foreign = pki::FindForeignCredentials(
          granted.directory_, pki::Role::kCoordinator, credentials.authority)) {
    return RefuseToReplace(*foreign);
  }
  RETURN_IF_ERROR(os::MakeDirectories(granted.directory_.parent_path(), 0700));
  RETURN_IF_ERROR(os::MakeDirectories(directory_ / "granted"));
  RETURN_IF_ERROR(os::WriteFileAtomically(
      directory_ / "granted" / (absl::AsciiStrToLower(holder) + ".pem"),
      credentials.certificate));
  RETURN_IF_ERROR(pki::SaveCredentials(granted.directory_,
                                       pki::Role::kCoordinator, credentials));
  return CopyRevocationsTo(granted.directory_, credentials.authority);
}

std::vector<std::string> LabKeys::Holders() const {
  std::vector<std::string> holders = {kOwnName};
  std::error_code ignored;
  for (const auto& file :
       std::filesystem::directory_iterator(directory_ / "granted", ignored)) {
    if (file.path().extension() == ".pem" && file.path().stem() != kOwnName)
      holders.push_back(file.path().stem());
  }
  std::sort(holders.begin(), holders.end());
  return holders;
}

absl::Status LabKeys::Revoke(const std::string& holder) const {
  RETURN_IF_ERROR(CheckHolder(holder));
  ASSIGN_OR_RETURN(const std::string key, AuthorityKey());
  ASSIGN_OR_RETURN(const std::string authority,
                   os::ReadFile(directory_ / "ca.pem"));
  rpc::RevocationList revoked(directory_, authority);
  RETURN_IF_ERROR(revoked.All().status());
  ASSIGN_OR_RETURN(
      const v1::Revocation revocation,
      rpc::SignRevocation(holder, revoked.GenerationOf(holder) + 1, key));
  RETURN_IF_ERROR(revoked.Learn(revocation));
  if (revoked.GenerationOf(holder) != revocation.generation()) {
    return absl::DataLossError(
        "the lab's ca.key is not the key of its ca.pem; restore both from a "
        "backup");
  }
  if (revocation.holder() != kOwnName) return absl::OkStatus();
  // Should this be cut short, Prepare finishes it.
  const os::Path own =
      pki::CertificatePath(directory_, pki::Role::kCoordinator);
  if (unlink(own.c_str()) != 0) return os::FileError("remove", own);
  return Prepare();
}

absl::StatusOr<std::vector<v1::Revocation>> LabKeys::Revocations() const {
  const rpc::RevocationList revoked(
      directory_, os::ReadFile(directory_ / "ca.pem").value_or(""));
  return revoked.All();
}

absl::Status LabKeys::CopyRevocationsTo(const os::Path& directory,
                                        const std::string& authority) const {
  ASSIGN_OR_RETURN(const std::vector<v1::Revocation> all, Revocations());
  rpc::RevocationList copy(directory, authority);
  for (const v1::Revocation& revocation : all)
    RETURN_IF_ERROR(copy.Learn(revocation));
  return absl::OkStatus();
}

}  // namespace boardbench::lab
