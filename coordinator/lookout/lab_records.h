// What this lab knows of a run, read without taking the run from its owner.
#ifndef BOARDBENCH_COORDINATOR_LOOKOUT_LAB_RECORDS_H_
#define BOARDBENCH_COORDINATOR_LOOKOUT_LAB_RECORDS_H_

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "coordinator/lab/lab.h"
#include "coordinator/store/store.h"
#include "proto/agent.pb.h"
#include "proto/record.pb.h"

namespace boardbench::lookout {

class Records {
 public:
  virtual ~Records() = default;

  // Whether a coordinator of this lab is at work on it.
  virtual bool IsFollowed(const std::string& run_id) = 0;
  // As LoadStanding. Absent if the lab does not have the run.
  virtual std::optional<v1::RunRecord> Standing(const std::string& run_id) = 0;
  // What the device's agent would tell of the events that are stored.
  virtual v1::JobGlance Tally(const v1::RunPlan& plan,
                              v1::DeviceRecord device) = 0;
};

// The store need not exist, and none is made.
class LabRecords final : public Records {
 public:
  explicit LabRecords(lab::Lab lab) : lab_(std::move(lab)) {}

  bool IsFollowed(const std::string& run_id) override;
  std::optional<v1::RunRecord> Standing(const std::string& run_id) override;
  v1::JobGlance Tally(const v1::RunPlan& plan,
                      v1::DeviceRecord device) override;

  // As FindRun.
  std::optional<std::string> Find(const std::string& name);
  // Of the latest runs, those that a coordinator is at work on.
  std::vector<std::string> FollowedRuns();

  // The first failure to read the store, after which the answers mean nothing.
  const absl::Status& status() const { return status_; }

 private:
  bool HasStore();

  lab::Lab lab_;
  std::optional<store::Store> store_;
  absl::Status status_;
};

}  // namespace boardbench::lookout

#endif  // BOARDBENCH_COORDINATOR_LOOKOUT_LAB_RECORDS_H_
