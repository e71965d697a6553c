// Text files as editors and spreadsheets save them.
#ifndef BOARDBENCH_COMMON_TABLE_TEXT_ENCODING_H_
#define BOARDBENCH_COMMON_TABLE_TEXT_ENCODING_H_

#include <string>
#include <string_view>

#include "absl/status/statusor.h"

namespace boardbench::table {

// UTF-8 with "\n" line ends and no byte-order mark, from UTF-8, UTF-16, UTF-32
// or Windows-1252. UTF-16 needs its mark unless it starts with two characters
// of Latin-1. Anything else is InvalidArgument. `file_name` is for messages.
absl::StatusOr<std::string> DecodeText(std::string_view bytes,
                                       const std::string& file_name);

}  // namespace boardbench::table

#endif  // BOARDBENCH_COMMON_TABLE_TEXT_ENCODING_H_
