#include "coordinator/console/tool.h"

#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>
#include "absl/strings/ascii.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "common/base/status_macros.h"

namespace boardbench::console {

Capture::Capture() : file_(memfd_create("output", MFD_CLOEXEC)) {}

std::string Capture::Text() const {
  struct stat file {};
  fstat(fd(), &file);
  return os::ReadAt(fd(), 0, file.st_size, "a program's output").value_or("");
}

absl::StatusOr<os::Child> StartTool(std::vector<std::string> command,
                                    const std::vector<int>& descriptors) {
  return os::Child::Spawn(os::ThroughEnv(std::move(command)), descriptors);
}

absl::StatusOr<ToolResult> RunTool(std::vector<std::string> command,
                                   std::string_view input) {
  constexpr int kNotFound = 127;
  const Capture in;
  RETURN_IF_ERROR(os::WriteAll(in.fd(), input, "a program's input"));
  lseek(in.fd(), 0, SEEK_SET);
  const Capture out;
  const Capture errors;
  ASSIGN_OR_RETURN(
      os::Child child,
      StartTool(std::move(command), {in.fd(), out.fd(), errors.fd()}));
  const int status = child.Wait();
  return ToolResult{
      .ok = status == 0,
      .missing = WIFEXITED(status) && WEXITSTATUS(status) == kNotFound,
      .out = out.Text(),
      .errors = errors.Text()};
}

std::string LastLines(const std::string& text) {
  constexpr size_t kLines = 5;
  constexpr size_t kWidth = 300;
  std::vector<absl::string_view> lines =
      absl::StrSplit(text, '\n', absl::SkipWhitespace());
  if (lines.size() > kLines) lines.erase(lines.begin(), lines.end() - kLines);
  for (absl::string_view& line : lines)
    line = absl::StripAsciiWhitespace(line).substr(0, kWidth);
  return absl::StrJoin(lines, " | ");
}

}  // namespace boardbench::console
