#include "coordinator/site/serve.h"

#include <malloc.h>

#include <iostream>
#include <memory>
#include <utility>

#include "absl/algorithm/container.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "common/base/random_id.h"
#include "common/base/status_macros.h"
#include "common/base/text.h"
#include "common/rpc/address.h"
#include "common/rpc/board_line.h"
#include "coordinator/console/stop_signals.h"
#include "coordinator/devices/reach.h"
#include "coordinator/http/server.h"
#include "coordinator/lookout/lookout.h"
#include "coordinator/remote/connection_limit.h"
#include "coordinator/site/site.h"
#include "reports/analysis/measure/in_order.h"

namespace boardbench::site {
namespace {

constexpr size_t kTokenDigits = 32;

os::Path TokenPath(const lab::Lab& lab) {
  return lab.keys().directory() / "serve.token";
}

// It lasts, so that a restart shuts out no browser and no Prometheus.
absl::StatusOr<std::string> TokenOf(const lab::Lab& lab) {
  const os::Path path = TokenPath(lab);
  if (!os::Exists(path)) {
    RETURN_IF_ERROR(lab.Prepare());
    RETURN_IF_ERROR(os::WriteFileAtomically(
        path, RandomHex(kTokenDigits) + "\n", os::kPrivateFile));
  }
  ASSIGN_OR_RETURN(std::string token, os::ReadFile(path));
  absl::StripAsciiWhitespace(&token);
  if (token.size() >= kTokenDigits &&
      absl::c_all_of(token, absl::ascii_isgraph))
    return token;
  return absl::InvalidArgumentError(absl::StrCat(
      path.string(), " needs at least ", kTokenDigits,
      " ASCII characters without spaces; delete it, and a new token is made"));
}

absl::Status CheckHostNames(const std::vector<std::string>& names) {
  for (const std::string& name : names) {
    if (rpc::ParseHostPort(name + ":1").ok()) continue;
    return absl::InvalidArgumentError(absl::StrCat(
        "--host needs a name alone, such as lab.example.com, not \"", name,
        "\""));
  }
  return absl::OkStatus();
}

// The last of its names is the one to visit.
absl::StatusOr<http::Admission> AdmissionFor(const lab::Lab& lab,
                                             const ServeOptions& options,
                                             const std::string& host,
                                             bool is_loopback) {
  http::Admission admission{.names = options.hosts};
  if (!is_loopback || !options.hosts.empty() || options.require_token) {
    ASSIGN_OR_RETURN(admission.token, TokenOf(lab));
    const std::string machine = devices::HostOf(devices::Owner());
    admission.names.push_back(machine + ".local");
    admission.names.push_back(machine);
  }
  if (host != "0.0.0.0" && host != "[::]") admission.names.push_back(host);
  return admission;
}

// Each thread's own heap would stay as large as the largest report that it
// helped to make, and so would a threshold that is left to grow. Each device
// that is read ahead takes megabytes too.
void KeepHeapSmall() {
  mallopt(M_ARENA_MAX, 1);
  mallopt(M_MMAP_THRESHOLD, 1 << 20);
  measure::most_steps_ahead = 1;
}

bool ThisMachineMeasures() {
  return !rpc::ReadBoardLine(rpc::BoardLockPath(), MonotonicClock()).empty();
}

}  // namespace

console::CommandResult Serve(const lab::Lab& lab, const ServeOptions& options) {
  const absl::StatusOr<rpc::HostPort> address =
      rpc::ParseHostPort(options.listen);
  if (!address.ok()) {
    return absl::InvalidArgumentError(
        absl::StrCat("--listen needs HOST:PORT, such as 127.0.0.1:7480 or "
                     "0.0.0.0:7480, not \"",
                     options.listen, "\""));
  }
  RETURN_IF_ERROR(CheckHostNames(options.hosts));
  remote::AllowManyConnections();
  KeepHeapSmall();
  absl::StatusOr<std::unique_ptr<http::Server>> server =
      http::Server::Listen({.host = address->host,
                            .port = address->port,
                            .should_yield = ThisMachineMeasures},
                           MonotonicClock());
  if (!server.ok()) {
    return absl::UnavailableError(absl::StrCat(
        server.status().message(), "; choose another address with --listen"));
  }
  const bool is_loopback = (*server)->is_loopback();
  ASSIGN_OR_RETURN(const http::Admission admission,
                   AdmissionFor(lab, options, address->host, is_loopback));
  console::CatchStopSignals();
  std::cout << "Serving http://" << admission.names.back() << ":"
            << (*server)->port() << "/" << std::endl;
  std::cerr << "The lab is " << Printable(lab.directory().string())
            << (os::Exists(lab.directory()) ? "\n"
                                            : ", which is not there yet.\n");
  if (!admission.token.empty()) {
    // Not the token itself, which would stay in a service's log.
    std::cerr << "Log in with any user name, and as the password the token in "
              << Printable(TokenPath(lab).string()) << "\n";
  }
  if (!is_loopback) {
    std::cerr << "This is plain HTTP: where others can read the network, put "
                 "it behind a TLS proxy, with --host.\n";
  }
  const auto lookout = lookout::Lookout::Start(lab, {.checkups = true});
  (*server)->Run(admission, *MakeSite(lab, *lookout),
                 [] { return console::StopRequests() > 0; });
  return console::ExitCode::kDone;
}

}  // namespace boardbench::site
