#include "common/os/line_source.h"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>

#include "absl/strings/str_split.h"
#include "common/base/status_macros.h"

namespace boardbench::os {

absl::StatusOr<LineSource> LineSource::Start(
    const std::vector<std::string>& arguments) {
  ASSIGN_OR_RETURN(Pipe pipe, Pipe::Create());
  fcntl(pipe.reader.get(), F_SETFL, O_NONBLOCK);
  ASSIGN_OR_RETURN(Child child, Child::Spawn(arguments, {-1, pipe.writer.get(),
                                                         pipe.writer.get()}));
  return LineSource(std::move(child), std::move(pipe.reader));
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

}  // namespace boardbench::os
