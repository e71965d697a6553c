#include "coordinator/devices/rollout.h"

#include <atomic>
#include <functional>
#include <iostream>
#include <memory>
#include <optional>
#include <thread>
#include "absl/algorithm/container.h"
#include "absl/strings/str_cat.h"
#include "common/base/status_macros.h"
#include "common/base/text.h"
#include "coordinator/console/stop_signals.h"
#include "coordinator/deploy/deployment.h"
#include "coordinator/fleet/selector.h"
#include "coordinator/remote/connection_limit.h"
#include "coordinator/transport/grpc_network.h"
#include "reports/render/text/text_table.h"

namespace boardbench::devices {
namespace {

// Calls `work` with each index below `count`.
void InParallel(size_t count, const std::function<void(size_t)>& work) {
  constexpr size_t kMostAtOnce = 64;
  std::atomic<size_t> next = 0;
  std::vector<std::jthread> threads(std::min(count, kMostAtOnce));
  for (std::jthread& thread : threads) {
    thread = std::jthread([&] {
      for (size_t i = next++; i < count; i = next++) work(i);
    });
  }
}

// Whether a device's agent answers, and suits this coordinator. It also tells
// the agent of the revocations. Thread-safe.
std::function<absl::Status(const fleet::Device&)> MakeAgentCheck(
    const pki::Credentials& credentials,
    const std::vector<v1::Revocation>& revocations, const ssh::Ssh& ssh) {
  remote::AllowManyConnections();
  // The first network sets gRPC up, which is not safe among threads.
  const std::shared_ptr<remote::Network> first =
      transport::MakeGrpcNetwork({.credentials = credentials}, ssh);
  return [first, credentials, revocations, &ssh](const fleet::Device& device) {
    const std::unique_ptr<remote::Network> network = transport::MakeGrpcNetwork(
        {.credentials = credentials, .revocations = revocations}, ssh);
    const std::unique_ptr<remote::AgentClient> client =
        network->Connect(device);
    std::optional<absl::Status> answer;
    client->Describe(remote::Detail::kGreeting,
                     [&](const absl::StatusOr<v1::DescribeResponse>& response) {
                       answer = response.status();
                     });
    while (!answer && console::StopRequests() == 0) network->Poll(Seconds(0.1));
    return answer.value_or(absl::CancelledError("interrupted"));
  };
}

console::CommandResult WithCrew(
    const lab::Lab& lab, const DeployOptions& options,
    const std::function<console::CommandResult(const deploy::Crew&)>& work) {
  ASSIGN_OR_RETURN(const auto ssh, ssh::Ssh::Create());
  ASSIGN_OR_RETURN(const auto passwords,
                   deploy::SudoPasswords::Create(ssh->terminal(),
                                                 options.sudo_password_file));
  console::CatchStopSignals();
  return work({lab, *ssh, *passwords});
}

void TellOutcome(const deploy::Crew& crew, const std::string& name,
                 const absl::Status& status, const std::string& success) {
  crew.ssh.terminal().Print(
      {absl::StrCat(name, ": ", status.ok() ? success : "failed"),
       status.ok() ? console::Tone::kGood : console::Tone::kBad});
}

// After all the progress, where they cannot scroll away.
console::ExitCode PrintFailures(
    const std::vector<std::pair<std::string, absl::Status>>& outcomes) {
  console::ExitCode code = console::ExitCode::kDone;
  std::cout.flush();
  for (const auto& [name, status] : outcomes) {
    if (status.ok()) continue;
    std::cerr << "boardbench: " << name << ": "
              << Printable(StdView(status.message())) << "\n";
    code = console::ExitCode::kFailed;
  }
  return code;
}

std::string Wording(const deploy::Deployed& deployed, bool dry_run) {
  return (dry_run ? "would be " : "") + deployed.outcome;
}

console::ExitCode Summarize(
    const std::vector<deploy::Target>& targets,
    const std::vector<absl::StatusOr<deploy::Deployed>>& results,
    bool dry_run) {
  wording::WordTable table{
      .header = {"device", "result", "address", "service"}};
  std::vector<std::pair<std::string, absl::Status>> outcomes;
  for (size_t i = 0; i < targets.size(); ++i) {
    const std::string& name = targets[i].device.name;
    outcomes.emplace_back(name, results[i].status());
    if (!results[i].ok()) {
      table.rows.push_back({{name}, {"failed"}});
      continue;
    }
    const fleet::Device& device = results[i]->device;
    table.rows.push_back({{name},
                          {Wording(*results[i], dry_run)},
                          {device.address + (device.via_ssh ? " via ssh" : "")},
                          {results[i]->service}});
  }
  std::cout << text::TableText(table);
  return PrintFailures(outcomes);
}

absl::StatusOr<std::vector<fleet::Device>> ChooseBoards(
    const lab::Lab& lab, const std::vector<std::string>& selectors,
    const deploy::SshFlags& flags) {
  ASSIGN_OR_RETURN(const std::vector<fleet::Device> fleet, lab.LoadFleet());
  ASSIGN_OR_RETURN(std::vector<fleet::Device> devices,
                   fleet::SelectDevices(fleet, selectors));
  for (fleet::Device& device : devices) {
    if (device.is_local())
      return absl::InvalidArgumentError(
          "`local` has no agent of its own between runs; name a board");
    device.ssh.options = deploy::WithSshFlags(device.ssh.options, flags);
    RETURN_IF_ERROR(fleet::CheckDevice(device));
  }
  return devices;
}

absl::Status Remove(const deploy::Crew& crew, const fleet::Device& device,
                    const std::string& authority) {
  if (device.ssh.destination.empty()) {
    crew.ssh.terminal().Print(
        {device.name +
         ": deploy did not install its agent, so stop that yourself"});
  } else if (const absl::Status gone =
                 deploy::Uninstall(crew, device, authority);
             !gone.ok()) {
    return {gone.code(),
            absl::StrCat(gone.message(),
                         "; --forget takes it out of the fleet as it is")};
  }
  return crew.lab.Forget(device.name);
}

}  // namespace

console::CommandResult DeployAgents(const lab::Lab& lab,
                                    const DeployOptions& options) {
  if (!options.wheels.empty() && !os::Exists(os::Path(options.wheels) / "."))
    return absl::InvalidArgumentError(
        absl::StrCat("--wheels: ", options.wheels, " is not a folder"));
  ASSIGN_OR_RETURN(const std::vector<fleet::Device> fleet, lab.LoadFleet());
  ASSIGN_OR_RETURN(const std::vector<deploy::Target> targets,
                   deploy::ChooseTargets(options.targets, fleet));
  for (const deploy::Target& target : targets)
    RETURN_IF_ERROR(lab.CheckRecordable(target.device));
  if (!options.dry_run) RETURN_IF_ERROR(lab.Prepare());
  const absl::StatusOr<pki::Credentials> loaded =
      lab.keys().CoordinatorCredentials();
  if (!options.dry_run) RETURN_IF_ERROR(loaded.status());
  const pki::Credentials credentials = loaded.value_or(pki::Credentials());
  ASSIGN_OR_RETURN(const std::vector<v1::Revocation> revocations,
                   lab.keys().Revocations());

  return WithCrew(lab, options, [&](const deploy::Crew& crew) {
    for (const fleet::Device& device : fleet) {
      if (options.targets.all && device.ssh.destination.empty())
        crew.ssh.terminal().Print(
            {device.name +
             ": left out, since deploy did not install its agent"});
    }
    deploy::Bundles bundles(options.bundles);
    deploy::Wheels wheels(options.wheels);
    const deploy::DeployPlan plan{
        .bundles = bundles,
        .authority = credentials.authority,
        .check = MakeAgentCheck(credentials, revocations, crew.ssh),
        .runtimes = options.runtimes,
        .wheels = wheels,
        .replace = options.replace,
        .dry_run = options.dry_run};
    std::vector<absl::StatusOr<deploy::Deployed>> results(targets.size());
    InParallel(targets.size(), [&](size_t i) {
      results[i] = deploy::Deploy(crew, plan, targets[i]);
      TellOutcome(crew, targets[i].device.name, results[i].status(),
                  results[i].ok() ? Wording(*results[i], plan.dry_run) : "");
    });
    return Summarize(targets, results, plan.dry_run);
  });
}

console::CommandResult RemoveAgents(const lab::Lab& lab,
                                    const DeployOptions& options, bool forget) {
  ASSIGN_OR_RETURN(
      const std::vector<fleet::Device> devices,
      ChooseBoards(lab, options.targets.hosts, options.targets.ssh));
  RETURN_IF_ERROR(lab.Prepare());
  ASSIGN_OR_RETURN(const pki::Credentials credentials,
                   lab.keys().CoordinatorCredentials());
  return WithCrew(lab, options, [&](const deploy::Crew& crew) {
    std::vector<std::pair<std::string, absl::Status>> outcomes(devices.size());
    InParallel(devices.size(), [&](size_t i) {
      const fleet::Device& device = devices[i];
      outcomes[i] = {device.name,
                     forget ? lab.Forget(device.name)
                            : Remove(crew, device, credentials.authority)};
      TellOutcome(crew, device.name, outcomes[i].second,
                  "removed; its stored results stay");
    });
    return PrintFailures(outcomes);
  });
}

console::CommandResult ShowLog(const lab::Lab& lab,
                               const DeployOptions& options,
                               const LogOptions& log) {
  ASSIGN_OR_RETURN(const std::vector<fleet::Device> devices,
                   ChooseBoards(lab, {log.device}, options.targets.ssh));
  if (devices.size() > 1) {
    return absl::InvalidArgumentError(
        absl::StrCat("\"", log.device, "\" matches ",
                     Count(devices.size(), "device"), "; name one"));
  }
  return WithCrew(lab, options, [&](const deploy::Crew& crew) {
    return PrintFailures(
        {{devices.front().name,
          deploy::PrintLog(crew, devices.front(), log.lines, log.follow)}});
  });
}

}  // namespace boardbench::devices
