#include <iostream>
#include <set>

#include "absl/algorithm/container.h"
#include "common/status_macros.h"
#include "common/text.h"
#include "coordinator/cli/commands.h"
#include "coordinator/cli/reach.h"
#include "coordinator/lab/store.h"

namespace boardbench {
namespace {

// As the fleet has them now, since an address may have changed.
absl::StatusOr<std::vector<Device>> UnfinishedDevices(
    const Lab& lab, const v1::RunRecord& record) {
  std::set<std::string> names;
  for (const v1::DeviceRecord& device : record.devices()) {
    if (absl::c_none_of(device.events(),
                        std::mem_fn(&v1::Event::has_job_finished)))
      names.insert(device.name());
  }
  ASSIGN_OR_RETURN(std::vector<Device> devices, lab.LoadFleet());
  std::erase_if(devices, [&](const Device& device) {
    return !names.contains(device.name);
  });
  return devices;
}

}  // namespace

CommandResult CancelCommand(const Lab& lab, const std::string& run) {
  ASSIGN_OR_RETURN(const v1::RunRecord record,
                   LoadNamedRun(lab.store_path(), run));
  const std::string& run_id = record.plan().run_id();
  ASSIGN_OR_RETURN(const std::vector<Device> devices,
                   UnfinishedDevices(lab, record));
  if (devices.empty()) {
    std::cout << "No device of the fleet has a job of run " << run_id
              << " left.\n";
    return ExitCode::kDone;
  }
  ASSIGN_OR_RETURN(const Reach reach,
                   Reach::Open(lab, devices, run_id, /*share_board=*/false));
  ExitCode code = ExitCode::kDone;
  std::vector<std::unique_ptr<AgentClient>> clients;
  size_t awaited = devices.size();
  for (const Device& device : devices) {
    clients.push_back(reach.network->Connect(device));
    clients.back()->Cancel(run_id, [&](const absl::Status& status) {
      if (!status.ok() && !absl::IsNotFound(status)) code = ExitCode::kFailed;
      std::cout << device.name << ": "
                << (status.ok() ? "cancelled"
                                : Printable(StdView(status.message())))
                << "\n";
      --awaited;
    });
  }
  while (awaited > 0) reach.network->Poll(Seconds(1));
  return code;
}

}  // namespace boardbench
