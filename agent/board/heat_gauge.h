// The board's heat for those who look on, who must not add readings to a job's.
#ifndef BOARDBENCH_AGENT_BOARD_HEAT_GAUGE_H_
#define BOARDBENCH_AGENT_BOARD_HEAT_GAUGE_H_

#include <memory>
#include <optional>
#include <utility>

#include "agent/board/sensors.h"
#include "common/base/mutex.h"
#include "proto/agent.pb.h"

namespace boardbench::board {

// Thread-safe.
class HeatGauge {
 public:
  HeatGauge(BoardFiles files, const Clock& clock)
      : files_(std::move(files)), clock_(clock) {}

  // Of a reading that was taken anyway. `before` is as for Interpret.
  void Note(const Snapshot& before, const Snapshot& now);

  // For an idle board: reads the thermal sensors alone, unless that was done a
  // moment ago.
  void Refresh();

  // From memory. It tells nothing that is stale.
  void Tell(v1::Glance& glance) const;

 private:
  const BoardFiles files_;
  const Clock& clock_;

  // A job never waits for this one, which is held while sensors are read.
  Mutex reading_ ABSL_ACQUIRED_BEFORE(mutex_);
  std::shared_ptr<const ThermalSensors> sensors_ ABSL_GUARDED_BY(reading_);
  Instant found_at_ ABSL_GUARDED_BY(reading_);
  std::optional<Snapshot> last_idle_ ABSL_GUARDED_BY(reading_);

  mutable Mutex mutex_;
  Instant noted_at_ ABSL_GUARDED_BY(mutex_);
  v1::Glance noted_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace boardbench::board

#endif  // BOARDBENCH_AGENT_BOARD_HEAT_GAUGE_H_
