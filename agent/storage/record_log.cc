#include "agent/storage/record_log.h"

#include <fcntl.h>
#include <unistd.h>
#include <zlib.h>

#include <bit>
#include <cstdint>

#include "absl/strings/str_cat.h"
#include "common/base/limits.h"
#include "common/base/status_macros.h"

namespace boardbench::storage {
namespace {

static_assert(std::endian::native == std::endian::little);

struct Frame {
  uint32_t length = 0;
  uint32_t checksum = 0;
};

// Covers the length too, so that a run of zeros is no record.
uint32_t Checksum(std::string_view payload) {
  const uint32_t length = payload.size();
  return crc32(crc32(0, reinterpret_cast<const Bytef*>(&length), sizeof length),
               reinterpret_cast<const Bytef*>(payload.data()), length);
}

std::string Framed(std::string_view payload) {
  const Frame frame{.length = static_cast<uint32_t>(payload.size()),
                    .checksum = Checksum(payload)};
  return std::string(reinterpret_cast<const char*>(&frame), sizeof frame)
      .append(payload);
}

// DataLoss where no whole record starts at `offset`.
absl::StatusOr<std::string> ReadRecord(int fd, size_t offset,
                                       const os::Path& path) {
  Frame frame;
  const ssize_t count =
      TEMP_FAILURE_RETRY(pread(fd, &frame, sizeof frame, offset));
  if (count < 0) return os::FileError("read", path);
  if (count == sizeof frame && frame.length <= 2 * kMaxMessageBytes) {
    ASSIGN_OR_RETURN(std::string payload,
                     os::ReadAt(fd, offset + sizeof frame, frame.length, path));
    if (payload.size() == frame.length && Checksum(payload) == frame.checksum) {
      return payload;
    }
  }
  return absl::DataLossError(
      absl::StrCat(path.string(), " is damaged at byte ", offset));
}

// Follows the lengths from `offset` for as long as they lead anywhere.
size_t CountFrames(int fd, size_t offset) {
  size_t count = 0;
  Frame frame;
  while (true) {
    const ssize_t got =
        TEMP_FAILURE_RETRY(pread(fd, &frame, sizeof frame, offset));
    if (got <= 0) return count;
    ++count;
    if (got != sizeof frame || frame.length == 0) return count;
    offset += sizeof frame + frame.length;
  }
}

}  // namespace

absl::StatusOr<RecordLog> RecordLog::Create(const os::Path& path,
                                            std::string_view first_record) {
  RETURN_IF_ERROR(
      os::WriteFileAtomically(path, Framed(first_record), os::kPrivateFile));
  RecordLog log(path);
  log.NoteRecord(first_record);
  return log;
}

absl::StatusOr<RecordLog> RecordLog::Open(const os::Path& path) {
  ASSIGN_OR_RETURN(const os::Fd fd, os::OpenFile(path, O_RDONLY));
  RecordLog log(path);
  while (true) {
    const absl::StatusOr<std::string> record =
        ReadRecord(fd.get(), log.end_, path);
    if (absl::IsDataLoss(record.status()) && log.size() > 0) break;
    RETURN_IF_ERROR(record.status());
    log.NoteRecord(*record);
  }
  log.lost_ = CountFrames(fd.get(), log.end_);
  // Should this fail, so will the next append, which says why.
  fdatasync(fd.get());
  return log;
}

absl::Status RecordLog::Append(std::string_view record) {
  RETURN_IF_ERROR(Write(record));
  NoteRecord(record);
  return absl::OkStatus();
}

absl::Status RecordLog::Write(std::string_view record) const {
  ASSIGN_OR_RETURN(const os::Fd fd, os::OpenFile(path_, O_WRONLY | O_APPEND));
  // Cuts off what a crash or a failed append left after the last record.
  if (lseek(fd.get(), 0, SEEK_END) != static_cast<off_t>(end_) &&
      ftruncate(fd.get(), end_) != 0) {
    return os::FileError("write", path_);
  }
  RETURN_IF_ERROR(os::WriteAll(fd.get(), Framed(record), path_));
  if (fdatasync(fd.get()) != 0) return os::FileError("write", path_);
  return absl::OkStatus();
}

absl::StatusOr<std::string> RecordLog::Read(size_t index) const {
  ASSIGN_OR_RETURN(const os::Fd fd, os::OpenFile(path_, O_RDONLY));
  return ReadRecord(fd.get(), offsets_[index], path_);
}

void RecordLog::NoteRecord(std::string_view record) {
  offsets_.push_back(end_);
  end_ += sizeof(Frame) + record.size();
}

}  // namespace boardbench::storage
