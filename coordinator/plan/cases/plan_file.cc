#include "coordinator/plan/cases/plan_file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <utility>

#include "absl/strings/str_cat.h"
#include "common/base/limits.h"
#include "common/base/status_macros.h"
#include "common/base/text.h"
#include "common/pki/sha256.h"

namespace boardbench::cases {
namespace {

constexpr size_t kMostUnspooledBytes = size_t{1} << 20;

os::Path SpoolFolder() {
  const char* chosen = std::getenv("TMPDIR");
  if (chosen != nullptr && *chosen != '\0') return chosen;
  // /tmp is often memory.
  return access("/var/tmp", W_OK) == 0 ? "/var/tmp" : "/tmp";
}

absl::Status NoRoomToSpool(const absl::Status& cause) {
  return absl::ResourceExhaustedError(absl::StrCat(
      cause.message(),
      "; the decoded inputs wait there, so set TMPDIR to a folder with room, "
      "or lower `count`"));
}

}  // namespace

absl::StatusOr<std::string> PlanFile::Read(uint64_t offset, size_t most) const {
  offset = std::min(offset, size);
  most = std::min<uint64_t>(most, size - offset);
  if (spooled) return os::ReadAt(spooled->get(), offset, most, SpoolFolder());
  if (path.empty()) return content.substr(offset, most);
  ASSIGN_OR_RETURN(const os::Fd fd, os::OpenFile(path, O_RDONLY));
  ASSIGN_OR_RETURN(std::string bytes, os::ReadAt(fd.get(), offset, most, path));
  if (bytes.size() == most) return bytes;
  return absl::FailedPreconditionError(absl::StrCat(
      path.string(), " changed during the run; leave it be and run again"));
}

v1::FileRef AddContent(std::string content, PlanFiles& files) {
  v1::FileRef file;
  file.set_sha256(pki::Sha256Of(content));
  file.set_size_bytes(content.size());
  files[file.sha256()] = {.size = file.size_bytes(),
                          .content = std::move(content)};
  return file;
}

absl::StatusOr<v1::FileRef> AddFile(const os::Path& path, PlanFiles& files) {
  ASSIGN_OR_RETURN(const os::Fd fd, os::OpenFile(path, O_RDONLY | O_NONBLOCK));
  struct stat facts {};
  if (fstat(fd.get(), &facts) != 0) return os::FileError("read", path);
  if (!S_ISREG(facts.st_mode)) {
    return absl::InvalidArgumentError(
        absl::StrCat(path.string(), " is not an ordinary file"));
  }
  if (static_cast<uint64_t>(facts.st_size) > kMaxFileBytes) {
    return absl::InvalidArgumentError(
        absl::StrCat(path.string(), " is larger than the limit of ",
                     FormatBytes(kMaxFileBytes), " for a file"));
  }
  v1::FileRef file;
  ASSIGN_OR_RETURN(*file.mutable_sha256(), pki::Sha256OfFile(path));
  file.set_size_bytes(facts.st_size);
  files[file.sha256()] = {.size = file.size_bytes(),
                          .path = std::filesystem::absolute(path)};
  return file;
}

absl::Status Spool::Append(std::string_view bytes) {
  hash_.Update(bytes);
  file_.size += bytes.size();
  file_.content += bytes;
  if (file_.size <= kMostUnspooledBytes) return absl::OkStatus();
  if (!file_.spooled) {
    std::string name = SpoolFolder() / "boardbench-XXXXXX";
    os::Fd fd(mkostemp(name.data(), O_CLOEXEC));
    if (!fd.valid() || unlink(name.c_str()) != 0)
      return NoRoomToSpool(os::FileError("write in", SpoolFolder()));
    file_.spooled = std::make_shared<const os::Fd>(std::move(fd));
  }
  const absl::Status written = os::WriteAll(
      file_.spooled->get(), std::exchange(file_.content, {}), SpoolFolder());
  return written.ok() ? written : NoRoomToSpool(written);
}

v1::FileRef Spool::AddTo(PlanFiles& files) && {
  v1::FileRef file;
  file.set_sha256(hash_.Finish());
  file.set_size_bytes(file_.size);
  files[file.sha256()] = std::move(file_);
  return file;
}

}  // namespace boardbench::cases
