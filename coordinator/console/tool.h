// Running the user's own programs, found on their PATH.
#ifndef BOARDBENCH_COORDINATOR_CONSOLE_TOOL_H_
#define BOARDBENCH_COORDINATOR_CONSOLE_TOOL_H_

#include <string>
#include <string_view>
#include <vector>
#include "absl/status/statusor.h"
#include "common/os/files.h"
#include "common/os/process.h"

namespace boardbench::console {

// Collects what a child writes, without a pipe that could fill.
class Capture {
 public:
  Capture();
  int fd() const { return file_.get(); }
  std::string Text() const;

 private:
  os::Fd file_;
};

// `command` may start with NAME=VALUE settings, as for env(1).
absl::StatusOr<os::Child> StartTool(std::vector<std::string> command,
                                    const std::vector<int>& descriptors);

struct ToolResult {
  bool ok = false;
  bool missing = false;
  std::string out;
  std::string errors;
};
absl::StatusOr<ToolResult> RunTool(std::vector<std::string> command,
                                   std::string_view input = {});

// The last few lines that are not blank, as one.
std::string LastLines(const std::string& text);

}  // namespace boardbench::console

#endif  // BOARDBENCH_COORDINATOR_CONSOLE_TOOL_H_
