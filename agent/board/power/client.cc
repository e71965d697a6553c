#include "agent/board/power/client.h"

#include "absl/strings/str_cat.h"
#include "agent/board/clocks.h"
#include "agent/board/power/control.h"
#include "agent/board/power/mode_switch.h"
#include "agent/board/power/packets.h"
#include "agent/board/power_modes.h"
#include "agent/board/power_sensor.h"
#include "common/base/status_macros.h"

namespace boardbench::power {
namespace {

// A change that fails may run nvpmodel six times, and wait thrice for a cap.
constexpr std::chrono::seconds kPatience{240};

absl::StatusOr<std::string> Ask(const os::Path& socket, os::Fd& connection,
                                const v1::PowerRequest& request) {
  if (!connection.valid()) {
    connection = OpenPacketSocket(socket, connect);
    SetPatience(connection, kPatience);
  }
  v1::PowerResponse response;
  if (!connection.valid() || !SendPacket(connection, request) ||
      !ReceivePacket(connection, response)) {
    connection.Close();
    return absl::UnavailableError(
        absl::StrCat("the power service at ", socket.string(),
                     " does not answer this agent; see `systemctl status "
                     "boardbench-power` on the device"));
  }
  if (response.code() == 0) return response.text();
  return absl::Status(static_cast<absl::StatusCode>(response.code()),
                      response.text());
}

// Conditions that the board is in anyway need no permission.
absl::Status CheckAlreadyHold(const board::BoardFiles& files,
                              const v1::Conditions& conditions) {
  bool hold =
      !conditions.pin_clocks() ||
      board::ArePinned(files, board::FindClockDomains(files)).value_or(false);
  if (!conditions.power_mode().empty()) {
    ASSIGN_OR_RETURN(const board::PowerMode mode,
                     ChoosePowerMode(files, conditions.power_mode()));
    hold = hold && board::ReadPowerModeId(files) == mode.id;
  }
  return hold ? absl::OkStatus() : PowerControlNotAllowed();
}

}  // namespace

absl::Status PowerClient::Apply(const v1::Conditions& conditions) {
  if (!socket_) {
    return files_.WithoutStalling([conditions](const board::BoardFiles& files) {
      return CheckAlreadyHold(files, conditions);
    });
  }
  v1::PowerRequest request;
  *request.mutable_apply() = conditions;
  const bool was_connected = connection_.valid();
  const absl::Status status = Ask(*socket_, connection_, request).status();
  // The service may have been restarted since the last request.
  return was_connected && !connection_.valid()
             ? Ask(*socket_, connection_, request).status()
             : status;
}

board::BoardFiles::Reader ReaderWithService(const os::Path& root,
                                            const os::Path& socket) {
  return [root, socket](const os::Path& file) {
    absl::StatusOr<std::string> bytes =
        board::BoardFiles::ReadDirectly(root / file);
    if (!absl::IsPermissionDenied(bytes.status()) ||
        !board::IsPowerSensorFile(file))
      return bytes;
    v1::PowerRequest request;
    request.set_read_sensor(file);
    os::Fd connection;
    absl::StatusOr<std::string> relayed = Ask(socket, connection, request);
    return relayed.ok() ? relayed : bytes;
  };
}

}  // namespace boardbench::power
