// What other programs and peers say: Ansible, ssh, git, meters and the like.

#include <cmath>
#include <optional>
#include <string>
#include <vector>

#include "absl/strings/match.h"
#include "absl/strings/str_split.h"
#include "agent/board/gpu_monitor.h"
#include "common/base/text.h"
#include "common/pki/credentials.h"
#include "common/pki/sha256.h"
#include "common/rpc/revocations.h"
#include "coordinator/deploy/bundles.h"
#include "coordinator/deploy/inventory.h"
#include "coordinator/dispatch/power_meter.h"
#include "coordinator/http/guard.h"
#include "coordinator/lab/authority.h"
#include "coordinator/revision/git_commit.h"
#include "coordinator/ssh/remote_shell.h"
#include "tests/fuzz/target.h"

namespace boardbench {
namespace {

bool CheckInventory(const std::string& bytes) {
  const absl::StatusOr<std::vector<deploy::Target>> targets =
      deploy::ParseInventory(bytes, "hosts");
  if (!AcceptedOrExplained(targets.status())) return false;
  for (const deploy::Target& target : *targets)
    Require(!target.device.ssh.destination.starts_with('-'),
            "a host is no option of ssh");
  return true;
}

std::vector<std::string> InventorySamples() {
  return {
      R"({"_meta": {"hostvars": {"nano": {"ansible_host": "10.0.0.2", "ansible_user": {"__ansible_unsafe": "ann"}, "ansible_port": 22, "boardbench_port": 7071, "ansible_ssh_common_args": "-C -o 'ProxyCommand=nc %h' -J gate -i key"}}},
"all": {"children": ["ungrouped", "lab"]}, "lab": {"children": ["jetsons"]}, "jetsons": {"hosts": ["nano", "xavier"]}})"};
}

// Each of these takes a line or two apart, so they share a target.
bool CheckToolOutput(const std::string& bytes) {
  const ssh::Remark remark = ssh::ParseRemark(bytes);
  Require(bytes.ends_with(remark.text), "a remark keeps its text");
  const std::string host = ssh::Ssh::ParseRoute(bytes).host;
  Require(!absl::StrContains(host, ':') || host.starts_with('['),
          "a port can follow the host");
  const std::optional<revision::GitCommit> commit =
      revision::ParseGitStatus(bytes);
  Require(!commit || absl::StrContains(bytes, commit->id),
          "the commit is git's");
  const std::optional<double> watts = dispatch::ParseWatts(bytes);
  Require(!watts || (std::isfinite(*watts) && *watts >= 0),
          "watts are a power");
  board::Snapshot gpu;
  board::AddGpuFigures(absl::StrSplit(bytes, ','), gpu);
  for (const auto& figure : {gpu.gpu_mhz, gpu.gpu_load, gpu.gpu_watts})
    Require(std::isfinite(figure.value_or(0)), "a GPU's figures are finite");
  return !remark.kind.empty() || !host.empty() || commit || watts ||
         gpu.gpu_mhz;
}

std::vector<std::string> ToolOutputSamples() {
  return {"@@boardbench fact arch aarch64",
          "user ann\nhostname fe80::1\nproxyjump gate\n",
          "# branch.oid 0a1b2c\n1 .M N... file\n", " 4.2 W",
          "1410, 37, 61, [N/A], 0x0000000000000004"};
}

bool CheckChecksums(const std::string& bytes) {
  const absl::StatusOr<deploy::Checksums> checksums =
      deploy::ParseChecksums(bytes, "SHA256SUMS");
  if (!AcceptedOrExplained(checksums.status())) return false;
  for (const auto& [name, digest] : *checksums) {
    Require(pki::IsSha256(digest), "a digest is one");
    Require(!name.empty() && !absl::StrContains(name, '/'),
            "a name is a file's alone");
  }
  return !checksums->empty();
}

std::vector<std::string> ChecksumSamples() {
  return {pki::Sha256Of("a") + "  agent.tar.gz\n" + pki::Sha256Of("b") +
          " *./dist/a package.deb\r\n"};
}

const lab::Authority& LabAuthority() {
  static const auto* const authority =
      new lab::Authority(lab::MakeAuthority().value());
  return *authority;
}

bool CheckRevocation(const std::string& bytes) {
  const std::optional<rpc::Caller> caller = rpc::CallerNamed({bytes});
  Require(!caller || bytes.starts_with(caller->name),
          "a caller has its certificate's name");
  v1::Revocation revocation;
  if (!revocation.ParseFromString(bytes)) return caller.has_value();
  rpc::RevocationList list(ScratchFolder(), LabAuthority().certificate);
  list.Learn(revocation).IgnoreError();
  const uint32_t generation = list.GenerationOf(revocation.holder());
  Require(generation == 0 || (revocation.holder() == "ann" && generation == 2),
          "only what was signed is learned");
  return generation > 0 || caller;
}

std::vector<std::string> RevocationSamples() {
  return {rpc::SignRevocation("ann", 2, LabAuthority().key)
              .value()
              .SerializeAsString(),
          pki::CertifiedName(pki::Role::kCoordinator, "ann")};
}

bool CheckWebRequest(const std::string& bytes) {
  const http::Head head{
      .method = "GET", .hosts = {bytes}, .authorization = bytes};
  Require(http::WhyRefuse({.token = "secret"}, head).has_value(),
          "no text is both a host and a token");
  const std::optional<http::Request> request = http::ParseTarget(bytes);
  const http::Request parsed = request.value_or(http::Request());
  for (const std::string& part : parsed.path)
    Require(!part.empty() && ValidUtf8(part) == part, "a path is text");
  return request || !http::WhyRefuse({}, head);
}

std::vector<std::string> WebRequestSamples() {
  return {"/runs/a%2Fb?q=x+%C3%A9&before=3", "[::1]:7480", "localhost."};
}

const bool kToolTargets =
    RegisterFuzzTarget("web_request", {WebRequestSamples, CheckWebRequest}) &&
    RegisterFuzzTarget("inventory", {InventorySamples, CheckInventory}) &&
    RegisterFuzzTarget("tool_output", {ToolOutputSamples, CheckToolOutput}) &&
    RegisterFuzzTarget("checksums", {ChecksumSamples, CheckChecksums}) &&
    RegisterFuzzTarget("revocation", {RevocationSamples, CheckRevocation});

}  // namespace
}  // namespace boardbench
