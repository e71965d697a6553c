#include "coordinator/devices/owner.h"

#include <unistd.h>

#include <cstdlib>

#include "absl/strings/str_cat.h"
#include "common/base/text.h"

namespace boardbench {

std::string Owner() {
  const char* user = std::getenv("USER");
  char host[256] = "";
  gethostname(host, sizeof host - 1);
  return ValidUtf8(absl::StrCat(
      user != nullptr ? user : absl::StrCat("user ", getuid()), "@", host));
}

std::string HostOf(const std::string& owner) {
  return owner.substr(owner.rfind('@') + 1);
}

}  // namespace boardbench
