#include "coordinator/lab/authority.h"

#include <openssl/err.h>
#include <openssl/x509v3.h>

#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "common/base/random_id.h"
#include "common/base/status_macros.h"
#include "common/pki/pem.h"
#include "common/rpc/revocations.h"

namespace boardbench::lab {
namespace {

// Before 1970 in every time zone, and RFC 5280's date for "never expires".
constexpr char kNotBefore[] = "19690101000000Z";
constexpr char kNotAfter[] = "99991231235959Z";

struct Subject {
  std::string unit;
  std::string name;
  // In the syntax of OpenSSL's configuration files.
  std::vector<std::pair<int, std::string>> extensions;
};

absl::Status OpenSslError() {
  char reason[256];
  ERR_error_string_n(ERR_get_error(), reason, sizeof reason);
  return absl::InternalError(
      absl::StrCat("cannot make a certificate: ", reason));
}

bool AddToName(X509* certificate, int field, const std::string& text) {
  return X509_NAME_add_entry_by_NID(
             X509_get_subject_name(certificate), field, MBSTRING_UTF8,
             reinterpret_cast<const unsigned char*>(text.c_str()), -1, -1,
             0) == 1;
}

bool SetRandomSerial(X509* certificate) {
  const pki::OpenSslPtr<BIGNUM> serial(BN_new());
  return BN_rand(serial.get(), 127, BN_RAND_TOP_ONE, BN_RAND_BOTTOM_ANY) == 1 &&
         BN_to_ASN1_INTEGER(serial.get(), X509_get_serialNumber(certificate)) !=
             nullptr;
}

bool AddExtensions(X509* certificate, X509* issuer, Subject subject) {
  subject.extensions.emplace_back(NID_subject_key_identifier, "hash");
  subject.extensions.emplace_back(NID_authority_key_identifier, "keyid:always");
  X509V3_CTX context;
  X509V3_set_ctx(&context, issuer, certificate, nullptr, nullptr, 0);
  X509V3_set_ctx_nodb(&context);
  for (const auto& [kind, value] : subject.extensions) {
    const pki::OpenSslPtr<X509_EXTENSION> extension(
        X509V3_EXT_conf_nid(nullptr, &context, kind, value.c_str()));
    if (!extension || X509_add_ext(certificate, extension.get(), -1) != 1)
      return false;
  }
  return true;
}

std::string Contents(BIO* bio) {
  char* data = nullptr;
  const size_t size = BIO_ctrl(bio, BIO_CTRL_INFO, 0, &data);
  return {data, size};
}

// Self-signed if there is no issuer. Leaves `authority` in the result empty.
absl::StatusOr<pki::Credentials> Certify(const Subject& subject, X509* issuer,
                                         EVP_PKEY* issuer_key) {
  const pki::OpenSslPtr<EVP_PKEY> key(
      EVP_PKEY_Q_keygen(nullptr, nullptr, "EC", "P-256"));
  const pki::OpenSslPtr<X509> owned(X509_new());
  X509* certificate = owned.get();
  if (issuer == nullptr) {
    issuer = certificate;
    issuer_key = key.get();
  }
  const pki::OpenSslPtr<BIO> certificate_pem(BIO_new(BIO_s_mem()));
  const pki::OpenSslPtr<BIO> key_pem(BIO_new(BIO_s_mem()));
  const bool made =
      key && X509_set_version(certificate, X509_VERSION_3) == 1 &&
      SetRandomSerial(certificate) &&
      ASN1_TIME_set_string_X509(X509_getm_notBefore(certificate), kNotBefore) ==
          1 &&
      ASN1_TIME_set_string_X509(X509_getm_notAfter(certificate), kNotAfter) ==
          1 &&
      AddToName(certificate, NID_organizationName, "boardbench") &&
      AddToName(certificate, NID_organizationalUnitName, subject.unit) &&
      AddToName(certificate, NID_commonName, subject.name) &&
      X509_set_issuer_name(certificate, X509_get_subject_name(issuer)) == 1 &&
      X509_set_pubkey(certificate, key.get()) == 1 &&
      AddExtensions(certificate, issuer, subject) &&
      X509_sign(certificate, issuer_key, EVP_sha256()) > 0 &&
      PEM_write_bio_X509(certificate_pem.get(), certificate) == 1 &&
      PEM_write_bio_PrivateKey(key_pem.get(), key.get(), nullptr, nullptr, 0,
                               nullptr, nullptr) == 1;
  if (!made) return OpenSslError();
  return pki::Credentials{.certificate = Contents(certificate_pem.get()),
                          .key = Contents(key_pem.get())};
}

}  // namespace

absl::StatusOr<Authority> MakeAuthority() {
  const Subject subject{
      .unit = "authority",
      .name = "lab " + RandomHex(12),
      .extensions = {{NID_basic_constraints, "critical,CA:TRUE,pathlen:0"},
                     {NID_key_usage, "critical,keyCertSign,cRLSign"}}};
  ASSIGN_OR_RETURN(const pki::Credentials made,
                   Certify(subject, nullptr, nullptr));
  return Authority{.certificate = made.certificate, .key = made.key};
}

absl::StatusOr<pki::Credentials> Issue(const Authority& authority,
                                       pki::Role role,
                                       const std::string& holder,
                                       uint32_t generation) {
  const pki::OpenSslPtr<X509> issuer =
      pki::ParseCertificate(authority.certificate);
  const pki::OpenSslPtr<EVP_PKEY> key = pki::ParseKey(authority.key);
  if (!issuer || !key || X509_check_private_key(issuer.get(), key.get()) != 1) {
    return absl::DataLossError(
        "the lab's ca.pem or ca.key is damaged; restore both from a backup");
  }
  std::string names = "DNS:" + pki::CertifiedName(role, holder);
  if (generation > 0) names += ",DNS:" + rpc::GenerationName(generation);
  const Subject subject{
      .unit = pki::RoleName(role),
      .name = holder,
      .extensions = {{NID_basic_constraints, "critical,CA:FALSE"},
                     {NID_key_usage, "critical,digitalSignature"},
                     {NID_ext_key_usage,
                      role == pki::Role::kAgent ? "serverAuth" : "clientAuth"},
                     {NID_subject_alt_name, names}}};
  ASSIGN_OR_RETURN(pki::Credentials issued,
                   Certify(subject, issuer.get(), key.get()));
  issued.authority = authority.certificate;
  return issued;
}

}  // namespace boardbench::lab
