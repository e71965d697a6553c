// Whether a selector means a device. docs/reference/commands.md says what one
// may be.
#ifndef BOARDBENCH_COMMON_BASE_SELECTOR_H_
#define BOARDBENCH_COMMON_BASE_SELECTOR_H_

#include <string>
#include <vector>

namespace boardbench {

std::vector<std::string> SelectorTerms(const std::string& selector);

// An empty selector means every device.
bool Selects(const std::string& selector, const std::string& name,
             const std::vector<std::string>& tags);

}  // namespace boardbench

#endif  // BOARDBENCH_COMMON_BASE_SELECTOR_H_
