#include "workloads/command/watched.h"

#include <cmath>

#include "workloads/catalog/params.h"
#include "workloads/command/rules.h"

namespace boardbench::command {

std::vector<WatchedFigure> WatchedFigures(const v1::Case& job_case,
                                          const v1::Question& question) {
  const catalog::Params params(job_case.params());
  std::vector<WatchedFigure> figures;
  for (const auto& [name, metric] : MetricSpecs(params)) {
    if (!metric.better.empty() && name != params.Text("time"))
      figures.push_back({.name = name,
                         .unit = metric.unit,
                         .higher_is_better = metric.better == "higher"});
  }
  // Its time is that of decoding, in which a slower prefill does not show.
  if (job_case.task().has_language())
    figures.push_back({.name = kFirstTokenMetric, .unit = "s"});
  if (question.memory()) figures.push_back({WatchedFigure::Kind::kMemory});
  if (question.energy()) figures.push_back({WatchedFigure::Kind::kEnergy});
  return figures;
}

double ValueIn(const v1::Round& round, const WatchedFigure& figure) {
  if (figure.kind == WatchedFigure::Kind::kMemory &&
      round.peak_memory_bytes() > 0)
    return static_cast<double>(round.peak_memory_bytes());
  const auto metric = round.metrics().find(figure.name);
  return figure.kind == WatchedFigure::Kind::kMetric &&
                 metric != round.metrics().end()
             ? metric->second
             : NAN;
}

}  // namespace boardbench::command
