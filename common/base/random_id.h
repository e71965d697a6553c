// Identifiers that must differ between machines and runs.
#ifndef BOARDBENCH_COMMON_BASE_RANDOM_ID_H_
#define BOARDBENCH_COMMON_BASE_RANDOM_ID_H_

#include <cstddef>
#include <random>
#include <string>

namespace boardbench {

inline std::string RandomHex(size_t digits) {
  std::random_device entropy;
  std::string text(digits, '0');
  for (char& digit : text) digit = "0123456789abcdef"[entropy() % 16];
  return text;
}

}  // namespace boardbench

#endif  // BOARDBENCH_COMMON_BASE_RANDOM_ID_H_
