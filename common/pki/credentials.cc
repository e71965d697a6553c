#include "common/pki/credentials.h"

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "common/base/status_macros.h"
#include "common/pki/pem.h"

namespace boardbench::pki {
namespace {

os::Path AuthorityPath(const os::Path& directory) {
  return directory / "ca.pem";
}

os::Path KeyPath(const os::Path& directory, Role role) {
  return directory / (RoleName(role) + ".key");
}

absl::Status Damaged(const os::Path& file, const std::string& fault) {
  return absl::DataLossError(absl::StrCat(file.string(), " ", fault));
}

}  // namespace

std::string RoleName(Role role) {
  return role == Role::kAgent ? "agent" : "coordinator";
}

std::string CertifiedName(Role role, const std::string& holder) {
  return absl::StrCat(absl::AsciiStrToLower(holder), ".", RoleName(role),
                      ".boardbench");
}

os::Path CertificatePath(const os::Path& directory, Role role) {
  return directory / (RoleName(role) + ".pem");
}

std::optional<os::Path> FindForeignCredentials(const os::Path& directory,
                                               Role role,
                                               const std::string& authority) {
  if (os::ReadFile(AuthorityPath(directory)).value_or("") == authority)
    return std::nullopt;
  for (const os::Path& path :
       {AuthorityPath(directory), KeyPath(directory, role),
        CertificatePath(directory, role)}) {
    if (os::Exists(path)) return path;
  }
  return std::nullopt;
}

absl::Status SaveCredentials(const os::Path& directory, Role role,
                             const Credentials& credentials) {
  RETURN_IF_ERROR(os::MakeDirectories(directory, 0700));
  RETURN_IF_ERROR(
      os::WriteFileAtomically(AuthorityPath(directory), credentials.authority));
  RETURN_IF_ERROR(os::WriteFileAtomically(KeyPath(directory, role),
                                          credentials.key, os::kPrivateFile));
  // Last, so that its presence says that the set is whole.
  return os::WriteFileAtomically(CertificatePath(directory, role),
                                 credentials.certificate);
}

absl::StatusOr<Credentials> LoadCredentials(const os::Path& directory,
                                            Role role) {
  const os::Path certificate_path = CertificatePath(directory, role);
  Credentials loaded;
  ASSIGN_OR_RETURN(loaded.certificate, os::ReadFile(certificate_path));
  ASSIGN_OR_RETURN(loaded.key, os::ReadFile(KeyPath(directory, role)));
  ASSIGN_OR_RETURN(loaded.authority, os::ReadFile(AuthorityPath(directory)));

  const OpenSslPtr<X509> authority = ParseCertificate(loaded.authority);
  const OpenSslPtr<X509> certificate = ParseCertificate(loaded.certificate);
  const OpenSslPtr<EVP_PKEY> key = ParseKey(loaded.key);
  if (!authority)
    return Damaged(AuthorityPath(directory), "is not a certificate");
  if (!certificate) return Damaged(certificate_path, "is not a certificate");
  if (!key || X509_check_private_key(certificate.get(), key.get()) != 1) {
    return Damaged(KeyPath(directory, role),
                   "is not the key of " + certificate_path.string());
  }
  if (X509_verify(certificate.get(), X509_get0_pubkey(authority.get())) != 1) {
    return Damaged(certificate_path,
                   "was not issued by " + AuthorityPath(directory).string());
  }
  return loaded;
}

absl::StatusOr<std::string> HolderOf(const std::string& certificate) {
  const OpenSslPtr<X509> parsed = ParseCertificate(certificate);
  char name[256];
  if (!parsed ||
      X509_NAME_get_text_by_NID(X509_get_subject_name(parsed.get()),
                                NID_commonName, name, sizeof name) < 0) {
    return absl::DataLossError("the certificate names no holder");
  }
  return name;
}

}  // namespace boardbench::pki
