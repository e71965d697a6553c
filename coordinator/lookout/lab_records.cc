#include "coordinator/lookout/lab_records.h"

#include "common/base/selector.h"
#include "common/stats/job_tally.h"
#include "coordinator/lab/run_lock.h"

namespace boardbench::lookout {

// Not OpenExistingStore, which on a full disk would keep the run's owner out.
bool LabRecords::HasStore() {
  if (store_ || !os::Exists(lab_.store_path())) return store_.has_value();
  absl::StatusOr<store::Store> opened = store::Store::Open(lab_.store_path());
  status_.Update(opened.status());
  if (opened.ok()) store_.emplace(*std::move(opened));
  return store_.has_value();
}

bool LabRecords::IsFollowed(const std::string& run_id) {
  return lab::RunLock::IsHeld(lab_.directory(), run_id);
}

std::optional<std::string> LabRecords::Find(const std::string& name) {
  if (!HasStore()) return std::nullopt;
  const absl::StatusOr<std::string> id = store_->index().FindRun(name);
  if (id.ok()) return *id;
  if (!absl::IsInvalidArgument(id.status())) status_.Update(id.status());
  return std::nullopt;
}

std::optional<v1::RunRecord> LabRecords::Standing(const std::string& run_id) {
  if (Find(run_id) != run_id) return std::nullopt;
  absl::StatusOr<v1::RunRecord> record = store_->reader().LoadStanding(run_id);
  if (record.ok()) return *std::move(record);
  if (!absl::IsNotFound(record.status())) status_.Update(record.status());
  return std::nullopt;
}

v1::JobGlance LabRecords::Tally(const v1::RunPlan& plan,
                                v1::DeviceRecord device) {
  device.clear_events();
  const absl::Status loaded =
      store_->reader().LoadEvents(plan.run_id(), device);
  if (!absl::IsNotFound(loaded)) status_.Update(loaded);
  const std::vector<std::string> tags(device.tags().begin(),
                                      device.tags().end());
  v1::Job own;
  for (const v1::Case& one : plan.job().cases()) {
    if (Selects(one.on(), device.name(), tags)) *own.add_cases() = one;
  }
  stats::JobTally tally(own);
  for (const v1::Event& event : device.events()) tally.Apply(event);
  v1::JobGlance glance;
  glance.mutable_job()->set_cases(own.cases_size());
  tally.Tell(stats::kMostGlancedCases, glance);
  return glance;
}

std::vector<std::string> LabRecords::FollowedRuns() {
  // An older one is still found on its boards.
  constexpr size_t kLatest = 50;
  std::vector<std::string> ids;
  if (!HasStore()) return ids;
  const auto runs = store_->index().ListRuns({.most = kLatest});
  status_.Update(runs.status());
  if (!runs.ok()) return ids;
  for (const store::RunListing& run : *runs) {
    if (!run.finished_unix_s && IsFollowed(run.id)) ids.push_back(run.id);
  }
  return ids;
}

}  // namespace boardbench::lookout
