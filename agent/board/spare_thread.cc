#include "agent/board/spare_thread.h"

#include <chrono>
#include <condition_variable>
#include <mutex>
#include <thread>
#include <utility>

namespace boardbench {
namespace {

constexpr std::chrono::milliseconds kLinger{100};

struct Spare {
  std::mutex mutex;
  std::condition_variable handed;
  bool waiting = false;
  std::function<void()> task;
};

Spare& TheSpare() {
  static auto* const spare = new Spare;
  return *spare;
}

void WorkAndLinger(std::function<void()> task) {
  Spare& spare = TheSpare();
  while (task) {
    std::exchange(task, nullptr)();
    std::unique_lock lock(spare.mutex);
    if (std::exchange(spare.waiting, true)) return;
    spare.handed.wait_for(lock, kLinger, [&] { return spare.task != nullptr; });
    spare.waiting = false;
    task = std::exchange(spare.task, nullptr);
  }
}

}  // namespace

void RunOnSpareThread(std::function<void()> task) {
  Spare& spare = TheSpare();
  std::unique_lock lock(spare.mutex);
  if (!spare.waiting || spare.task) {
    lock.unlock();
    std::thread(WorkAndLinger, std::move(task)).detach();
    return;
  }
  spare.task = std::move(task);
  lock.unlock();
  spare.handed.notify_one();
}

}  // namespace boardbench
