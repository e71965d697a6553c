#include "coordinator/nightly/upkeep.h"

#include <algorithm>
#include <iostream>
#include <vector>

#include "absl/strings/str_cat.h"
#include "common/base/status_macros.h"
#include "common/base/text.h"
#include "coordinator/archive/prune.h"
#include "coordinator/runs/cancel.h"
#include "coordinator/runs/follow_run.h"
#include "coordinator/store/store.h"

namespace boardbench::nightly {
namespace {

// One that was never reached has none, and must stay `unreachable`.
bool MayHoldJob(const v1::DeviceRecord& device) {
  return !store::IsCollected(device) &&
         (!device.events().empty() || !device.has_given_up() ||
          device.given_up().unfinished_status() == v1::CASE_CANCELLED);
}

// Whether no device is left with a job of the run.
absl::StatusOr<bool> EndJobs(const lab::Lab& lab, const std::string& run_id) {
  if (!os::Exists(lab.store_path())) return true;
  ASSIGN_OR_RETURN(const store::Store store,
                   store::OpenExistingStore(lab.store_path()));
  ASSIGN_OR_RETURN(const bool stored, store.index().HasRun(run_id));
  if (!stored) return true;
  ASSIGN_OR_RETURN(const v1::RunRecord record,
                   store.reader().LoadStanding(run_id));
  ASSIGN_OR_RETURN(const std::vector<fleet::Device> devices,
                   runs::DevicesOf(lab, record, MayHoldJob));
  if (devices.empty()) return true;
  std::vector<std::string> names;
  names.reserve(devices.size());
  for (const fleet::Device& device : devices) names.push_back(device.name);
  std::cout << "Collecting what night " << run_id << " left on "
            << Count(names.size(), "device") << ".\n";
  ASSIGN_OR_RETURN(const console::ExitCode code,
                   runs::CancelJobs(lab, run_id, names, /*discard=*/false));
  return code == console::ExitCode::kDone;
}

}  // namespace

absl::StatusOr<std::set<std::string>> StoredRunIds(const lab::Lab& lab) {
  ASSIGN_OR_RETURN(const store::Store store,
                   store::OpenExistingStore(lab.store_path()));
  ASSIGN_OR_RETURN(const std::vector<store::RunListing> runs,
                   store.index().ListRuns());
  std::set<std::string> ids;
  for (const store::RunListing& run : runs) ids.insert(run.id);
  return ids;
}

void SettleNights(const lab::Lab& lab, Nights& nights) {
  for (Night& night : nights.list) {
    if (!night.ended_unix_s) {
      std::cout << "Night " << night.run_id
                << " was killed, and counts as failed.\n";
      night.NoteKilled();
    }
    if (night.settled) continue;
    const absl::StatusOr<bool> ended = EndJobs(lab, night.run_id);
    night.settled = ended.value_or(false);
    if (!ended.ok()) {
      std::cerr << Printable(absl::StrCat(
                       "boardbench: night ", night.run_id,
                       " is not collected: ", ended.status().message()))
                << "\n";
    }
  }
}

absl::Status PruneNights(const lab::Lab& lab, size_t keep, Nights& nights) {
  std::set<std::string> needed = RunsOf(nights.references);
  if (const Night* good = nights.LastGood()) needed.insert(good->run_id);
  ASSIGN_OR_RETURN(std::set<std::string> stored, StoredRunIds(lab));
  std::set<std::string> old;
  archive::PruneOptions options{.unfinished = true};
  for (size_t i = 0; i + keep < nights.list.size(); ++i) {
    const Night& night = nights.list[i];
    if (needed.contains(night.run_id) || !night.settled) continue;
    old.insert(night.run_id);
    if (stored.contains(night.run_id)) options.runs.push_back(night.run_id);
  }
  if (!options.runs.empty()) {
    std::cout << "\n";
    RETURN_IF_ERROR(archive::PruneRuns(lab, options).status());
    // It spares a run that someone follows.
    ASSIGN_OR_RETURN(stored, StoredRunIds(lab));
  }
  std::erase_if(nights.list, [&](const Night& night) {
    return old.contains(night.run_id) && !stored.contains(night.run_id);
  });
  return absl::OkStatus();
}

absl::StatusOr<std::set<std::string>> AllReferenceRuns(const lab::Lab& lab) {
  ASSIGN_OR_RETURN(const std::vector<Nights> all, ReadAllNights(lab));
  std::set<std::string> ids;
  for (const Nights& nights : all) ids.merge(RunsOf(nights.references));
  return ids;
}

}  // namespace boardbench::nightly
