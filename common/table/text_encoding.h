// Text files as editors and spreadsheets save them.
#ifndef BOARDBENCH_COMMON_TABLE_TEXT_ENCODING_H_
#define BOARDBENCH_COMMON_TABLE_TEXT_ENCODING_H_

#include <string>
#include <string_view>

#include "absl/status/statusor.h"

namespace boardbench::table {

// UTF-8 with "\n" line ends and no byte-order mark, from UTF-8, UTF-16 (with
// or without a mark), UTF-32 (with one) or Windows-1252. Anything that is not
// text is InvalidArgument. `file_name` is for messages only.
absl::StatusOr<std::string> DecodeText(std::string_view bytes,
                                       const std::string& file_name);

}  // namespace boardbench::table

#endif  // BOARDBENCH_COMMON_TABLE_TEXT_ENCODING_H_
