// A Unix socket for this user's own processes. It is in the abstract namespace,
// so it leaves no file behind.
#ifndef BOARDBENCH_COORDINATOR_SSH_PRIVATE_LISTENER_H_
#define BOARDBENCH_COORDINATOR_SSH_PRIVATE_LISTENER_H_

#include <functional>
#include <memory>
#include <string>
#include <thread>
#include "absl/status/statusor.h"
#include "common/os/files.h"

namespace boardbench::ssh {

class PrivateListener {
 public:
  // `serve` gets one connection at a time, on a thread of the listener's.
  static absl::StatusOr<std::unique_ptr<PrivateListener>> Start(
      std::function<void(os::Fd)> serve);
  ~PrivateListener();

  const std::string& name() const { return name_; }

  static absl::StatusOr<os::Fd> Connect(const std::string& name);

 private:
  PrivateListener() = default;

  std::string name_;
  os::Fd socket_;
  std::thread thread_;
};

}  // namespace boardbench::ssh

#endif  // BOARDBENCH_COORDINATOR_SSH_PRIVATE_LISTENER_H_
