// A program whose lines are read as they come, without ever waiting for it.
#ifndef BOARDBENCH_COMMON_OS_LINE_SOURCE_H_
#define BOARDBENCH_COMMON_OS_LINE_SOURCE_H_

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "common/os/files.h"
#include "common/os/process.h"

namespace boardbench::os {

class LineSource {
 public:
  static absl::StatusOr<LineSource> Start(
      const std::vector<std::string>& arguments);

  LineSource(LineSource&&) = default;
  ~LineSource() { child_.KillGroup(); }

  // The lines of stdout and stderr that were completed since the last call.
  std::vector<std::string> TakeLines();

  // It has closed its output.
  bool ended() const { return !output_.valid(); }
  // Readable when there is more to take.
  int fd() const { return output_.get(); }
  // Once it has ended.
  int Wait() { return child_.Wait(); }

 private:
  LineSource(Child child, Fd output)
      : child_(std::move(child)), output_(std::move(output)) {}

  Child child_;
  Fd output_;
  std::string partial_;
};

}  // namespace boardbench::os

#endif  // BOARDBENCH_COMMON_OS_LINE_SOURCE_H_
