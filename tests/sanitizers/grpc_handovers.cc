// Debian's gRPC hands work between threads through absl::Mutex and a lock-free
// queue. The thread sanitizer cannot see their atomic operations, so each
// handover looks like a race. These definitions take the place of the
// libraries', call them, and tell the sanitizer what they did.

#include <dlfcn.h>
#include <sanitizer/tsan_interface.h>

#include "absl/base/config.h"
#include "absl/synchronization/mutex.h"
#include "absl/time/clock.h"

namespace {

// The library's definition of the function that calls this.
template <typename Result, typename... Arguments>
[[gnu::noinline]] auto LibraryVersion() {
  Dl_info caller{};
  dladdr(__builtin_return_address(0), &caller);
  return reinterpret_cast<Result (*)(Arguments...)>(
      dlsym(RTLD_NEXT, caller.dli_sname));
}

}  // namespace

namespace absl {
ABSL_NAMESPACE_BEGIN

void Mutex::Lock() {
  static const auto lock = LibraryVersion<void, Mutex*>();
  lock(this);
  __tsan_acquire(this);
}

bool Mutex::TryLock() {
  static const auto try_lock = LibraryVersion<bool, Mutex*>();
  const bool locked = try_lock(this);
  if (locked) __tsan_acquire(this);
  return locked;
}

void Mutex::Unlock() {
  static const auto unlock = LibraryVersion<void, Mutex*>();
  __tsan_release(this);
  unlock(this);
}

void ReleasableMutexLock::Release() {
  mu_->Unlock();
  mu_ = nullptr;
}

bool CondVar::WaitWithTimeout(Mutex* mu, Duration timeout) {
  return WaitWithDeadline(mu, Now() + timeout);
}

void CondVar::Wait(Mutex* mu) {
  static const auto wait = LibraryVersion<void, CondVar*, Mutex*>();
  __tsan_release(mu);
  wait(this, mu);
  __tsan_acquire(mu);
}

bool CondVar::WaitWithDeadline(Mutex* mu, Time deadline) {
  static const auto wait = LibraryVersion<bool, CondVar*, Mutex*, Time>();
  __tsan_release(mu);
  const bool timed_out = wait(this, mu, deadline);
  __tsan_acquire(mu);
  return timed_out;
}

ABSL_NAMESPACE_END
}  // namespace absl

namespace grpc_core {

// gRPC does not install its header.
class MultiProducerSingleConsumerQueue {
 public:
  struct Node;
  bool Push(Node* node);
  Node* PopAndCheckEnd(bool* empty);
};

bool MultiProducerSingleConsumerQueue::Push(Node* node) {
  static const auto push = LibraryVersion<bool, void*, Node*>();
  __tsan_release(node);
  return push(this, node);
}

auto MultiProducerSingleConsumerQueue::PopAndCheckEnd(bool* empty) -> Node* {
  static const auto pop = LibraryVersion<Node*, void*, bool*>();
  Node* node = pop(this, empty);
  if (node != nullptr) __tsan_acquire(node);
  return node;
}

}  // namespace grpc_core
