// Work on several threads, whose results are taken in order.
#ifndef BOARDBENCH_REPORTS_ANALYSIS_MEASURE_IN_ORDER_H_
#define BOARDBENCH_REPORTS_ANALYSIS_MEASURE_IN_ORDER_H_

#include <algorithm>
#include <cstddef>
#include <deque>
#include <future>
#include <thread>

namespace boardbench::measure {

// For the whole process, so it is set before any thread starts.
inline size_t most_steps_ahead = 6;

// Calls `take(make(i))` for each i below `count`, until `take` returns false.
// Only `make` runs on other threads, and only a few steps ahead, which bounds
// the memory that its results need.
template <typename Make, typename Take>
void InOrder(size_t count, const Make& make, const Take& take) {
  const size_t ahead = std::min<size_t>(
      {std::thread::hardware_concurrency() + 1, most_steps_ahead, count});
  // With both policies, a step that can get no thread runs on this one.
  const std::launch policy = ahead == 1
                                 ? std::launch::deferred
                                 : std::launch::async | std::launch::deferred;
  std::deque<std::future<decltype(make(count))>> pending;
  for (size_t next = 0; next < count || !pending.empty(); pending.pop_front()) {
    for (; next < count && pending.size() < ahead; ++next) {
      pending.push_back(
          std::async(policy, [&make, next] { return make(next); }));
    }
    if (!take(pending.front().get())) return;
  }
}

}  // namespace boardbench::measure

#endif  // BOARDBENCH_REPORTS_ANALYSIS_MEASURE_IN_ORDER_H_
