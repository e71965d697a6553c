// The lab folder: fleet.toml, keys/, results.db, and local/ for the journals of
// the local device.
#ifndef BOARDBENCH_COORDINATOR_LAB_LAB_H_
#define BOARDBENCH_COORDINATOR_LAB_LAB_H_

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "common/os/files.h"
#include "common/pki/credentials.h"
#include "coordinator/fleet/fleet.h"

namespace boardbench {

namespace v1 {
class Revocation;
}  // namespace v1

// Several coordinators may use one lab at a time.
class Lab {
 public:
  // `chosen` unless empty, else $BOARDBENCH_LAB, else boardbench in
  // $XDG_DATA_HOME. Writes nothing.
  static absl::StatusOr<Lab> Locate(const std::string& chosen);

  const Path& directory() const { return directory_; }
  Path fleet_path() const { return directory_ / "fleet.toml"; }
  Path store_path() const { return directory_ / "results.db"; }
  Path models_path() const { return directory_ / "models"; }
  Path local_agents_path() const { return directory_ / "local"; }

  // Empty if the lab or its fleet file does not exist yet.
  absl::StatusOr<std::vector<Device>> LoadFleet() const;

  // Makes whatever is missing of the folder, the fleet file and the keys.
  absl::Status Prepare() const;

  // After Prepare.
  absl::StatusOr<Credentials> CoordinatorCredentials() const;

  // Writes the device's credentials into `out` and puts it in the fleet.
  // Returns its earlier address, if it was there already.
  absl::StatusOr<std::optional<std::string>> Enroll(const Device& device,
                                                    const Path& out) const;

  // After Prepare. Fails in a lab that Grant wrote.
  absl::StatusOr<Credentials> IssueTo(Role role,
                                      const std::string& holder) const;

  // Whether Record could edit the fleet file as it is now.
  absl::Status CheckRecordable(const Device& device) const;
  // Adds the device to the fleet, or brings its entry up to date.
  absl::Status Record(const Device& device) const;
  absl::Status Forget(const std::string& name) const;

  // Makes `out` a lab with this fleet and coordinator credentials of its own,
  // but without the authority's key.
  absl::Status Grant(const std::string& holder, const Path& out) const;

  // The coordinators that this lab is known to have issued credentials to.
  std::vector<std::string> Holders() const;

  // Shuts out all credentials issued to `holder` so far, on the agents that
  // hear of it. If they include this lab's own, it gets new ones.
  absl::Status Revoke(const std::string& holder) const;

  // For every Describe to pass on. Include proto/agent.pb.h to use it.
  absl::StatusOr<std::vector<v1::Revocation>> Revocations() const;

 private:
  explicit Lab(Path directory) : directory_(std::move(directory)) {}

  Path keys_path() const { return directory_ / "keys"; }
  absl::StatusOr<Fd> Lock() const;
  absl::Status MakeKeys() const;
  absl::Status GrantKeys(const std::string& holder, const Lab& granted) const;
  absl::StatusOr<std::string> AuthorityKey() const;
  absl::Status CopyRevocationsTo(const Path& directory,
                                 const std::string& authority) const;
  absl::Status EditFleet(
      const std::function<absl::StatusOr<std::string>(const std::string&)>&
          edit) const;

  Path directory_;
};

}  // namespace boardbench

#endif  // BOARDBENCH_COORDINATOR_LAB_LAB_H_
