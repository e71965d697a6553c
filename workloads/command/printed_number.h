// A number that a program printed, read whole even if a pattern took part of
// it.
#ifndef BOARDBENCH_WORKLOADS_COMMAND_PRINTED_NUMBER_H_
#define BOARDBENCH_WORKLOADS_COMMAND_PRINTED_NUMBER_H_

#include <cstddef>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"

namespace boardbench::command {

struct MatchedText {
  // All that was searched.
  std::string_view text;
  // Of the parentheses, and of the whole match.
  size_t begin = 0;
  size_t end = 0;
  size_t match_begin = 0;
  size_t match_end = 0;
};

// The number that the capture is, or is part of. `pattern` shows what its
// author took for a separator. It may be infinite or NaN. An error is a clause
// that starts with the text in quotes.
absl::StatusOr<double> ReadCapturedNumber(const MatchedText& capture,
                                          std::string_view pattern);

// Likewise, for text that is one number and nothing else.
absl::StatusOr<double> ReadPrintedNumber(std::string_view text);

// Without a terminal's colours and other escape sequences.
std::string WithoutEscapes(std::string text);

}  // namespace boardbench::command

#endif  // BOARDBENCH_WORKLOADS_COMMAND_PRINTED_NUMBER_H_
