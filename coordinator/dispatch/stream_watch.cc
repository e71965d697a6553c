#include "coordinator/dispatch/stream_watch.h"

#include <algorithm>
#include <cmath>

#include "common/base/limits.h"
#include "common/base/text.h"

namespace boardbench::dispatch {
namespace {

// Ten heartbeats: a board at full load is late, but not that late.
constexpr Seconds kLongestSilence = 10 * kHeartbeatInterval;
// A hundred times what an agent sends.
constexpr double kMostHeartbeatsPerSecond = 50;
constexpr double kMostHeartbeatsAtOnce = 1000;

}  // namespace

void StreamWatch::Open() {
  last_heard_ = last_event_ = clock_.Now();
  heartbeats_ = 0;
}

absl::Status StreamWatch::Hear(const v1::FollowResponse& response) {
  const Instant now = clock_.Now();
  // A longer silence would have been noticed, so it was this process's own.
  const Seconds since_last =
      std::min<Seconds>(now - last_heard_.value_or(now), kLongestSilence);
  last_heard_ = now;
  const v1::Progress& progress = response.progress();
  if (!std::isfinite(progress.sent_at_s()) ||
      !std::isfinite(progress.reserved_for_s()) ||
      std::isnan(progress.remaining_s()))
    return absl::InvalidArgumentError("progress that is not a number");
  const bool waits = progress.state() == v1::Progress::QUEUED ||
                     progress.state() == v1::Progress::WAITING_FOR_BOARD;
  fruitless_ = waits || !response.events().empty() ? Seconds::zero()
                                                   : fruitless_ + since_last;
  if (fruitless_ > longest_round_)
    return absl::InvalidArgumentError("no result in " +
                                      FormatWait(longest_round_));
  if (!response.events().empty()) Open();
  if (static_cast<double>(++heartbeats_) >
      kMostHeartbeatsAtOnce +
          kMostHeartbeatsPerSecond * WithoutEvents().count())
    return absl::InvalidArgumentError("an endless stream with no events");
  return absl::OkStatus();
}

Seconds StreamWatch::WithoutEvents() const {
  return open() ? Seconds(clock_.Now() - last_event_) : Seconds::zero();
}

absl::Status StreamWatch::CheckPulse() const {
  if (!last_heard_ || clock_.Now() - *last_heard_ <= kLongestSilence)
    return absl::OkStatus();
  return absl::UnavailableError("the agent was silent for " +
                                FormatWait(kLongestSilence));
}

}  // namespace boardbench::dispatch
