// Which results are drawn in depth. In a large fleet all would be too many to
// read, and their rounds too many to hold. Results are indexes into the
// report's.
#ifndef BOARDBENCH_REPORTS_RENDER_CHARTS_SELECTION_H_
#define BOARDBENCH_REPORTS_RENDER_CHARTS_SELECTION_H_

#include <cstddef>
#include <memory>
#include <set>
#include <span>
#include <vector>

#include "reports/model/report.h"

namespace boardbench::charts {

// Those that the score ranks, fastest first, then the rest.
std::vector<size_t> DevicesByScore(const model::Report& report);

class Selection {
 public:
  explicit Selection(const model::Report& report);

  // Every device is drawn in depth.
  bool is_whole() const { return devices_.size() == report_.devices.size(); }

  // Those of `results` whose samples may be read: in a large fleet, of the
  // baseline, the fastest, the slowest, and boards that are odd or throttled.
  std::vector<size_t> InDepth(std::span<const size_t> results) const;

  // Those, and the first few.
  std::vector<size_t> Shown(std::span<const size_t> results) const;

  // Those whose clocks, temperature and power to draw, throttled ones first.
  std::vector<size_t> Timelines(std::span<const size_t> results) const;

  // Whether a case has too many results to give each a row of charts.
  bool NeedsOverview(size_t case_index) const;

 private:
  const model::Report& report_;
  std::set<size_t> devices_;
  // One of each of those, so that its rounds are fetched only once.
  std::vector<std::shared_ptr<const model::Rounds::List>> loans_;
};

}  // namespace boardbench::charts

#endif  // BOARDBENCH_REPORTS_RENDER_CHARTS_SELECTION_H_
