// What the lab remembers of each label's scheduled runs, in a file of its own.
#ifndef BOARDBENCH_COORDINATOR_NIGHTLY_NIGHTS_H_
#define BOARDBENCH_COORDINATOR_NIGHTLY_NIGHTS_H_

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "common/os/files.h"
#include "coordinator/lab/lab.h"
#include "coordinator/lab/run_lock.h"
#include "reports/model/night.h"

namespace boardbench::nightly {

// The later outranks the earlier.
enum class Outcome {
  // All went well, but no earlier night had these cases.
  kUngated,
  kPassed,
  kUndecided,
  // Also a night that was stopped or killed.
  kFailed,
  kRegressed,
};

// "ungated", "passed", "undecided", "failed" or "regressed".
std::string_view NameOf(Outcome outcome);

struct Night {
  std::string run_id;
  int64_t started_unix_s = 0;
  // Absent while it runs. For one that was killed, it is the start.
  std::optional<int64_t> ended_unix_s;
  Outcome outcome = Outcome::kFailed;
  // A person took its results as the references, whatever the outcome.
  bool accepted = false;
  // No board is left with a job of it.
  bool settled = false;
  std::vector<model::NightRemark> remarks;

  void NoteKilled();

  bool good() const { return accepted || outcome <= Outcome::kPassed; }
};

// The runs that one case on one board is held against.
struct Reference {
  // The last in which it passed.
  std::string last_good;
  // Its first, accepted or surely faster one, against which small steps add up.
  std::string anchor;
  // How many in a row have lacked the case or the board. Being down is not
  // that.
  int64_t nights_left_out = 0;
};

// By device and case id.
using References = std::map<std::pair<std::string, std::string>, Reference>;

std::set<std::string> RunsOf(const References& references);

struct Nights {
  std::string label;
  // Oldest first.
  std::vector<Night> list;
  References references;

  // The last that has ended, and the last good one. Null if there is none.
  const Night* Latest() const;
  const Night* LastGood() const;

  // Of one of them that has ended.
  model::NightVerdict VerdictOn(const Night& night) const;
};

// Of every label, in their order, with killed nights as failed. It only reads,
// and needs no lock.
absl::StatusOr<std::vector<Nights>> ReadAllNights(const lab::Lab& lab);

// Without a night if the label is new.
absl::StatusOr<Nights> ReadNights(const lab::Lab& lab,
                                  const std::string& label);

// The right to write a label's nights. Unavailable while another has it.
absl::StatusOr<os::Fd> LockNights(const lab::Lab& lab,
                                  const std::string& label);

// Tells readers that the night is alive. It is held from before the night is
// first written until its end is.
absl::StatusOr<lab::RunLock> ShowAlive(const lab::Lab& lab,
                                       const std::string& run_id);

absl::Status WriteNights(const lab::Lab& lab, const Nights& nights);

}  // namespace boardbench::nightly

#endif  // BOARDBENCH_COORDINATOR_NIGHTLY_NIGHTS_H_
