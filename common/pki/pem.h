// OpenSSL's certificates and keys, owned, and read from PEM.
#ifndef BOARDBENCH_COMMON_PKI_PEM_H_
#define BOARDBENCH_COMMON_PKI_PEM_H_

#include <openssl/pem.h>

#include <memory>
#include <string>

namespace boardbench::pki {

struct OpenSslDeleter {
  void operator()(BIO* bio) const { BIO_free(bio); }
  void operator()(BIGNUM* number) const { BN_free(number); }
  void operator()(EVP_PKEY* key) const { EVP_PKEY_free(key); }
  void operator()(X509* certificate) const { X509_free(certificate); }
  void operator()(X509_EXTENSION* extension) const {
    X509_EXTENSION_free(extension);
  }
};

template <typename T>
using OpenSslPtr = std::unique_ptr<T, OpenSslDeleter>;

// Null if `pem` is not a certificate.
inline OpenSslPtr<X509> ParseCertificate(const std::string& pem) {
  const OpenSslPtr<BIO> bio(BIO_new_mem_buf(pem.data(), pem.size()));
  return OpenSslPtr<X509>(
      PEM_read_bio_X509(bio.get(), nullptr, nullptr, nullptr));
}

// Null if `pem` is not a private key without a passphrase.
inline OpenSslPtr<EVP_PKEY> ParseKey(const std::string& pem) {
  const OpenSslPtr<BIO> bio(BIO_new_mem_buf(pem.data(), pem.size()));
  char no_passphrase[] = "";
  return OpenSslPtr<EVP_PKEY>(
      PEM_read_bio_PrivateKey(bio.get(), nullptr, nullptr, no_passphrase));
}

}  // namespace boardbench::pki

#endif  // BOARDBENCH_COMMON_PKI_PEM_H_
