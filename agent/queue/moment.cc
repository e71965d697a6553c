#include "agent/queue/moment.h"

#include <algorithm>
#include <chrono>

#include "agent/board/facts.h"

namespace boardbench::queue {
namespace {

// A board without a clock battery wakes in 1970, or when its image was made,
// and leaps years once it finds a time server.
constexpr Seconds kLongestCredibleOutage = std::chrono::hours(24 * 30);

}  // namespace

MomentSource BoardMoments(const board::BoardFiles& board) {
  return [boot_id = board::ReadBootId(board)] {
    v1::Moment now;
    now.set_boot_id(boot_id);
    now.set_since_boot_s(SecondsSinceBoot(SleeplessClock().Now()));
    now.set_unix_s(
        Seconds(std::chrono::system_clock::now().time_since_epoch()).count());
    return now;
  };
}

Seconds TimeBetween(const v1::Moment& earlier, const v1::Moment& later) {
  const Seconds up(later.since_boot_s());
  if (earlier.boot_id() == later.boot_id() &&
      later.since_boot_s() >= earlier.since_boot_s()) {
    return up - Seconds(earlier.since_boot_s());
  }
  const Seconds by_date(later.unix_s() - earlier.unix_s());
  return by_date <= kLongestCredibleOutage ? std::max(up, by_date) : up;
}

}  // namespace boardbench::queue
