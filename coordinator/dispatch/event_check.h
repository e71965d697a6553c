// Tells the events of a sound agent from nonsense, before they are stored.
#ifndef BOARDBENCH_COORDINATOR_DISPATCH_EVENT_CHECK_H_
#define BOARDBENCH_COORDINATOR_DISPATCH_EVENT_CHECK_H_

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/status/status.h"
#include "proto/event.pb.h"
#include "proto/job.pb.h"

namespace boardbench::dispatch {

// Each case's place in its job, by id. All devices share one.
using CasePlaces = absl::flat_hash_map<std::string, int>;
CasePlaces PlacesOf(const v1::Job& job);

// Follows one device's events. It admits only finitely many, so an endless
// stream ends too.
class EventCheck {
 public:
  // Both must outlive it.
  EventCheck(const v1::Job& job, const CasePlaces& places);

  // For a case of the run that this device does not get.
  void Exclude(const std::string& case_id) {
    cases_[places_.at(case_id)].finished = true;
  }

  // Whether `event` can be the next. The message is a phrase, such as "a round
  // with no samples".
  absl::Status Check(const v1::Event& event) const;
  // Whether it repeats work that is stored already, as an agent does when it
  // restarts with a damaged journal.
  bool IsRedone(const v1::Event& event) const;
  // Takes it as the next.
  void Note(const v1::Event& event);

  uint64_t count() const { return count_; }
  // That of the events so far.
  const std::string& epoch() const { return epoch_; }
  bool finished() const { return finished_; }

 private:
  struct CaseState {
    uint32_t rounds = 0;
    uint32_t next_block = 0;
    bool finished = false;
  };

  absl::Status CheckOpen(const std::string& case_id) const;
  absl::Status CheckRound(const v1::Round& round) const;
  absl::Status CheckOutput(const v1::OutputPiece& piece) const;
  absl::Status CheckCaseEnd(const v1::CaseFinished& end) const;
  absl::Status CheckJobEnd(const v1::JobFinished& end) const;

  const v1::Job& job_;
  const CasePlaces& places_;
  std::vector<CaseState> cases_;
  std::string epoch_;
  uint64_t count_ = 0;
  // Events that were about no case.
  size_t asides_ = 0;
  size_t most_asides_;
  // Since the job last started, as the agent counts them.
  uint64_t output_bytes_ = 0;
  bool restarted_ = false;
  bool finished_ = false;
};

}  // namespace boardbench::dispatch

#endif  // BOARDBENCH_COORDINATOR_DISPATCH_EVENT_CHECK_H_
