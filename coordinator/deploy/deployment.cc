#include "coordinator/deploy/deployment.h"

#include <iostream>
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "common/base/status_macros.h"
#include "common/base/text.h"
#include "common/pki/sha256.h"
#include "common/rpc/address.h"

namespace boardbench::deploy {
namespace {

class Deployment {
 public:
  Deployment(const Crew& crew, const DeployPlan& plan, Target target,
             std::string resolved_host, Board& board, const Bundle& bundle)
      : crew_(crew),
        plan_(plan),
        target_(std::move(target)),
        resolved_host_(std::move(resolved_host)),
        host_(KeptHost().value_or(resolved_host_)),
        board_(board),
        bundle_(bundle) {}

  absl::StatusOr<Deployed> Run() {
    // A look without root, so that an up-to-date board asks for no password.
    RETURN_IF_ERROR(board_.RunInstaller("install", Options(/*dry_run=*/true)));
    std::string outcome = board_.Fact("outcome");
    if (plan_.dry_run) {
      if (outcome != "unchanged")
        board_.Tell("check the agent over gRPC, and record it in fleet.toml");
      for (const std::string& runtime : plan_.runtimes)
        board_.Tell(absl::StrCat(
            "find wheels of ", runtime,
            " for its Python, and install them unless it has them"));
      return Deployed{device(), outcome, ""};
    }
    const bool was_direct = !target_.device.via_ssh;
    if (outcome == "unchanged") {
      const absl::Status answered = Check();
      if (!absl::IsUnavailable(answered)) RETURN_IF_ERROR(answered);
      restart_ = !answered.ok();
      if (restart_) outcome = "restarted";
    }
    if (outcome != "unchanged") RETURN_IF_ERROR(Install());
    RETURN_IF_ERROR(crew_.lab.Record(device()));
    // The check fell back to the tunnel, so the port need not be open.
    if (was_direct && target_.device.via_ssh) RETURN_IF_ERROR(Install());
    ASSIGN_OR_RETURN(const bool has_new_runtime, InstallRuntimes());
    if (has_new_runtime && outcome == "unchanged") outcome = "updated";
    return Deployed{device(), outcome, board_.Fact("service")};
  }

 private:
  absl::StatusOr<bool> InstallRuntimes() {
    bool changed = false;
    for (const std::string& runtime : plan_.runtimes) {
      RETURN_IF_ERROR(board_.BecomeRoot(crew_.passwords));
      const absl::StatusOr<bool> installed = InstallRuntime(runtime);
      if (!installed.ok()) {
        return absl::Status(
            installed.status().code(),
            absl::StrCat("the agent is in place, but --with ", runtime,
                         " failed: ", installed.status().message()));
      }
      changed |= *installed;
    }
    return changed;
  }

  // Returns whether anything changed. On an error, the runtimes there are as
  // they were.
  absl::StatusOr<bool> InstallRuntime(const std::string& runtime) {
    std::vector<std::string> options = Options(/*dry_run=*/false);
    options.push_back("--runtime=" + runtime);
    RETURN_IF_ERROR(board_.RunInstaller("python", options));
    if (!board_.Fact("own").empty() && !plan_.wheels.from_folder()) {
      board_.Tell(absl::StrCat("keeping its own ", board_.Fact("own"),
                               "; --wheels overrides that"));
      return false;
    }
    ASSIGN_OR_RETURN(
        const inference::WheelRequest request,
        RequestFor({.runtime = runtime,
                    .python_version = board_.Fact("python"),
                    .glibc = board_.Fact("glibc"),
                    .architecture = board_.Fact("architecture"),
                    .edge_tpu = board_.Fact("libedgetpu") == "yes"}));
    board_.Tell(absl::StrCat("finding ", runtime, " for its Python ",
                             board_.Fact("python")));
    const absl::StatusOr<Wheels::Files>& files = plan_.wheels.For(request);
    RETURN_IF_ERROR(files.status());
    for (const auto& [name, bytes] : *files)
      options.push_back(
          absl::StrCat("--wheel=", pki::Sha256Of(bytes), ":", name));
    RETURN_IF_ERROR(
        board_.RunInstaller("runtime", options, [&](const ssh::Remark& remark) {
          const auto file = files->find(remark.text);
          if (file == files->end()) return absl::OkStatus();
          if (remark.kind == "send") TellCopying(file->first, file->second);
          return Supply(remark, file->second);
        }));
    return board_.Fact("runtime") != "unchanged";
  }

