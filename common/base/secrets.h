// Values that are kept in memory alone. A mark stands for one everywhere else.
#ifndef BOARDBENCH_COMMON_BASE_SECRETS_H_
#define BOARDBENCH_COMMON_BASE_SECRETS_H_

#include <map>
#include <string>

namespace boardbench {

// By name.
using Secrets = std::map<std::string, std::string>;

inline constexpr char kSecretMarkStart[] = "{secret:";

inline std::string SecretMark(const std::string& name) {
  return kSecretMarkStart + name + "}";
}

}  // namespace boardbench

#endif  // BOARDBENCH_COMMON_BASE_SECRETS_H_
