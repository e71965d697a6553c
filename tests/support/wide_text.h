// UTF-16 and UTF-32 as the bytes of a file.
#ifndef BOARDBENCH_TESTS_SUPPORT_WIDE_TEXT_H_
#define BOARDBENCH_TESTS_SUPPORT_WIDE_TEXT_H_

#include <bit>
#include <string>

namespace boardbench {

template <typename Unit>
std::string WideText(const std::basic_string<Unit>& text, std::endian order) {
  std::string bytes;
  for (const Unit unit : text) {
    for (size_t i = 0; i < sizeof(Unit); ++i) {
      const size_t at = order == std::endian::little ? i : sizeof(Unit) - 1 - i;
      bytes += static_cast<char>(unit >> 8 * at);
    }
  }
  return bytes;
}

}  // namespace boardbench

#endif  // BOARDBENCH_TESTS_SUPPORT_WIDE_TEXT_H_
