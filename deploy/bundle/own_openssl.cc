// Linked into programs that carry their own OpenSSL. The host's openssl.cnf is
// written for the host's OpenSSL: it may name engines and providers that ours
// cannot load, or settings that it rejects.

#include <openssl/crypto.h>

namespace boardbench {
namespace {

[[gnu::constructor]] void IgnoreHostConfiguration() {
  OPENSSL_init_crypto(OPENSSL_INIT_NO_LOAD_CONFIG, nullptr);
}

}  // namespace
}  // namespace boardbench
