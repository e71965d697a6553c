#include "agent/rounds/outside_runtimes.h"

#include <algorithm>
#include <cstdlib>
#include <system_error>
#include <thread>
#include <vector>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "agent/process/contained_process.h"
#include "common/base/status_macros.h"
#include "common/base/text.h"
#include "common/json/json_lines.h"
#include "common/os/temp_folder.h"
#include "proto/runner.pb.h"
#include "workloads/catalog/catalog.h"
#include "workloads/catalog/outside.h"

namespace boardbench::rounds {
namespace {

// A coordinator waits 10 s for the whole checkup.
constexpr Seconds kLoadPatience{7};

// Returns its formats, with spaces between them.
absl::StatusOr<std::string> LoadInRunner(const RunnerPrograms& programs,
                                         const std::string& name) {
  ASSIGN_OR_RETURN(const os::Path folder, os::MakeTempFolder());
  const absl::Cleanup remove = [&] {
    std::error_code ignored;
    std::filesystem::remove_all(folder, ignored);
  };
  v1::RoundRequest request;
  request.set_workload(
      catalog::WorkloadWith(catalog::WorkloadRole::kModel).name);
  request.set_backend(name);
  request.set_cache_dir(folder);
  (*request.mutable_params()->mutable_fields())[catalog::kOnlyLoadRuntime]
      .set_bool_value(true);
  ASSIGN_OR_RETURN(std::string line, json::ToJsonLine(request));
  process::Reaper reaper(programs.reaper);
  ASSIGN_OR_RETURN(
      const process::ProcessOutcome outcome,
      process::RunContained(reaper,
                            {.invocation = {.command = {programs.runner}},
                             .input = std::move(line),
                             .timeout = kLoadPatience},
                            process::Interrupt(), MonotonicClock()));
  if (outcome.end == process::ProcessOutcome::End::kTimeout) {
    return absl::DeadlineExceededError(
        absl::StrCat("it was still loading after ", FormatWait(kLoadPatience),
                     "; leave what is slow to its `load`"));
  }
  v1::RoundReport report;
  if (!json::ParseJsonLine(outcome.channel, report).ok())
    return absl::UnknownError("Python gave no answer: " + outcome.output_tail);
  if (!report.details().contains("formats"))
    return absl::UnknownError(report.reason());
  return report.details().at("formats");
}

void TryOne(const RunnerPrograms& programs, v1::OutsideRuntime& runtime) {
  const absl::StatusOr<std::string> formats =
      LoadInRunner(programs, runtime.name());
  if (!formats.ok())
    return runtime.set_fault(ValidUtf8(StdView(formats.status().message())));
  for (const absl::string_view format : absl::StrSplit(*formats, ' '))
    runtime.add_formats(std::string(format));
}

}  // namespace

void ListOutsideRuntimes(v1::Checkup& checkup) {
  const char* folder = std::getenv("BOARDBENCH_RUNTIMES");
  if (folder == nullptr || *folder == '\0') return;
  std::error_code error;
  if (const std::filesystem::directory_iterator opened(folder, error); error) {
    v1::OutsideRuntime& runtime = *checkup.add_outside_runtimes();
    runtime.set_file(ValidUtf8(absl::StrCat("BOARDBENCH_RUNTIMES=", folder)));
    runtime.set_fault(error.message());
    return;
  }
  std::vector<os::Path> files = os::ListFolder(folder);
  std::ranges::sort(files);
  for (const os::Path& file : files) {
    const std::string name = file.stem();
    if (file.extension() != ".py" || name.starts_with('_') ||
        name.starts_with('.'))
      continue;
    v1::OutsideRuntime& runtime = *checkup.add_outside_runtimes();
    runtime.set_file(ValidUtf8(file.string()));
    const absl::Status named = catalog::CheckOutsideName(name);
    if (named.ok()) runtime.set_name(name);
    runtime.set_fault(std::string(named.message()));
  }
}

void TryOutsideRuntimes(const RunnerPrograms& programs, v1::Checkup& checkup) {
  std::vector<std::thread> trials;
  for (v1::OutsideRuntime& runtime : *checkup.mutable_outside_runtimes()) {
    if (runtime.fault().empty())
      trials.emplace_back(TryOne, std::cref(programs), std::ref(runtime));
  }
  for (std::thread& trial : trials) trial.join();
}

}  // namespace boardbench::rounds
