// boardbench-runner: one round of one case, for the agent that started it.
#include <unistd.h>

#include <cerrno>
#include <cstdint>
#include <cstdio>
#include <exception>
#include <string>
#include <string_view>

#include "absl/strings/str_cat.h"
#include "common/base/clock.h"
#include "common/base/text.h"
#include "common/json/json_lines.h"
#include "common/os/affinity.h"
#include "common/os/files.h"
#include "common/os/resources.h"
#include "workloads/backends/cpu/backend.h"
#include "workloads/backends/cuda/backend.h"
#include "workloads/catalog/catalog.h"
#include "workloads/runner/adapter.h"
#include "workloads/runner/channel_json.h"
#include "workloads/runner/round.h"

namespace boardbench::runner {
namespace {

constexpr char kAbout[] =
    "boardbench-runner measures one round of one case. boardbench-agent "
    "starts\n"
    "it, sends a request as a line of JSON on file descriptor 3, and reads "
    "the\n"
    "report there. To benchmark this machine, use `boardbench run`.\n";

// Empty if no agent is there.
std::string ReadRequestLine() {
  constexpr size_t kLongestRequest = size_t{1} << 20;
  std::string text;
  while (text.find('\n') == std::string::npos &&
         text.size() < kLongestRequest) {
    char chunk[4096];
    const ssize_t size =
        TEMP_FAILURE_RETRY(read(json::kRunnerChannelFd, chunk, sizeof chunk));
    if (size <= 0) break;
    text.append(chunk, size);
  }
  return text.substr(0, text.find('\n'));
}

absl::Status Send(const v1::RoundReport& report) {
  return os::WriteAll(json::kRunnerChannelFd, ReportLine(report),
                      "file descriptor 3");
}

v1::RoundReport Answer(const v1::RoundRequest& request) {
  // Before any thread starts, and so that "all" counts only these.
  const auto cpus =
      ParseCpuList(catalog::Params(request.params()).Text("cores"));
  if (const absl::Status moved = cpus ? os::RunOnlyOn(*cpus) : absl::OkStatus();
      !moved.ok()) {
    v1::RoundReport report;
    report.set_outcome(v1::RoundReport::FAILED);
    report.set_reason(absl::StrCat(
        moved.message(), "; find out what took it offline, and run again"));
    return report;
  }
  if (const catalog::WorkloadRole role = catalog::RoleOf(request.workload());
      role == catalog::WorkloadRole::kModel ||
      role == catalog::WorkloadRole::kLanguageModel)
    return BecomeAdapter(request);
  const auto cpu = [] { return cpu::MakeCpuBackend("/"); };
  const auto cuda = [&] {
    return cuda::MakeCudaBackend(request.workload(), "/", MonotonicClock());
  };
  return RunRound(request, {{"cpu", cpu}, {"cuda", cuda}}, MonotonicClock(),
                  Send);
}

absl::Status Serve(const std::string& request_line, Instant started_at) {
  v1::RoundReport report;
  const absl::StatusOr<v1::RoundRequest> parsed =
      ParseRequestLine(request_line);
  if (parsed.ok()) {
    report = Answer(*parsed);
  } else {
    report.set_outcome(v1::RoundReport::FAILED);
    report.set_reason(absl::StrCat(
        "the runner cannot read its request (",
        Printable(StdView(parsed.status().message())),
        "); install the agent and the runner from the same release"));
  }
  report.set_started_at_s(SecondsSinceBoot(started_at));
  return Send(report);
}

}  // namespace
}  // namespace boardbench::runner

int main(int argc, char** argv) try {
  const boardbench::Instant started_at = boardbench::MonotonicClock().Now();
  const std::string_view option = argc == 2 ? argv[1] : "";
  if (option == "--version") {
    std::puts("boardbench-runner " BOARDBENCH_VERSION);
    return 0;
  }
  if (option == "--help" || option == "-h") {
    std::fputs(boardbench::runner::kAbout, stdout);
    return 0;
  }
  // For the adapters, before they load one more instance of a model.
  if (option == "--free-memory") {
    const uint64_t bytes =
        boardbench::os::AvailableMemoryBytes("/").value_or(UINT64_MAX);
    std::puts(std::to_string(bytes).c_str());
    return 0;
  }
  if (argc == 3 && std::string_view(argv[1]) == "--proof") {
    const std::string proof(boardbench::runner::RuntimeProof(argv[2]));
    std::fputs(proof.c_str(), stdout);
    return proof.empty() ? 2 : 0;
  }
  const std::string request =
      argc > 1 ? "" : boardbench::runner::ReadRequestLine();
  if (request.empty()) {
    std::fputs(boardbench::runner::kAbout, stderr);
    return 2;
  }
  const absl::Status status = boardbench::runner::Serve(request, started_at);
  if (status.ok()) return 0;
  std::fprintf(
      stderr, "boardbench-runner: %s\n",
      boardbench::Printable(boardbench::StdView(status.message())).c_str());
  return 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "boardbench-runner: %s\n", error.what());
  return 1;
}
