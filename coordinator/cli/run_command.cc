#include <unistd.h>

#include <cstdlib>
#include <iostream>
#include <random>
#include <set>

#include "absl/algorithm/container.h"
#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "common/random_id.h"
#include "common/status_macros.h"
#include "common/text.h"
#include "common/version.h"
#include "coordinator/cli/commands.h"
#include "coordinator/cli/dry_run.h"
#include "coordinator/cli/reach.h"
#include "coordinator/cli/stop_signals.h"
#include "coordinator/config/quantities.h"
#include "coordinator/config/selector.h"
#include "coordinator/config/suite_source.h"
#include "coordinator/dispatch/dispatcher.h"
#include "coordinator/lab/user_file.h"
#include "reports/formats.h"
#include "reports/summarize.h"
#include "reports/terminal.h"

namespace boardbench {
namespace {

// Everything that the user asked for, checked before anything runs.
struct Request {
  Suite suite;
  Plan plan;
  std::vector<Device> devices;
  std::set<std::string> required;
  Seconds reconnect_for{};
};

absl::StatusOr<std::set<std::string>> RequiredDevices(
    const std::vector<Device>& devices,
    const std::vector<std::string>& selectors) {
  std::set<std::string> names;
  if (selectors.empty()) return names;
  const absl::StatusOr<std::vector<Device>> required =
      SelectDevices(devices, selectors);
  if (!required.ok()) {
    return absl::InvalidArgumentError(
        absl::StrCat("--require: in this run, ", required.status().message()));
  }
  if (required->front().is_local() && !devices.front().is_local()) {
    return absl::InvalidArgumentError(
        "--require: local is not in this run; add it to --on");
  }
  for (const Device& device : *required) names.insert(device.name);
  return names;
}

absl::StatusOr<Request> ReadRequest(const Lab& lab, const RunOptions& options) {
  Request request;
  ASSIGN_OR_RETURN(request.suite, LoadSuite(options.suite));
  ASSIGN_OR_RETURN(request.devices, ChooseDevices(lab, options.on));
  ASSIGN_OR_RETURN(request.required,
                   RequiredDevices(request.devices, options.require));
  ASSIGN_OR_RETURN(request.plan, MakePlan(request.suite));
  const std::optional<Seconds> reconnect_for =
      ParseDuration(options.reconnect_for);
  if (!reconnect_for) {
    return absl::InvalidArgumentError(
        "--reconnect-for needs a time with a unit, such as 30s or 10m");
  }
  request.reconnect_for = *reconnect_for;
  return request;
}

// Found out now, not after an hour of measuring.
absl::Status PrepareOutput(const Path& directory) {
  absl::Status usable = MakeDirectories(directory);
  if (usable.ok())
    usable =
        AtomicFile::Create(directory / "results.json", kPublicFile).status();
  if (usable.ok()) return usable;
  return absl::InvalidArgumentError(
      absl::StrCat(usable.message(), "; choose another folder with --out"));
}

std::string Owner() {
  const char* user = std::getenv("USER");
  char host[256] = "";
  gethostname(host, sizeof host - 1);
  return ValidUtf8(absl::StrCat(
      user != nullptr ? user : absl::StrCat("user ", getuid()), "@", host));
}

// Makes the plan's job this run's.
v1::RunPlan NameRun(const Suite& suite, v1::Job& job) {
  const absl::Time now = absl::Now();
  job.set_id(absl::FormatTime("%Y%m%d-%H%M%S-", now, absl::UTCTimeZone()) +
             RandomHex(6));
  job.set_owner(Owner());
  job.set_shuffle_seed(std::random_device()());
  v1::RunPlan run;
  run.set_run_id(job.id());
  run.set_started_unix_s(absl::ToUnixSeconds(now));
  run.set_coordinator_version(ThisVersion().release());
  run.set_suite_name(ValidUtf8(suite.name));
  run.set_suite_text(suite.text);
  *run.mutable_job() = job;
  return run;
}

// An error is the store's. What it took before that can still be reported.
absl::Status Measure(const Request& request, Reach reach, Store& store) {
  const v1::Job& job = request.plan.job;
  StderrScreen screen;
  ProgressDisplay display(job, request.devices, screen, MonotonicClock());
  display.Announce(absl::StrCat("Run ", job.id(), ": ",
                                DescribeExtent(job, request.devices)));
  const absl::Status stored =
      Dispatch({.plan = request.plan,
                .devices = request.devices,
                .reconnect_for = request.reconnect_for,
                .stop_requests = StopRequests},
               *reach.network, store, display, MonotonicClock());
  if (LocalAgent* agent = reach.local_agent.get()) {
    if (!stored.ok()) agent->KeepJournal();
    if (const auto death = agent->ExamineDeath()) display.Announce(*death);
  }
  RETURN_IF_ERROR(stored);
  return store.FinishRun(job.id(), absl::ToUnixSeconds(absl::Now()));
}

absl::Status Publish(const Report& report, const std::string& run_id,
                     const RunOptions& options) {
  ASSIGN_OR_RETURN(const Format* html, FindFormat("html"));
  ASSIGN_OR_RETURN(const Format* json, FindFormat("json"));
  const Path page = (Path(options.out) / "report.html").lexically_normal();
  const Path data = (Path(options.out) / "results.json").lexically_normal();
  const std::string json_text = json->render(report);
  absl::Status written = WriteUserFile(data, json_text);
  written.Update(WriteUserFile(page, html->render(report)));
  std::cout << (options.json
                    ? json_text
                    : RenderTerminal(report, WantsColour(STDOUT_FILENO)))
            << std::flush;
  if (!written.ok()) {
    return absl::InternalError(absl::StrCat(
        written.message(), "; the results are stored, and `boardbench report ",
        run_id, " --out FILE` writes them elsewhere"));
  }
  std::cerr << Printable(absl::StrCat("Wrote ", page.string(), " and ",
                                      data.string()))
            << "\n";
  return absl::OkStatus();
}

ExitCode Judge(const Report& report, const std::set<std::string>& required) {
  ExitCode code = ExitCode::kDone;
  std::set<std::string> lacking;
  for (const Result& result : report.results) {
    if (result.status == v1::CASE_OK) continue;
    if (result.status == v1::CASE_UNSUPPORTED) {
      if (!required.contains(result.device)) continue;
      lacking.insert(result.device);
    }
    code = ExitCode::kFailed;
  }
  for (const std::string& device : lacking) {
    std::cerr << "boardbench: " << device
              << " does not support every case, as --require demands\n";
  }
  return code;
}

}  // namespace

CommandResult RunCommand(const Lab& lab, const RunOptions& options) {
  ASSIGN_OR_RETURN(Request request, ReadRequest(lab, options));
  if (options.dry_run) {
    PrintDryRun(request.plan.job, request.devices, options.json);
    return ExitCode::kDone;
  }
  RETURN_IF_ERROR(PrepareOutput(options.out));
  CatchStopSignals();
  const v1::RunPlan run = NameRun(request.suite, request.plan.job);
  ASSIGN_OR_RETURN(Reach reach, Reach::Open(lab, request.devices, run.run_id(),
                                            options.share_board));
  ASSIGN_OR_RETURN(Store store, Store::Open(lab.store_path()));
  RETURN_IF_ERROR(store.BeginRun(run, request.devices));

  absl::Status outcome = Measure(request, std::move(reach), store);
  ASSIGN_OR_RETURN(const v1::RunRecord record, store.LoadRun(run.run_id()));
  const Report report = Summarize(record);
  outcome.Update(Publish(report, run.run_id(), options));
  RETURN_IF_ERROR(outcome);
  return Judge(report, request.required);
}

}  // namespace boardbench
