#include "coordinator/runs/local_leftovers.h"

#include <chrono>
#include <filesystem>
#include <iostream>
#include <string>
#include <system_error>
#include <utility>
#include <vector>

#include "absl/algorithm/container.h"
#include "absl/strings/str_cat.h"
#include "common/base/status_macros.h"
#include "common/base/text.h"
#include "coordinator/runs/follow_run.h"

namespace boardbench::runs {
namespace {

constexpr Seconds kLongestNeglect = std::chrono::hours(24 * 7);

void Say(const std::string& text) { std::cerr << Printable(text) << "\n"; }

absl::StatusOr<bool> AwaitsCollection(const store::Store& store,
                                      const std::string& id) {
  ASSIGN_OR_RETURN(const bool stored, store.index().HasRun(id));
  if (!stored) return false;
  ASSIGN_OR_RETURN(const v1::RunRecord run, store.reader().LoadStanding(id));
  return absl::c_any_of(run.devices(), [](const v1::DeviceRecord& device) {
    return device.name() == fleet::kLocalDevice && !store::IsCollected(device);
  });
}

absl::Status Tidy(const lab::Lab& lab, store::Store& store,
                  const os::Path& folder) {
  const std::string id = folder.filename();
  const absl::StatusOr<lab::RunLock> lock =
      lab::RunLock::Take(lab.directory(), id);
  if (!lock.ok()) return absl::OkStatus();
  ASSIGN_OR_RETURN(const bool awaited, AwaitsCollection(store, id));
  if (awaited) {
    ASSIGN_OR_RETURN(const v1::RunRecord run, store.reader().LoadOutline(id));
    if (!BeganOnThisMachine(run.plan())) return absl::OkStatus();
    if (!remote::LocalAgent::IsNeglected(folder, kLongestNeglect)) {
      Say(absl::StrCat("Run ", id,
                       " on local is not collected yet; `boardbench resume ",
                       id, "` does that, and `cancel` ends it."));
      return absl::OkStatus();
    }
    const std::vector<fleet::Device> local = {{.name = fleet::kLocalDevice}};
    ASSIGN_OR_RETURN(devices::Reach reach,
                     devices::Reach::Open(lab, local, {.directory = folder}));
    RETURN_IF_ERROR(
        CollectCancelled(local, local, std::move(reach), store, id));
    Say(absl::StrCat("Run ", id,
                     " on local was left for a week, and is now closed; "
                     "`boardbench report ",
                     id, "` shows what it measured."));
  }
  remote::LocalAgent::RemoveIfDeserted(folder);
  return absl::OkStatus();
}

}  // namespace

void TidyLocalAgents(const lab::Lab& lab, store::Store& store) {
  std::error_code ignored;
  for (const auto& entry :
       std::filesystem::directory_iterator(lab.local_agents_path(), ignored)) {
    if (!entry.is_directory(ignored)) continue;
    if (const absl::Status tidied = Tidy(lab, store, entry.path());
        !tidied.ok())
      Say(absl::StrCat(entry.path().string(), " stays: ", tidied.message()));
  }
}

}  // namespace boardbench::runs
