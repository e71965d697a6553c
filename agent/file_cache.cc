#include "agent/file_cache.h"

#include <system_error>

#include "absl/strings/str_cat.h"
#include "common/limits.h"
#include "common/status_macros.h"
#include "common/text.h"

namespace boardbench {

absl::Status Upload::Append(std::string_view chunk) {
  received_ += chunk.size();
  if (received_ > expected_.size_bytes()) {
    return absl::DataLossError("the file is longer than was announced");
  }
  hash_.Update(chunk);
  return file_.Write(chunk);
}

absl::Status Upload::Finish() {
  if (received_ != expected_.size_bytes() ||
      hash_.Finish() != expected_.sha256()) {
    return absl::DataLossError(
        "the file that arrived does not have the announced size and SHA-256");
  }
  return file_.Commit();
}

absl::StatusOr<FileCache> FileCache::Open(const Path& directory) {
  RETURN_IF_ERROR(MakeDirectories(directory));
  AtomicFile::RemoveLeftovers(directory);
  return FileCache(directory);
}

bool FileCache::Has(const v1::FileRef& file) const {
  std::error_code error;
  return IsSha256(file.sha256()) &&
         std::filesystem::file_size(PathOf(file), error) == file.size_bytes() &&
         !error;
}

Path FileCache::PathOf(const v1::FileRef& file) const {
  return directory_ / file.sha256();
}

absl::StatusOr<Upload> FileCache::BeginUpload(const v1::FileRef& file) const {
  if (!IsSha256(file.sha256())) {
    return absl::InvalidArgumentError(
        "a file's digest must be 64 lower-case hexadecimal digits");
  }
  if (file.size_bytes() > kMaxFileBytes) {
    return absl::InvalidArgumentError(
        absl::StrCat("a file may be at most ", FormatBytes(kMaxFileBytes)));
  }
  ASSIGN_OR_RETURN(AtomicFile target,
                   AtomicFile::Create(PathOf(file), kPrivateFile));
  return Upload(file, std::move(target));
}

}  // namespace boardbench
