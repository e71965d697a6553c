// The lab at this moment, as its boards tell it.
//
// Text in it is as it arrived: a renderer makes it safe.
#ifndef BOARDBENCH_REPORTS_MODEL_LAB_NOW_H_
#define BOARDBENCH_REPORTS_MODEL_LAB_NOW_H_

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "proto/agent.pb.h"

namespace boardbench::model {

enum class Availability {
  // It has neither answered nor failed to yet.
  kUnknown,
  kIdle,
  kBusy,
  kReserved,
  kUnreachable,
  kRefused,
  kIncompatible,
};

struct BoardNow {
  bool is_up() const {
    return availability == Availability::kIdle ||
           availability == Availability::kBusy ||
           availability == Availability::kReserved;
  }

  std::string name;
  std::vector<std::string> tags;
  // Empty for `local`.
  std::string address;
  Availability availability = Availability::kUnknown;
  // Why it is not up.
  std::string reason;
  std::optional<int64_t> answered_unix_s;
  std::string agent_version;
  // All that is told here held at this moment or later.
  std::chrono::steady_clock::time_point asked;

  // These two are empty unless it is up.
  v1::Glance glance;
  // Who has the board through another agent on its host.
  std::string board_holder;

  // Of the latest checkup, which waits for the board to be idle. It has the
  // facts.
  std::optional<v1::Checkup> checkup;
  std::optional<int64_t> checked_unix_s;
};

struct LabNow {
  // In the fleet's order.
  std::vector<BoardNow> boards;
  // Beside a fleet, `local` is among them only while it has a job.
  std::optional<BoardNow> idle_local;
  // Why the fleet or the keys cannot be used, if so.
  std::string trouble;
};

}  // namespace boardbench::model

#endif  // BOARDBENCH_REPORTS_MODEL_LAB_NOW_H_
