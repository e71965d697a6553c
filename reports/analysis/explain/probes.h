// A device's own limits, as its probe cases measured them. A limit for a result
// comes only from probes with the same back end, threads, cores, instruction
// set, GPU, power mode and clocks. Results are indexes into Report::results.
#ifndef BOARDBENCH_REPORTS_ANALYSIS_EXPLAIN_PROBES_H_
#define BOARDBENCH_REPORTS_ANALYSIS_EXPLAIN_PROBES_H_

#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "reports/model/report.h"
#include "workloads/catalog/catalog.h"

namespace boardbench::explain {

class Probes {
 public:
  struct Rate {
    size_t probe = 0;
    double per_s = 0;
  };

  explicit Probes(const model::Report& report);

  // Operations in fp32.
  std::optional<Rate> Arithmetic(size_t result) const;

  // Bytes: the best among the probes whose data is no smaller than the
  // result's, so that data which fits in a cache is held against that cache.
  std::optional<Rate> Bandwidth(size_t result) const;

  // Empty launches, with a wait after "each" or at the "end".
  std::optional<Rate> Launches(size_t result, const std::string& wait) const;

  // Bytes, in copies of this size. Between two probes' sizes a copy's time is
  // interpolated; beyond them the nearest probe's rate holds.
  std::optional<Rate> Copies(size_t result, double bytes,
                             const std::string& direction,
                             const std::string& memory) const;

 private:
  std::string Key(size_t result, catalog::WorkloadRole role) const;
  // From the least data to the most.
  std::vector<size_t> Find(size_t result, catalog::WorkloadRole role) const;
  double Bytes(size_t result) const;
  double Time(size_t result) const;

  const model::Report& report_;
  std::map<std::string, std::vector<size_t>> by_key_;
};

}  // namespace boardbench::explain

#endif  // BOARDBENCH_REPORTS_ANALYSIS_EXPLAIN_PROBES_H_
