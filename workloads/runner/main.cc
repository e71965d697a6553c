// boardbench-runner: one round of one case, for the agent that started it.
#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <string>
#include <string_view>

#include "absl/strings/str_cat.h"
#include "common/clock.h"
#include "common/files.h"
#include "common/json_lines.h"
#include "common/status_macros.h"
#include "common/text.h"
#include "workloads/cpu/backend.h"
#include "workloads/runner/round.h"

namespace boardbench {
namespace {

constexpr char kAbout[] =
    "boardbench-runner measures one round of one case. boardbench-agent "
    "starts\n"
    "it, sends a request as a line of JSON on file descriptor 3, and reads "
    "the\n"
    "report there. To benchmark this machine, use `boardbench run`.\n";

constexpr char kChannel[] = "file descriptor 3";

absl::Status ReadRequest(v1::RoundRequest& request) {
  constexpr size_t kLongestRequest = size_t{1} << 20;
  std::string line;
  while (line.find('\n') == std::string::npos &&
         line.size() < kLongestRequest) {
    char chunk[4096];
    const ssize_t size = read(kRunnerChannelFd, chunk, sizeof chunk);
    if (size == 0) break;
    if (size > 0) {
      line.append(chunk, size);
    } else if (errno != EINTR) {
      return FileError("read", kChannel);
    }
  }
  return ParseJsonLine(line.substr(0, line.find('\n')), request);
}

absl::Status Serve(Instant started_at) {
  v1::RoundRequest request;
  v1::RoundReport report;
  if (const absl::Status status = ReadRequest(request); status.ok()) {
    report = RunRound(request, {{"cpu", [] { return MakeCpuBackend("/"); }}},
                      MonotonicClock());
  } else {
    report.set_outcome(v1::RoundReport::FAILED);
    report.set_reason(absl::StrCat(
        "the runner cannot read its request (",
        Printable(StdView(status.message())),
        "); install the agent and the runner from the same release"));
  }
  report.set_started_at_s(SecondsSinceBoot(started_at));
  ASSIGN_OR_RETURN(const std::string line, ToJsonLine(report));
  return WriteAll(kRunnerChannelFd, line, kChannel);
}

}  // namespace
}  // namespace boardbench

int main(int argc, char** argv) {
  const boardbench::Instant started_at = boardbench::MonotonicClock().Now();
  const std::string_view option = argc == 2 ? argv[1] : "";
  if (option == "--version") {
    std::puts("boardbench-runner " BOARDBENCH_VERSION);
    return 0;
  }
  if (option == "--help" || option == "-h") {
    std::fputs(boardbench::kAbout, stdout);
    return 0;
  }
  if (argc > 1 || fcntl(boardbench::kRunnerChannelFd, F_GETFD) < 0) {
    std::fputs(boardbench::kAbout, stderr);
    return 2;
  }
  const absl::Status status = boardbench::Serve(started_at);
  if (status.ok()) return 0;
  std::fprintf(stderr, "boardbench-runner: %s\n",
               std::string(status.message()).c_str());
  return 1;
}
