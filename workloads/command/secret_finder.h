// Tells secrets by their name or their form.
#ifndef BOARDBENCH_WORKLOADS_COMMAND_SECRET_FINDER_H_
#define BOARDBENCH_WORKLOADS_COMMAND_SECRET_FINDER_H_

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace boardbench::command {

struct FoundSecret {
  size_t begin = 0;
  size_t size = 0;
  // Such as "API_KEY", from "--api-key".
  std::string name;
};

// "--apiKey" and "x.api-key" give "API_KEY" and "X_API_KEY".
std::string Shouted(std::string_view name);

// A switch or a size cannot, whatever it is called.
bool CanBeSecret(const std::string& name, std::string_view value);

// In order, and none overlapping. `text` is a line for a shell, a URL, any
// other text, or a command's arguments joined by NUL.
std::vector<FoundSecret> FindSecrets(std::string_view text);

// Likewise in the value of a variable, which may be a secret as a whole.
std::vector<FoundSecret> FindSecrets(std::string_view name,
                                     std::string_view value);

}  // namespace boardbench::command

#endif  // BOARDBENCH_WORKLOADS_COMMAND_SECRET_FINDER_H_
