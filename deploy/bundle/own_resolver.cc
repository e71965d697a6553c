// Linked into static programs. For a name in --listen, glibc would load the
// modules of the host's nsswitch.conf, and with them a second C library. These
// two are built in.

#include <nss.h>

namespace boardbench {
namespace {

[[gnu::constructor]] void UseBuiltInResolvers() {
  __nss_configure_lookup("hosts", "files dns");
  __nss_configure_lookup("services", "files");
}

}  // namespace
}  // namespace boardbench
