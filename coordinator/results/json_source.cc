#include "coordinator/results/json_source.h"

#include <fcntl.h>

#include <algorithm>
#include <filesystem>
#include <system_error>
#include <utility>

#include "absl/strings/str_cat.h"
#include "common/base/status_macros.h"
#include "common/base/text.h"
#include "common/table/text_encoding.h"

namespace boardbench::results {
namespace {

template <typename Value>
absl::StatusOr<Value> AsBadInput(absl::StatusOr<Value> value) {
  if (value.ok()) return value;
  return absl::InvalidArgumentError(value.status().message());
}

}  // namespace

absl::StatusOr<JsonSource> JsonSource::Open(const os::Path& path) {
  JsonSource source;
  source.path_ = path;
  if (std::error_code error; std::filesystem::is_regular_file(path, error)) {
    ASSIGN_OR_RETURN(source.file_, AsBadInput(os::OpenFile(path, O_RDONLY)));
    ASSIGN_OR_RETURN(const std::string start, source.Read({0, 2}));
    if (start.starts_with('{') && !start.ends_with('\0')) return source;
  }
  RETURN_IF_ERROR(source.Decode());
  return source;
}

absl::Status JsonSource::Decode() {
  file_ = os::Fd();
  ASSIGN_OR_RETURN(const std::string bytes, AsBadInput(os::ReadFile(path_)));
  ASSIGN_OR_RETURN(text_, table::DecodeText(bytes, path_.string()));
  return absl::OkStatus();
}

absl::StatusOr<std::string> JsonSource::Read(ByteRange range) const {
  if (file_.valid()) {
    return AsBadInput(os::ReadAt(file_.get(), range.offset, range.size, path_));
  }
  return text_.substr(std::min(range.offset, text_.size()), range.size);
}

absl::StatusOr<json::Json> JsonSource::Parse(ByteRange range) const {
  ASSIGN_OR_RETURN(const std::string text, Read(range));
  absl::StatusOr<json::Json> json = json::ParseJson(text);
  if (json.ok()) return json;
  return ErrorAt(range.offset, StdView(json.status().message()));
}

absl::Status JsonSource::ErrorAt(size_t offset,
                                 std::string_view problem) const {
  constexpr size_t kPieceBytes = 1 << 20;
  size_t line = 1;
  for (size_t from = 0; from < offset; from += kPieceBytes) {
    const std::string piece =
        Read({from, std::min(kPieceBytes, offset - from)}).value_or("");
    line += std::count(piece.begin(), piece.end(), '\n');
  }
  return absl::InvalidArgumentError(absl::StrCat(
      path_.string(), ":", line, ": ", AbslView(problem),
      "; give a results.json as `boardbench run` or `boardbench report "
      "--format json` wrote it"));
}

}  // namespace boardbench::results
