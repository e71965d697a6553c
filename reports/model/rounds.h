// A result's rounds, with their samples and telemetry.
#ifndef BOARDBENCH_REPORTS_MODEL_ROUNDS_H_
#define BOARDBENCH_REPORTS_MODEL_ROUNDS_H_

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <utility>
#include <vector>

#include "proto/event.pb.h"

namespace boardbench::model {

// What stays in memory of every round: its times by the stopwatches of Timing.
struct RoundTimes {
  uint32_t block = 0;
  // Those in its samples.
  uint64_t operations = 0;
  double with_transfers_s = 0;
  double cold_s = 0;
  double one_off_s = 0;
  // 0 if it was not measured.
  double cpu_s = 0;
};

// In a large fleet the rounds are not in memory: borrowing one result's fetches
// all of that device's.
class Rounds {
 public:
  using List = std::vector<v1::Round>;
  using Fetch = std::function<std::shared_ptr<const List>()>;

  Rounds() = default;
  explicit Rounds(List list)
      : size_(list.size()),
        held_(std::make_shared<const List>(std::move(list))) {}
  Rounds(size_t size, Fetch fetch) : size_(size), fetch_(std::move(fetch)) {}

  // These fetch nothing.
  size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }

  // The device's rounds stay in memory only while one of its loans lasts.
  std::shared_ptr<const List> Borrow() const {
    if (held_ != nullptr) return held_;
    return empty() ? std::make_shared<const List>() : fetch_();
  }

 private:
  size_t size_ = 0;
  Fetch fetch_;
  std::shared_ptr<const List> held_;
};

}  // namespace boardbench::model

#endif  // BOARDBENCH_REPORTS_MODEL_ROUNDS_H_
