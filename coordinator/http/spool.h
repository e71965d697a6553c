// A body that is whole before any of it is sent.
#ifndef BOARDBENCH_COORDINATOR_HTTP_SPOOL_H_
#define BOARDBENCH_COORDINATOR_HTTP_SPOOL_H_

#include <cstddef>
#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "common/os/files.h"
#include "coordinator/http/handler.h"

namespace boardbench::http {

// Once it is written, several connections may read it.
class Spool final : public Body {
 public:
  void Append(std::string_view piece) override;
  void Clear() override;

  // Not ok if a piece could not be kept.
  const absl::Status& status() const { return status_; }
  size_t size() const { return bytes_on_disk_ + tail_.size(); }
  size_t bytes_on_disk() const { return bytes_on_disk_; }

  // At least one byte, if `offset` is before the end.
  absl::StatusOr<std::string> Read(size_t offset) const;

 private:
  absl::Status MoveTailToDisk();

  os::Fd file_;
  size_t bytes_on_disk_ = 0;
  std::string tail_;
  absl::Status status_;
};

}  // namespace boardbench::http

#endif  // BOARDBENCH_COORDINATOR_HTTP_SPOOL_H_
