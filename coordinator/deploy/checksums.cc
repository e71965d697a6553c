#include "coordinator/deploy/checksums.h"

#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "common/base/status_macros.h"
#include "common/os/files.h"
#include "common/pki/sha256.h"
#include "common/table/text_encoding.h"

namespace boardbench {

absl::StatusOr<Checksums> ParseChecksums(std::string_view bytes,
                                         const std::string& file_name) {
  ASSIGN_OR_RETURN(const std::string text, DecodeText(bytes, file_name));
  Checksums checksums;
  for (const absl::string_view line : absl::StrSplit(text, '\n')) {
    const std::pair<absl::string_view, absl::string_view> fields =
        absl::StrSplit(absl::StripAsciiWhitespace(line),
                       absl::MaxSplits(absl::ByAnyChar(" \t"), 1));
    const std::string digest = absl::AsciiStrToLower(fields.first);
    // A star says that the file was read as binary.
    const Path listed = std::string(
        absl::StripPrefix(absl::StripAsciiWhitespace(fields.second), "*"));
    if (IsSha256(digest) && listed.has_filename())
      checksums.emplace(listed.filename(), digest);
  }
  return checksums;
}

}  // namespace boardbench
