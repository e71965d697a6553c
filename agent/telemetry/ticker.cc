#include "agent/telemetry/ticker.h"

#include <poll.h>
#include <sys/timerfd.h>
#include <unistd.h>

#include <cstdint>
#include <iterator>
#include <utility>

namespace boardbench::telemetry {

Ticker::Ticker()
    : timer_(timerfd_create(CLOCK_MONOTONIC, TFD_CLOEXEC | TFD_NONBLOCK)),
      thread_([this] { Serve(); }) {}

Ticker::~Ticker() {
  ending_.Raise();
  thread_.join();
}

void Ticker::Start(std::chrono::milliseconds interval,
                   std::function<void()> tick) {
  const MutexLock lock(mutex_);
  interval_ = interval;
  tick_ = std::move(tick);
  Arm(interval_);
}

void Ticker::Stop() {
  const MutexLock lock(mutex_);
  Arm({});
  tick_ = nullptr;
}

void Ticker::Arm(std::chrono::milliseconds delay) const {
  const itimerspec once{
      .it_value = {.tv_sec = delay.count() / 1000,
                   .tv_nsec = delay.count() % 1000 * 1'000'000}};
  timerfd_settime(timer_.get(), 0, &once, nullptr);
}

void Ticker::Serve() {
  while (!ending_.raised()) {
    pollfd events[] = {{.fd = timer_.get(), .events = POLLIN},
                       {.fd = ending_.fd(), .events = POLLIN}};
    poll(events, std::size(events), -1);
    const MutexLock lock(mutex_);
    // Arming again has cleared a tick that was meant for the round before.
    uint64_t ticks = 0;
    if (read(timer_.get(), &ticks, sizeof ticks) <= 0 || !tick_) continue;
    tick_();
    Arm(interval_);
  }
}

}  // namespace boardbench::telemetry
