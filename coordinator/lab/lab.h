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
#include "coordinator/fleet/fleet.h"
#include "coordinator/lab/lab_keys.h"

namespace boardbench::lab {

// Several coordinators may use one lab at a time.
class Lab {
 public:
  // `chosen` unless empty, else $BOARDBENCH_LAB, else boardbench in
  // $XDG_DATA_HOME. Writes nothing.
  static absl::StatusOr<Lab> Locate(const std::string& chosen);

  const os::Path& directory() const { return directory_; }
  os::Path fleet_path() const { return directory_ / "fleet.toml"; }
  os::Path store_path() const { return directory_ / "results.db"; }
  os::Path models_path() const { return directory_ / "models"; }
  os::Path local_agents_path() const { return directory_ / "local"; }

  // Empty if the lab or its fleet file does not exist yet.
  absl::StatusOr<std::vector<fleet::Device>> LoadFleet() const;

  // Makes whatever is missing of the folder, the fleet file and the keys.
  absl::Status Prepare() const;

  // After Prepare.
  LabKeys keys() const { return LabKeys(directory_); }

  // Writes the device's credentials into `out` and puts it in the fleet.
  // Returns its earlier address, if it was there already.
  absl::StatusOr<std::optional<std::string>> Enroll(const fleet::Device& device,
                                                    const os::Path& out) const;

  // Whether Record could edit the fleet file as it is now.
  absl::Status CheckRecordable(const fleet::Device& device) const;
  // Adds the device to the fleet, or brings its entry up to date.
  absl::Status Record(const fleet::Device& device) const;
  absl::Status Forget(const std::string& name) const;

  // Makes `out` a lab with this fleet and coordinator credentials of its own,
  // but without the authority's key.
  absl::Status Grant(const std::string& holder, const os::Path& out) const;

  // LabKeys::Revoke, under the lock.
  absl::Status Revoke(const std::string& holder) const;

 private:
  explicit Lab(os::Path directory) : directory_(std::move(directory)) {}

  absl::StatusOr<os::Fd> Lock() const;
  absl::Status EditFleet(
      const std::function<absl::StatusOr<std::string>(const std::string&)>&
          edit) const;

  os::Path directory_;
};

}  // namespace boardbench::lab

#endif  // BOARDBENCH_COORDINATOR_LAB_LAB_H_
