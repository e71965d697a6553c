#include "coordinator/lab/lab.h"

#include <sys/stat.h>

#include <cstdlib>

#include "absl/algorithm/container.h"
#include "absl/strings/str_cat.h"
#include "common/base/status_macros.h"
#include "common/pki/sha256.h"
#include "coordinator/config/toml_file.h"
#include "coordinator/lab/user_file.h"

namespace boardbench::lab {
namespace {

constexpr char kNewFleet[] =
    "# The lab's devices. `boardbench deploy` adds them; edit addresses and\n"
    "# tags freely. While there are none, boardbench measures this machine.\n";

std::string Environment(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

// Credentials are not to be lost under another device's, or another lab's.
absl::Status CheckFreeFor(const os::Path& out, const std::string& name,
                          const std::string& authority) {
  const absl::StatusOr<pki::Credentials> present =
      pki::LoadCredentials(out, pki::Role::kAgent);
  if (!present.ok()) {
    const auto foreign =
        pki::FindForeignCredentials(out, pki::Role::kAgent, authority);
    return foreign ? RefuseToReplace(*foreign) : absl::OkStatus();
  }
  ASSIGN_OR_RETURN(const std::string holder,
                   pki::HolderOf(present->certificate));
  if (holder == name && present->authority == authority)
    return absl::OkStatus();
  return absl::InvalidArgumentError(
      absl::StrCat(out.string(), " holds the credentials of ", holder,
                   present->authority == authority ? "" : " in another lab",
                   "; give each device a folder of its own with --out"));
}

// `env` may hold secrets, so a fleet that has it is for its owner alone.
absl::Status WriteFleet(const os::Path& path, const std::string& text) {
  ASSIGN_OR_RETURN(const std::vector<fleet::Device> fleet,
                   fleet::ParseFleet(text, path));
  if (absl::c_any_of(fleet, [](const fleet::Device& device) {
        return !device.service.env.empty();
      })) {
    if (!os::Exists(path))
      return os::WriteFileAtomically(path, text, os::kPrivateFile);
    if (chmod(path.c_str(), os::kPrivateFile) != 0)
      return os::FileError("restrict access to", path);
  }
  const absl::StatusOr<std::string> present = os::ReadFile(path);
  return present.ok() && *present == text ? absl::OkStatus()
                                          : WriteUserFile(path, text);
}

}  // namespace

absl::StatusOr<Lab> Lab::Locate(const std::string& chosen) {
  if (!chosen.empty()) return Lab(chosen);
  if (const os::Path lab = Environment("BOARDBENCH_LAB"); !lab.empty())
    return Lab(lab);
  if (const os::Path data = Environment("XDG_DATA_HOME"); data.is_absolute()) {
    return Lab(data / "boardbench");
  }
  if (const os::Path home = Environment("HOME"); !home.empty()) {
    return Lab(home / ".local/share/boardbench");
  }
  return absl::InvalidArgumentError(
      "there is no home folder for the lab; give --lab DIR or set "
      "BOARDBENCH_LAB");
}

absl::StatusOr<std::vector<fleet::Device>> Lab::LoadFleet() const {
  const absl::StatusOr<std::string> bytes =
      os::ReadFile(fleet_path(), config::kMaxTomlBytes);
  if (absl::IsNotFound(bytes.status())) return std::vector<fleet::Device>();
  if (!bytes.ok()) return absl::InvalidArgumentError(bytes.status().message());
  return fleet::ParseFleet(*bytes, fleet_path());
}

absl::StatusOr<os::Fd> Lab::Lock() const {
  const absl::Status made = os::MakeDirectories(directory_);
  absl::StatusOr<os::Fd> lock =
      made.ok() ? os::LockFile(directory_ / "lock", /*wait=*/true) : made;
  if (lock.ok()) return lock;
  return absl::InvalidArgumentError(
      absl::StrCat(lock.status().message(),
                   "; choose a folder that you can write to with --lab"));
}

absl::Status Lab::Prepare() const {
  ASSIGN_OR_RETURN(const os::Fd lock, Lock());
  if (!os::Exists(fleet_path())) {
    RETURN_IF_ERROR(os::WriteFileAtomically(fleet_path(), kNewFleet));
  }
  return keys().Prepare();
}

absl::StatusOr<std::optional<std::string>> Lab::Enroll(
    const fleet::Device& device, const os::Path& out) const {
  RETURN_IF_ERROR(fleet::CheckDevice(device));
  RETURN_IF_ERROR(Prepare());
  ASSIGN_OR_RETURN(const os::Fd lock, Lock());
  ASSIGN_OR_RETURN(const std::vector<fleet::Device> fleet, LoadFleet());
  ASSIGN_OR_RETURN(const std::string before, os::ReadFile(fleet_path()));
  ASSIGN_OR_RETURN(const std::string after,
                   fleet::FleetWith(device, before, fleet_path()));

  ASSIGN_OR_RETURN(const pki::Credentials credentials,
                   keys().IssueTo(pki::Role::kAgent, device.name));
  RETURN_IF_ERROR(CheckFreeFor(out, device.name, credentials.authority));
  const absl::Status saved =
      pki::SaveCredentials(out, pki::Role::kAgent, credentials);
  if (!saved.ok()) {
    return absl::InvalidArgumentError(
        absl::StrCat(saved.message(), "; choose another folder with --out"));
  }
  RETURN_IF_ERROR(keys().CopyRevocationsTo(out, credentials.authority));
  RETURN_IF_ERROR(WriteFleet(fleet_path(), after));
  for (const fleet::Device& known : fleet) {
    if (known.name == device.name) return known.address;
  }
  return std::nullopt;
}

absl::Status Lab::EditFleet(
    const std::function<absl::StatusOr<std::string>(const std::string&)>& edit)
    const {
  ASSIGN_OR_RETURN(const os::Fd lock, Lock());
  ASSIGN_OR_RETURN(const std::string before, os::ReadFile(fleet_path()));
  ASSIGN_OR_RETURN(const std::string after, edit(before));
  return WriteFleet(fleet_path(), after);
}

absl::Status Lab::CheckRecordable(const fleet::Device& device) const {
  return fleet::FleetWithExactly(
             device, os::ReadFile(fleet_path()).value_or(""), fleet_path())
      .status();
}

absl::Status Lab::Record(const fleet::Device& device) const {
  return EditFleet([&](const std::string& text) {
    return fleet::FleetWithExactly(device, text, fleet_path());
  });
}

absl::Status Lab::Forget(const std::string& name) const {
  return EditFleet([&](const std::string& text) {
    return fleet::FleetWithout(name, text, fleet_path());
  });
}

absl::Status Lab::Revoke(const std::string& holder) const {
  ASSIGN_OR_RETURN(const os::Fd lock, Lock());
  return keys().Revoke(holder);
}

absl::Status Lab::Grant(const std::string& holder, const os::Path& out) const {
  RETURN_IF_ERROR(Prepare());
  const Lab granted(out);
  ASSIGN_OR_RETURN(const std::string fleet, os::ReadFile(fleet_path()));
  // Its holder may have edited the copy, which its digest then shows.
  const os::Path digest = granted.keys().directory() / "fleet.sha256";
  if (os::Exists(granted.fleet_path()) && !granted.keys().CanIssue()) {
    const absl::StatusOr<std::string> present =
        os::ReadFile(granted.fleet_path(), config::kMaxTomlBytes);
    if (!present.ok() ||
        (*present != fleet && *present != kNewFleet &&
         pki::Sha256Of(*present) != os::ReadFile(digest).value_or(""))) {
      return RefuseToReplace(granted.fleet_path());
    }
  }
  RETURN_IF_ERROR(keys().Grant(holder, granted.keys()));
  RETURN_IF_ERROR(WriteFleet(granted.fleet_path(), fleet));
  return os::WriteFileAtomically(digest, pki::Sha256Of(fleet),
                                 os::kPrivateFile);
}

}  // namespace boardbench::lab
