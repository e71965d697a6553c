// A flag that one thread raises and another can wait for beside descriptors.
#ifndef BOARDBENCH_AGENT_PROCESS_INTERRUPT_H_
#define BOARDBENCH_AGENT_PROCESS_INTERRUPT_H_

#include <poll.h>
#include <sys/eventfd.h>

#include <atomic>

#include "common/base/clock.h"
#include "common/os/files.h"

namespace boardbench::process {

class Interrupt {
 public:
  void Raise() {
    raised_ = true;
    eventfd_write(fd_.get(), 1);
  }

  // Only while no other thread uses the flag.
  void Reset() {
    eventfd_t ignored = 0;
    eventfd_read(fd_.get(), &ignored);
    raised_ = false;
  }

  bool raised() const { return raised_; }

  // Readable once raised.
  int fd() const { return fd_.get(); }

  // Sleeps for `time`, or less if the flag is raised.
  void Sleep(std::chrono::milliseconds time) const {
    pollfd event{.fd = fd(), .events = POLLIN};
    poll(&event, 1, static_cast<int>(time.count()));
  }

 private:
  os::Fd fd_{eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK)};
  std::atomic<bool> raised_ = false;
};

}  // namespace boardbench::process

#endif  // BOARDBENCH_AGENT_PROCESS_INTERRUPT_H_
