// One run over time, from what its boards tell and what the store has.
#ifndef BOARDBENCH_COORDINATOR_LOOKOUT_WATCHED_RUN_H_
#define BOARDBENCH_COORDINATOR_LOOKOUT_WATCHED_RUN_H_

#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "common/base/clock.h"
#include "coordinator/lookout/lab_records.h"
#include "proto/record.pb.h"
#include "reports/model/lab_now.h"
#include "reports/wording/live/run_parts.h"

namespace boardbench::lookout {

class WatchedRun {
 public:
  // Only its parts on the `chosen` devices count; without any, all do.
  WatchedRun(std::string id, std::optional<std::set<std::string>> chosen)
      : id_(std::move(id)), chosen_(std::move(chosen)) {}

  // `lab` must be from before this call, so that a job which has left its board
  // is in the store.
  void Update(const model::LabNow& lab, Records& records, Instant now);

  const std::string& id() const { return id_; }
  const std::string& owner() const { return owner_; }
  // Absent for another lab's run.
  const std::optional<v1::RunRecord>& record() const { return record_; }
  const std::vector<live::RunPart>& parts() const { return parts_; }
  // Nothing more will happen on the chosen devices by itself.
  bool is_over() const { return is_over_; }

  // "Run ID of OWNER".
  std::string Title() const;
  // And then ": 2 running, 1 collected".
  std::string Heading() const;
  // Once it is over: how to get at its results.
  std::string Outcome() const;

 private:
  bool IsChosen(const std::string& device) const {
    return !chosen_ || chosen_->contains(device);
  }
  const v1::DeviceRecord* Stored(const std::string& device) const;
  std::vector<std::string> Devices(
      const std::vector<live::RunPart>& told) const;
  // For a part that its board does not tell of. Returns whether to wait for it.
  bool Infer(const model::BoardNow* board, live::RunPart& part) const;
  bool IsSettled() const;

  std::string id_;
  std::optional<std::set<std::string>> chosen_;
  std::string owner_;
  std::optional<v1::RunRecord> record_;
  // Absent while a coordinator follows the run.
  std::optional<Instant> unfollowed_since_;
  std::vector<live::RunPart> parts_;
  bool is_over_ = false;
};

}  // namespace boardbench::lookout

#endif  // BOARDBENCH_COORDINATOR_LOOKOUT_WATCHED_RUN_H_
