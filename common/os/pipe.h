// The two ends of a pipe, closed on exec.
#ifndef BOARDBENCH_COMMON_OS_PIPE_H_
#define BOARDBENCH_COMMON_OS_PIPE_H_

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>

#include "absl/status/statusor.h"
#include "common/os/files.h"

namespace boardbench {

struct Pipe {
  static absl::StatusOr<Pipe> Create() {
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0) {
      return absl::ErrnoToStatus(errno, "cannot make a pipe");
    }
    return Pipe{.reader = Fd(ends[0]), .writer = Fd(ends[1])};
  }

  Fd reader;
  Fd writer;
};

}  // namespace boardbench

#endif  // BOARDBENCH_COMMON_OS_PIPE_H_
