#include "coordinator/plan/plan_secrets.h"

#include <cstdlib>

#include "workloads/command/rules.h"

namespace boardbench::plan {

Secrets GatherSecrets(const v1::Job& job, const Secrets& in_suite) {
  Secrets secrets;
  for (const auto& [name, variable] : command::SecretVariables(job)) {
    const char* value = std::getenv(variable.c_str());
    if (in_suite.contains(name)) {
      secrets[name] = in_suite.at(name);
    } else if (value != nullptr && *value != '\0') {
      secrets[name] = value;
    }
  }
  return secrets;
}

}  // namespace boardbench::plan
