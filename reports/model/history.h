// A case on one device over time, with the runs at which its time changed.
//
// Text in it is as it arrived: a renderer makes it safe.
#ifndef BOARDBENCH_REPORTS_MODEL_HISTORY_H_
#define BOARDBENCH_REPORTS_MODEL_HISTORY_H_

#include <optional>
#include <string>
#include <vector>

#include "reports/model/difference.h"
#include "reports/model/observation.h"

namespace boardbench::model {

struct HistoryPoint {
  // It has no time unless its status is ok.
  Observation observation;
  // Since the last point that has a time.
  std::vector<Difference> differences;
};

// Neighbouring runs that took about the same time.
struct Level {
  // Indexes into CaseHistory::points, both included.
  size_t first = 0;
  size_t last = 0;
  double median_s = 0;
};

struct ChangePoint {
  // Index into CaseHistory::points: the first run at the new level.
  size_t point = 0;
  // The new level's time over the old one's.
  double ratio = 1;
  // The same for the reference kernel, which tells whether the board changed.
  std::optional<double> reference_ratio;
  // Between the old level's last run and the new one's first.
  std::vector<Difference> differences;
  // Only the latest run is at the new level, so it may yet prove a fluke.
  bool provisional = false;
};

struct CaseHistory {
  SeriesKey key;
  std::string label;
  // Oldest first.
  std::vector<HistoryPoint> points;
  // Empty if no point has a time, else one more than there are change points.
  std::vector<Level> levels;
  std::vector<ChangePoint> change_points;
};

}  // namespace boardbench::model

#endif  // BOARDBENCH_REPORTS_MODEL_HISTORY_H_