  void TellCopying(const std::string& name, std::string_view bytes) {
    board_.Tell(
        absl::StrCat("copying ", name, " (", FormatBytes(bytes.size()), ")"));
  }

  // The installer asks for a file's size, and for the file.
  absl::Status Supply(const ssh::Remark& remark, std::string_view bytes) {
    if (remark.kind == "send-size")
      return board_.Send(absl::StrCat(bytes.size(), "\n"));
    return remark.kind == "send" ? board_.Send(bytes) : absl::OkStatus();
  }

  // The user may have put a better address in the fleet than ssh's.
  std::optional<std::string> KeptHost() const {
    const std::optional<fleet::Device>& known = target_.known;
    if (!known || known->ssh.destination != target_.device.ssh.destination)
      return std::nullopt;
    return rpc::ParseHostPort(known->address)->host;
  }

  fleet::Device device() const {
    fleet::Device device = target_.device;
    device.address = absl::StrCat(host_, ":", board_.Fact("port"));
    device.ssh = board_.login();
    device.service.no_root = board_.in_home_folder();
    return device;
  }

  std::vector<std::string> Options(bool dry_run) const {
    const fleet::ServiceSettings& service = target_.device.service;
    std::vector<std::string> options = {
        "--authority=" + pki::Sha256Of(plan_.authority),
        "--bundle-digest=" + bundle_.sha256,
        absl::StrCat("--bundle-size=", bundle_.bytes.size()),
        "--run-as=" + service.run_as, "--python=" + service.python};
    for (const std::string& setting : service.env)
      options.push_back("--env=" + setting);
    if (target_.port) options.push_back(absl::StrCat("--port=", *target_.port));
    if (target_.device.via_ssh) options.emplace_back("--loopback");
    if (service.allow_commands) options.emplace_back("--allow-commands");
    if (service.allow_sensors) options.emplace_back("--allow-sensors");
    if (service.allow_power_control)
      options.emplace_back("--allow-power-control");
    if (plan_.replace) options.emplace_back("--replace");
    if (restart_) options.emplace_back("--restart");
    if (dry_run)
      options.emplace_back(plan_.dry_run ? "--list-steps" : "--dry-run");
    return options;
  }

  absl::Status Install() {
    RETURN_IF_ERROR(board_.BecomeRoot(crew_.passwords));
    kept_ = false;
    const absl::Status installed = board_.RunInstaller(
        "install", Options(/*dry_run=*/false),
        [this](const ssh::Remark& remark) { return Answer(remark); });
    // It is too late to stop, and the fleet must know of the new agent.
    return kept_ && absl::IsCancelled(installed) ? absl::OkStatus() : installed;
  }

  absl::Status Answer(const ssh::Remark& remark) {
    if (remark.kind == "check") {
      RETURN_IF_ERROR(Check());
      RETURN_IF_ERROR(board_.Send("keep\n"));
      kept_ = true;
    }
    if (remark.kind != "send-size" && remark.kind != "send")
      return absl::OkStatus();
    ASSIGN_OR_RETURN(const std::string_view content, File(remark.text));
    return Supply(remark, content);
  }

  absl::StatusOr<std::string_view> File(const std::string& name) {
    if (name == "bundle.tar.gz") {
      TellCopying(bundle_.path.filename(), bundle_.bytes);
      return bundle_.bytes;
    }
    if (!credentials_) {
      ASSIGN_OR_RETURN(
          credentials_,
          crew_.lab.keys().IssueTo(pki::Role::kAgent, target_.device.name));
    }
    if (name == "ca.pem") return credentials_->authority;
    return name == "agent.pem" ? credentials_->certificate : credentials_->key;
  }

