// Takes secrets out of what a command printed or wrote.
#ifndef BOARDBENCH_AGENT_SCRIPTS_SECRET_MASK_H_
#define BOARDBENCH_AGENT_SCRIPTS_SECRET_MASK_H_

#include <functional>
#include <set>
#include <string>

#include "common/base/secrets.h"

namespace boardbench::scripts {

class SecretMask {
 public:
  // With those that commands inherit from the agent's own environment.
  explicit SecretMask(const Secrets& given);

  // Also where a secret was cut short, or broken across lines.
  void Apply(std::string& text) const;

  // Keeps the length, and spares a secret so short that it may be there by
  // chance. Returns whether there was any.
  bool ApplyToFile(std::string& bytes) const;

 private:
  void Add(const std::string& value);

  std::set<std::string> values_;
  // Every piece of a few bytes of the longer values.
  std::set<std::string, std::less<>> pieces_;
};

}  // namespace boardbench::scripts

#endif  // BOARDBENCH_AGENT_SCRIPTS_SECRET_MASK_H_
