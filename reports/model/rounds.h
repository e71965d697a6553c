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

// Reads like a vector. In a large fleet the rounds are not in memory: looking
// at one fetches all of that device's, and keeps them, so look at few.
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

  const v1::Round* begin() const {
    if (held_ == nullptr) held_ = Borrow();
    return held_->data();
  }
  const v1::Round* end() const { return begin() + size_; }
  const v1::Round& operator[](size_t i) const { return begin()[i]; }
  const v1::Round& front() const { return *begin(); }
  const v1::Round& back() const { return begin()[size_ - 1]; }

  // The device's rounds stay in memory only while one of its loans lasts.
  std::shared_ptr<const List> Borrow() const {
    if (held_ != nullptr) return held_;
    return empty() ? std::make_shared<const List>() : fetch_();
  }

 private:
  size_t size_ = 0;
  Fetch fetch_;
  mutable std::shared_ptr<const List> held_;
};

}  // namespace boardbench::model

#endif  // BOARDBENCH_REPORTS_MODEL_ROUNDS_H_
