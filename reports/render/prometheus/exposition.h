// Prometheus's text format, with a bounded number of series.
#ifndef BOARDBENCH_REPORTS_RENDER_PROMETHEUS_EXPOSITION_H_
#define BOARDBENCH_REPORTS_RENDER_PROMETHEUS_EXPOSITION_H_

#include <cstddef>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "reports/render/formats.h"
#include "reports/render/prometheus/samples.h"

namespace boardbench::prometheus {

inline constexpr size_t kMostBoards = 1000;
inline constexpr size_t kMostResults = 10'000;
inline constexpr size_t kMostNights = 100;

// Of too many, the first are written.
struct Exposition {
  std::span<const BoardSample> boards;
  std::span<const ResultSample> results;
  // Those that did not get into `results`.
  size_t results_left_out = 0;
  std::span<const NightSample> nights;
  // By name, whether each thing that these came from could be read.
  std::map<std::string, bool> sources;
};

// Keeps the newest kMostResults, but unsupported ones last, in the order of
// their devices. Returns how many went.
size_t KeepNewest(std::vector<ResultSample>& results);

void Write(const Exposition& exposition, const render::Sink& sink);

}  // namespace boardbench::prometheus

#endif  // BOARDBENCH_REPORTS_RENDER_PROMETHEUS_EXPOSITION_H_
