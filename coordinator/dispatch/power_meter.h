// An external meter, read through a device's `power_command`.
#ifndef BOARDBENCH_COORDINATOR_DISPATCH_POWER_METER_H_
#define BOARDBENCH_COORDINATOR_DISPATCH_POWER_METER_H_

#include <deque>
#include <optional>
#include <string>
#include <vector>

#include "common/base/clock.h"
#include "common/os/line_source.h"
#include "proto/device.pb.h"

namespace boardbench::dispatch {

// From a line such as "4.2" or "4.2 W".
std::optional<double> ParseWatts(const std::string& line);

// The command prints watts, a figure to a line. One that exits is started
// again.
class PowerMeter {
 public:
  PowerMeter(std::vector<std::string> command, const Clock& clock)
      : command_(std::move(command)), clock_(clock), made_at_(clock.Now()) {}

  // Call often: a figure is dated when it is found here. Never waits.
  void Poll();

  // Takes the device's clock as it was a moment ago.
  void Synchronize(double device_now_s);
  // For when the device may have rebooted.
  void ForgetDeviceClock() { offset_.reset(); }

  // Adds the figures from a round's time, on the device's clock.
  void AddTo(v1::Telemetry& telemetry);

 private:
  struct Figure {
    Instant at;
    double watts = 0;
  };

  void Take(const std::string& line);
  v1::PowerTrace TraceBetween(double from_s, double to_s) const;

  std::vector<std::string> command_;
  const Clock& clock_;
  Instant made_at_;
  std::optional<os::LineSource> process_;
  Instant started_at_;
  Instant heard_at_;
  std::string complaint_ = "it printed nothing";
  std::deque<Figure> figures_;
  // The device's clock minus ours, and when that was last estimated.
  std::optional<Seconds> offset_;
  Instant synchronized_at_;
};

}  // namespace boardbench::dispatch

#endif  // BOARDBENCH_COORDINATOR_DISPATCH_POWER_METER_H_
