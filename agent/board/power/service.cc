#include "agent/board/power/service.h"

#include <poll.h>
#include <sys/stat.h>

#include <map>
#include <system_error>
#include <vector>

#include "absl/strings/str_cat.h"
#include "agent/board/power/control.h"
#include "agent/board/power/packets.h"
#include "agent/board/power_sensor.h"
#include "agent/process/log.h"
#include "common/base/status_macros.h"

namespace boardbench::power {
namespace {

constexpr int kMostConnections = 16;
constexpr int kRetryMs = 5000;

class PowerService {
 public:
  explicit PowerService(const PowerServiceOptions& options)
      : options_(options),
        files_(options.root),
        control_(files_, options.state_dir, Seconds(options.cap_wait_s)) {}

  void Run(const os::Fd& listener, const os::Fd& stop) {
    Restore();
    process::Log("the power service is listening on " +
                 options_.socket.string());
    while (true) {
      std::vector<pollfd> events = {{.fd = stop.get(), .events = POLLIN},
                                    {.fd = listener.get(), .events = POLLIN}};
      for (const auto& [fd, connection] : connections_)
        events.push_back({.fd = fd, .events = POLLIN});
      const bool retry = holder_ < 0 && control_.owes_restoring();
      if (poll(events.data(), events.size(), retry ? kRetryMs : -1) == 0)
        Restore();
      if (events[0].revents != 0) return Restore();
      for (size_t i = 2; i < events.size(); ++i) {
        if (events[i].revents != 0) Answer(events[i].fd);
      }
      if (events[1].revents != 0) Accept(listener);
    }
  }

 private:
  void Accept(const os::Fd& listener) {
    os::Fd connection(accept4(listener.get(), nullptr, nullptr, SOCK_CLOEXEC));
    ucred peer{};
    socklen_t size = sizeof peer;
    if (getsockopt(connection.get(), SOL_SOCKET, SO_PEERCRED, &peer, &size) !=
            0 ||
        peer.uid != options_.agent_uid ||
        connections_.size() >= kMostConnections) {
      return;
    }
    SetPatience(connection, std::chrono::seconds(1));
    const int fd = connection.get();
    connections_[fd] = std::move(connection);
  }

  void Answer(int fd) {
    v1::PowerRequest request;
    if (ReceivePacket(connections_[fd], request)) {
      const absl::StatusOr<std::string> result = Handle(fd, request);
      v1::PowerResponse response;
      response.set_code(static_cast<int>(result.status().code()));
      response.set_text(
          result.value_or(std::string(result.status().message())));
      if (SendPacket(connections_[fd], response)) return;
    }
    connections_.erase(fd);
    if (fd == holder_) Restore();
  }

  absl::StatusOr<std::string> Handle(int fd, const v1::PowerRequest& request) {
    if (request.has_read_sensor()) {
      if (!board::IsPowerSensorFile(request.read_sensor())) {
        return absl::PermissionDeniedError("that is not a power sensor");
      }
      return files_.WithoutStalling(
          [file = request.read_sensor()](const board::BoardFiles& files) {
            return files.Text(file);
          });
    }
    const bool changes = request.apply().ByteSizeLong() > 0;
    if (changes && !options_.allow_control) return PowerControlNotAllowed();
    if (holder_ >= 0 && holder_ != fd) {
      return absl::FailedPreconditionError(
          "another agent has set the board's power mode or clocks");
    }
    const absl::Status applied = control_.Apply(request.apply());
    holder_ = changes && applied.ok() ? fd : -1;
    if (!applied.ok() && !absl::IsUnimplemented(applied))
      process::Log(std::string(applied.message()));
    RETURN_IF_ERROR(applied);
    return "";
  }

  void Restore() {
    holder_ = -1;
    if (const absl::Status restored = control_.Restore(); !restored.ok()) {
      process::Log(absl::StrCat("cannot put the board's settings back: ",
                                restored.message()));
    }
  }

  const PowerServiceOptions& options_;
  board::BoardFiles files_;
  PowerControl control_;
  std::map<int, os::Fd> connections_;
  // The connection whose conditions hold, or -1.
  int holder_ = -1;
};

}  // namespace

absl::Status ServePower(const PowerServiceOptions& options,
                        const os::Fd& stop) {
  RETURN_IF_ERROR(os::MakeDirectories(options.state_dir, 0700));
  ASSIGN_OR_RETURN(const os::Fd only_one,
                   os::LockFile(options.state_dir / "lock", /*wait=*/false));
  std::error_code ignored;
  if ((os::Exists(options.socket) && !is_socket(options.socket, ignored)) ||
      OpenPacketSocket(options.socket, connect).valid()) {
    return absl::InvalidArgumentError(absl::StrCat(
        options.socket.string(),
        " is a file, or another service's socket; give another --socket"));
  }
  unlink(options.socket.c_str());
  const os::Fd listener = OpenPacketSocket(options.socket, bind);
  // Anyone may knock; the peer's credentials decide.
  if (!listener.valid() || chmod(options.socket.c_str(), 0666) != 0 ||
      listen(listener.get(), kMostConnections) != 0) {
    return os::FileError("listen on", options.socket);
  }
  PowerService(options).Run(listener, stop);
  return absl::OkStatus();
}

}  // namespace boardbench::power
