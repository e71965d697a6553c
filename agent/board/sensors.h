// All of a board's sensors, read together.
#ifndef BOARDBENCH_AGENT_BOARD_SENSORS_H_
#define BOARDBENCH_AGENT_BOARD_SENSORS_H_

#include <memory>
#include <optional>
#include <set>
#include <string>

#include "agent/board/board_files.h"
#include "agent/board/clocks.h"
#include "agent/board/power_sensor.h"
#include "agent/board/thermal.h"
#include "common/base/clock.h"
#include "proto/device.pb.h"

namespace boardbench::board {

// Summed over the CPUs, since boot.
struct CpuTimes {
  Seconds busy{};
  Seconds stolen{};
  Seconds total{};
};

// Raw values. Most mean something only beside those of an earlier snapshot.
struct Snapshot {
  Instant at;
  std::optional<double> cpu_mhz;
  std::optional<double> gpu_mhz;
  std::optional<double> gpu_load;
  ThermalState thermal;
  RailValues rails;
  std::optional<CpuTimes> cpu_times;
  // From a discrete GPU.
  std::optional<double> gpu_watts;

  // Between rounds only. In and out, since boot.
  std::optional<double> swapped_pages;
  // The files that a change of mode, cores, governor or pinning shows in.
  std::string conditions;
};

// Finds the sensors once, which holds until cores or power mode change. Reading
// never fails or stalls. Thread-safe.
class Sensors {
 public:
  Sensors(const BoardFiles& files, const Clock& clock);

  // Between rounds the clocks are those of an idle board, and are not read.
  enum class Moment { kAny, kBetweenRounds };
  Snapshot Read(Moment moment = Moment::kAny) const;

  // Snapshot::conditions alone, for which no sensor is read.
  std::string Conditions() const;

  const PowerSensor& power() const { return found_->power; }

  // `before` is the snapshot before `now`, or `now` itself if there is none.
  v1::Reading Interpret(const Snapshot& before, const Snapshot& now) const;

 private:
  struct Found {
    ClockDomains clocks;
    ThermalSensors thermal;
    PowerSensor power;
    bool may_swap = true;
  };

  BoardFiles files_;
  const Clock& clock_;
  std::shared_ptr<const Found> found_;
};

// What Interpret says of the time, the temperature and throttling.
v1::Reading HeatReading(const Snapshot& before, const Snapshot& now);

// What slows the board at `now`, or has since `before`.
std::set<std::string> ThrottleCauses(const Snapshot& before,
                                     const Snapshot& now);

}  // namespace boardbench::board

#endif  // BOARDBENCH_AGENT_BOARD_SENSORS_H_
