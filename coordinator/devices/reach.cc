#include "coordinator/devices/reach.h"

#include <unistd.h>
#include <cstdlib>
#include <map>
#include <utility>

#include "absl/algorithm/container.h"
#include "absl/strings/str_cat.h"
#include "common/base/random_id.h"
#include "common/base/status_macros.h"
#include "common/base/text.h"
#include "coordinator/fleet/selector.h"
#include "coordinator/remote/connection_limit.h"
#include "coordinator/ssh/tunnel.h"
#include "coordinator/transport/grpc_network.h"

namespace boardbench::devices {

absl::StatusOr<std::vector<fleet::Device>> ChooseDevices(
    const lab::Lab& lab, const std::vector<std::string>& on) {
  ASSIGN_OR_RETURN(const std::vector<fleet::Device> fleet, lab.LoadFleet());
  if (on.empty()) return fleet::DefaultDevices(fleet);
  return fleet::SelectDevices(fleet::DefaultDevices(fleet), on);
}

absl::StatusOr<Reach> Reach::Open(const lab::Lab& lab,
                                  const std::vector<fleet::Device>& devices) {
  RETURN_IF_ERROR(lab.Prepare());
  const std::string name = "survey-" + RandomHex(8);
  ASSIGN_OR_RETURN(lab::RunLock claim,
                   lab::RunLock::Take(lab.directory(), name));
  ASSIGN_OR_RETURN(
      Reach reach,
      Open(lab, devices, {.directory = lab.local_agents_path() / name}));
  reach.claim.emplace(std::move(claim));
  if (reach.local_agent) reach.local_agent->Discard();
  return reach;
}

absl::StatusOr<Reach> Reach::Open(const lab::Lab& lab,
                                  const std::vector<fleet::Device>& devices,
                                  const remote::LocalAgent::Options& local) {
  transport::NetworkOptions options;
  // Checking them takes a good part of a short run, and `local` needs neither.
  if (!absl::c_all_of(devices, std::mem_fn(&fleet::Device::is_local))) {
    ASSIGN_OR_RETURN(options.credentials, lab.keys().CoordinatorCredentials());
    ASSIGN_OR_RETURN(options.revocations, lab.keys().Revocations());
  }
  Reach reach;
  if (absl::c_any_of(devices, std::mem_fn(&fleet::Device::is_local))) {
    ASSIGN_OR_RETURN(reach.local_agent, remote::LocalAgent::Start(local));
    options.local_socket = [agent = reach.local_agent.get()] {
      return agent->Socket();
    };
  }
  remote::AllowManyConnections();
  ASSIGN_OR_RETURN(reach.ssh, ssh::Ssh::Create());
  ssh::LogInToTunnels(*reach.ssh, devices);
  reach.network = transport::MakeGrpcNetwork(std::move(options), *reach.ssh);
  return reach;
}

void Reach::AskAll(const std::vector<fleet::Device>& devices,
                   const Ask& ask) const {
  const size_t most = remote::MostConnections(devices);
  std::map<size_t, std::unique_ptr<remote::AgentClient>> clients;
  std::vector<size_t> answered;
  remote::HandshakeWindow handshakes(MonotonicClock());
  for (size_t next = 0; next < devices.size() || !clients.empty();) {
    const bool start =
        next < devices.size() && clients.size() < most && handshakes.HasRoom();
    if (start) {
      const size_t i = next++;
      handshakes.Begin(devices[i].name);
      clients[i] = network->Connect(devices[i]);
      ask(*clients[i], i, [&answered, i] { answered.push_back(i); });
    }
    network->Poll(Seconds(start ? 0 : 0.1));
    for (const size_t i : std::exchange(answered, {})) {
      handshakes.End(devices[i].name);
      clients.erase(i);
    }
  }
}

std::string Owner() {
  const char* user = std::getenv("USER");
  char host[256] = "";
  gethostname(host, sizeof host - 1);
  return ValidUtf8(absl::StrCat(
      user != nullptr ? user : absl::StrCat("user ", getuid()), "@", host));
}

std::string HostOf(const std::string& owner) {
  return owner.substr(owner.rfind('@') + 1);
}

absl::StatusOr<std::vector<Answer>> Survey(const lab::Lab& lab,
                                           const std::vector<std::string>& on,
                                           remote::Detail detail) {
  ASSIGN_OR_RETURN(const std::vector<fleet::Device> devices,
                   ChooseDevices(lab, on));
  return SurveyChosen(lab, devices, detail);
}

absl::StatusOr<std::vector<Answer>> SurveyChosen(
    const lab::Lab& lab, const std::vector<fleet::Device>& devices,
    remote::Detail detail) {
  ASSIGN_OR_RETURN(const Reach reach, Reach::Open(lab, devices));
  std::vector<Answer> answers(devices.size());
  reach.AskAll(
      devices, [&](remote::AgentClient& client, size_t i, const auto& done) {
        client.Describe(
            detail,
            [&, i, done](const absl::StatusOr<v1::DescribeResponse>& response) {
              answers[i] = {devices[i], response};
              done();
            });
      });
  return answers;
}

}  // namespace boardbench::devices
