#include "common/line_source.h"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>

#include "absl/strings/str_split.h"
#include "common/status_macros.h"

namespace boardbench {

absl::StatusOr<LineSource> LineSource::Start(
    const std::vector<std::string>& arguments) {
  int ends[2];
  if (pipe2(ends, O_CLOEXEC) != 0)
    return absl::ErrnoToStatus(errno, "cannot make a pipe");
  Fd ours(ends[0]);
  const Fd theirs(ends[1]);
  fcntl(ours.get(), F_SETFL, O_NONBLOCK);
  ASSIGN_OR_RETURN(Child child,
                   Child::Spawn(arguments, {-1, theirs.get(), theirs.get()}));
  return LineSource(std::move(child), std::move(ours));
}

std::vector<std::string> LineSource::TakeLines() {
  // One that floods is made to wait by its pipe.
  constexpr size_t kMostBytes = size_t{1} << 16;
  char buffer[4096];
  while (output_.valid() && partial_.size() < kMostBytes) {
    const ssize_t count = read(output_.get(), buffer, sizeof buffer);
    if (count > 0) {
      partial_.append(buffer, count);
    } else if (count < 0 && (errno == EAGAIN || errno == EINTR)) {
      break;
    } else {
      output_.Close();
      if (!partial_.empty() && !partial_.ends_with('\n')) partial_ += '\n';
    }
  }
  std::vector<std::string> lines = absl::StrSplit(partial_, '\n');
  partial_ = lines.back().size() < kMostBytes ? lines.back() : "";
  lines.pop_back();
  return lines;
}

}  // namespace boardbench
