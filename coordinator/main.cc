// boardbench: the coordinator.
#include <poll.h>
#include <unistd.h>

#include <cerrno>
#include <exception>
#include <iostream>

#include "common/base/text.h"
#include "common/os/files.h"
#include "common/os/process.h"
#include "common/rpc/grpc_process.h"
#include "coordinator/cli/commands/command_line.h"
#include "coordinator/ssh/askpass.h"

namespace boardbench::coordinator {
namespace {

// A closed pipe or terminal is no failure of the command, as a full disk is.
bool ReaderHasGone() {
  pollfd out{.fd = STDOUT_FILENO, .events = 0, .revents = 0};
  return errno == EPIPE || poll(&out, 1, 0) > 0;
}

console::ExitCode Main(int argc, char** argv) {
  console::CommandResult result;
  try {
    result = commands::ExecuteCommandLine(argc, argv);
  } catch (const std::exception& error) {
    result = absl::InternalError(error.what());
  }
  if (result.ok() && !std::cout.flush() && !ReaderHasGone())
    result = os::FileError("write to", "stdout");
  if (result.ok()) return *result;
  std::cerr << "boardbench: " << Printable(StdView(result.status().message()))
            << "\n";
  return absl::IsInvalidArgument(result.status()) ? console::ExitCode::kBadInput
                                                  : console::ExitCode::kFailed;
}

}  // namespace

}  // namespace boardbench::coordinator

int main(int argc, char** argv) {
  boardbench::os::OpenStandardDescriptors();
  boardbench::rpc::PrepareGrpcProcess();
  if (const auto code = boardbench::ssh::RelayQuestionFromSsh(argc, argv))
    return *code;
  return static_cast<int>(boardbench::coordinator::Main(argc, argv));
}