  // Unavailable if the agent does not answer by any route.
  absl::Status Check() {
    board_.Tell("checking the agent");
    absl::Status answered = plan_.check(device());
    if (!answered.ok() && host_ != resolved_host_) {
      host_ = resolved_host_;
      answered = plan_.check(device());
    }
    if (answered.ok() || absl::IsCancelled(answered)) return answered;
    absl::Status failed = absl::UnavailableError(
        absl::StrCat("the agent failed its check: ", answered.message()));
    fleet::Device candidate = device();
    if (candidate.via_ssh) return failed;
    candidate.via_ssh = true;
    if (!plan_.check(candidate).ok()) return failed;
    if (target_.route_fixed) {
      return absl::FailedPreconditionError(absl::StrCat(
          "the agent answers through ssh but not at ", candidate.address,
          "; open that port, or deploy with --via ssh"));
    }
    board_.Tell(absl::StrCat(
        candidate.address,
        " cannot be reached from here; using a tunnel through ssh"));
    target_.device.via_ssh = true;
    return absl::OkStatus();
  }

  const Crew& crew_;
  const DeployPlan& plan_;
  Target target_;
  std::string resolved_host_;
  std::string host_;
  Board& board_;
  const Bundle& bundle_;
  std::optional<pki::Credentials> credentials_;
  bool restart_ = false;
  bool kept_ = false;
};

bool CanReadJournal(const Board& board) {
  for (const absl::string_view group :
       absl::StrSplit(board.Fact("groups"), ' ')) {
    if (group == "adm" || group == "systemd-journal") return true;
  }
  return false;
}

}  // namespace

absl::StatusOr<Deployed> Deploy(const Crew& crew, const DeployPlan& plan,
                                const Target& target) {
  Target resolved = target;
  ASSIGN_OR_RETURN(const ssh::Ssh::Route route,
                   ssh::Ssh::Resolve(target.device.ssh));
  RETURN_IF_ERROR(rpc::ParseHostPort(route.host + ":1").status());
  if (!target.route_fixed) resolved.device.via_ssh = route.indirect;
  ASSIGN_OR_RETURN(Board board, Board::Open(crew.ssh, resolved.device));
  board.Tell(absl::StrCat("logged in as ", board.Fact("user"), " (",
                          board.Fact("architecture"), ")"));
  const std::string earlier = board.Fact("name");
  if (plan.replace && !earlier.empty() && earlier != target.device.name) {
    board.Tell(absl::StrCat("it was ", earlier,
                            "; unless it is a clone, drop that name with "
                            "`boardbench remove --forget ",
                            earlier, "`"));
  }
  ASSIGN_OR_RETURN(const Bundle* bundle,
                   plan.bundles.For(board.Fact("architecture")));
  return Deployment(crew, plan, resolved, route.host, board, *bundle).Run();
}

absl::Status Uninstall(const Crew& crew, const fleet::Device& device,
                       const std::string& authority) {
  ASSIGN_OR_RETURN(Board board, Board::Open(crew.ssh, device));
  const std::string installed = board.Fact("name");
  if (installed.empty()) {
    board.Tell("no agent is installed there");
    return absl::OkStatus();
  }
  if (installed != device.name ||
      board.Fact("authority") != pki::Sha256Of(authority)) {
    return absl::FailedPreconditionError(absl::StrCat(
        "the agent there is ", installed,
        installed == device.name ? " of another lab" : "", " now"));
  }
  RETURN_IF_ERROR(board.BecomeRoot(crew.passwords));
  return board.RunInstaller("remove", {});
}

absl::Status PrintLog(const Crew& crew, const fleet::Device& device, int lines,
                      bool follow) {
  ASSIGN_OR_RETURN(Board board, Board::Open(crew.ssh, device));
  if (!CanReadJournal(board)) RETURN_IF_ERROR(board.BecomeRoot(crew.passwords));
  std::vector<std::string> options = {absl::StrCat("--lines=", lines)};
  if (follow) options.emplace_back("--follow");
  const absl::Status shown =
      board.RunInstaller("log", options, [](const ssh::Remark& remark) {
        if (remark.kind.empty() && !remark.text.empty())
          std::cout << Printable(remark.text) << std::endl;
        return std::cout ? absl::OkStatus()
                         : absl::CancelledError("nobody reads the log");
      });
  return absl::IsCancelled(shown) ? absl::OkStatus() : shown;
}

}  // namespace boardbench::deploy
