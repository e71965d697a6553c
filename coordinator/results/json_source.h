// A JSON document that may be too large to hold, read in pieces.
#ifndef BOARDBENCH_COORDINATOR_RESULTS_JSON_SOURCE_H_
#define BOARDBENCH_COORDINATOR_RESULTS_JSON_SOURCE_H_

#include <cstddef>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "common/json/reader.h"
#include "common/os/files.h"

namespace boardbench::results {

struct ByteRange {
  size_t offset = 0;
  size_t size = 0;
};

// Several threads may read it at once. Every error is InvalidArgument.
class JsonSource {
 public:
  // A pipe, or a file with a byte-order mark or in UTF-16, is read whole.
  static absl::StatusOr<JsonSource> Open(const os::Path& path);

  // Reads the file whole, for one that turns out not to be UTF-8.
  absl::Status Decode();
  bool decoded() const { return !file_.valid(); }

  // Fewer bytes at the end.
  absl::StatusOr<std::string> Read(ByteRange range) const;
  absl::StatusOr<json::Json> Parse(ByteRange range) const;

  // "FILE:LINE: problem".
  absl::Status ErrorAt(size_t offset, std::string_view problem) const;

 private:
  os::Path path_;
  // Either of these.
  os::Fd file_;
  std::string text_;
};

}  // namespace boardbench::results

#endif  // BOARDBENCH_COORDINATOR_RESULTS_JSON_SOURCE_H_
