#include "agent/board/spare_thread.h"

#include <chrono>
#include <thread>
#include <utility>

#include "common/base/mutex.h"

namespace boardbench::board {
namespace {

constexpr std::chrono::milliseconds kLinger{100};

struct Spare {
  Mutex mutex;
  CondVar handed;
  bool waiting ABSL_GUARDED_BY(mutex) = false;
  std::function<void()> task ABSL_GUARDED_BY(mutex);
};

Spare& TheSpare() {
  static auto* const spare = new Spare;
  return *spare;
}

void WorkAndLinger(std::function<void()> task) {
  Spare& spare = TheSpare();
  while (task) {
    std::exchange(task, nullptr)();
    const MutexLock lock(spare.mutex);
    if (std::exchange(spare.waiting, true)) return;
    const Instant until = MonotonicClock().Now() + kLinger;
    while (!spare.task && spare.handed.WaitUntil(spare.mutex, until)) {
    }
    spare.waiting = false;
    task = std::exchange(spare.task, nullptr);
  }
}

}  // namespace

void RunOnSpareThread(std::function<void()> task) {
  Spare& spare = TheSpare();
  {
    const MutexLock lock(spare.mutex);
    if (spare.waiting && !spare.task) spare.task = std::exchange(task, nullptr);
  }
  if (task) {
    std::thread(WorkAndLinger, std::move(task)).detach();
  } else {
    spare.handed.NotifyAll();
  }
}

}  // namespace boardbench::board
