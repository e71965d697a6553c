// What the runs of one round add up to.
#ifndef BOARDBENCH_AGENT_SCRIPTS_RUN_TALLY_H_
#define BOARDBENCH_AGENT_SCRIPTS_RUN_TALLY_H_

#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "common/os/resources.h"
#include "proto/runner.pb.h"
#include "workloads/command/metrics.h"

namespace boardbench::scripts {

class RunTally {
 public:
  // Past `most_samples`, samples become means of several runs, so that a round
  // of any length fits in an event.
  explicit RunTally(size_t most_samples) : most_samples_(most_samples) {}

  void Add(double seconds, const command::MetricValues& metrics,
           const command::MetricValues& counters);

  // Of a run whose whole time is the sample.
  void AddProcessorUse(const os::ProcessorUse& use);

  size_t runs() const { return runs_; }

  // The samples, and the median of each figure.
  v1::RoundReport Report() const;

 private:
  using Series = std::map<std::string, std::vector<double>>;

  size_t most_samples_;
  size_t runs_ = 0;
  size_t batch_ = 1;
  double batch_sum_ = 0;
  std::vector<double> samples_;
  std::vector<double> cpu_s_;
  std::vector<double> preemptions_;
  Series metrics_;
  Series counters_;
};

}  // namespace boardbench::scripts

#endif  // BOARDBENCH_AGENT_SCRIPTS_RUN_TALLY_H_
