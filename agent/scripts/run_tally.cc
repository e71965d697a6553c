#include "agent/scripts/run_tally.h"

#include <utility>

#include "common/stats/interval.h"

namespace boardbench::scripts {

void RunTally::Add(double seconds, const command::MetricValues& metrics,
                   const command::MetricValues& counters) {
  if (samples_.size() >= most_samples_ && samples_.size() % 2 == 0) {
    for (size_t i = 0; i < samples_.size() / 2; ++i) {
      samples_[i] = (samples_[2 * i] + samples_[2 * i + 1]) / 2;
    }
    samples_.resize(samples_.size() / 2);
    batch_ *= 2;
  }
  batch_sum_ += seconds;
  if (++runs_ % batch_ != 0) return;
  samples_.push_back(std::exchange(batch_sum_, 0) /
                     static_cast<double>(batch_));
  for (const auto& [name, value] : metrics) metrics_[name].push_back(value);
  for (const auto& [name, value] : counters) counters_[name].push_back(value);
}

void RunTally::AddProcessorUse(const os::ProcessorUse& use) {
  if (runs_ % batch_ != 0) return;
  cpu_s_.push_back(use.time.count());
  preemptions_.push_back(use.preemptions);
}

v1::RoundReport RunTally::Report() const {
  v1::RoundReport report;
  report.mutable_samples_s()->Add(samples_.begin(), samples_.end());
  report.set_batch(batch_);
  if (!cpu_s_.empty()) {
    report.set_cpu_s(stats::Median(cpu_s_));
    report.set_preemptions(stats::Median(preemptions_));
  }
  for (const auto& [name, values] : metrics_) {
    (*report.mutable_metrics())[name] = stats::Median(values);
  }
  for (const auto& [name, values] : counters_) {
    (*report.mutable_counters())[name] = stats::Median(values);
  }
  return report;
}

}  // namespace boardbench::scripts
