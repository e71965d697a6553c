// Text that people read: units, lists, and bytes from outside made safe.
#ifndef BOARDBENCH_COMMON_BASE_TEXT_H_
#define BOARDBENCH_COMMON_BASE_TEXT_H_

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/strings/string_view.h"
#include "common/base/clock.h"

namespace boardbench {

// Debian's Abseil has a string_view of its own, which does not convert.
inline absl::string_view AbslView(std::string_view text) {
  return {text.data(), text.size()};
}
inline std::string_view StdView(absl::string_view text) {
  return {text.data(), text.size()};
}

// Bytes that are not UTF-8 become U+FFFD.
std::string ValidUtf8(std::string_view bytes);

// Valid UTF-8 on one line, with control characters spelled out ("\x1b"), so
// that it cannot steer a terminal.
std::string Printable(std::string_view bytes);

// Three significant digits: "1.23 ms", "45.0 µs", "120 s".
std::string FormatTime(Seconds time);

// For waiting rather than measuring: "250 ms", "45 s", "2 min 5 s", "3 h".
std::string FormatWait(Seconds time);

// "512 B", "1.50 GiB".
std::string FormatBytes(double bytes);

// "1 round", "2 rounds".
std::string Count(size_t count, std::string_view noun);

// The one of `valid` that `name` may be a slip for.
std::optional<std::string> NearestName(std::string_view name,
                                       const std::vector<std::string>& valid);

// Advice for an unknown name: `did you mean "x"?` when one of `valid` is near,
// else the list of them.
std::string SuggestName(std::string_view name,
                        const std::vector<std::string>& valid);

}  // namespace boardbench

#endif  // BOARDBENCH_COMMON_BASE_TEXT_H_
