// Sorts a device's rounds by case, at once or when they are wanted.
#ifndef BOARDBENCH_REPORTS_ANALYSIS_MEASURE_CASE_ROUNDS_H_
#define BOARDBENCH_REPORTS_ANALYSIS_MEASURE_CASE_ROUNDS_H_

#include <cstddef>
#include <map>
#include <memory>
#include <string>
#include <utility>

#include "absl/status/status.h"
#include "proto/record.pb.h"
#include "reports/model/lazy_run.h"
#include "reports/model/rounds.h"

namespace boardbench::measure {

// Of the samples that are finite; 0 if none is.
double MedianSample(const v1::Round& round);

using RoundsByCase = std::map<std::string, model::Rounds::List>;

// Moves them out of the record. A round without a time above zero is evidence
// of nothing, and is left behind.
RoundsByCase TakeRounds(v1::DeviceRecord& record);

// Adds those of a case that are packed, by the same rule.
absl::Status UnpackRounds(const model::PackedDevice& device,
                          const std::string& case_id,
                          model::Rounds::List& list);

// One thread at a time may use it.
class RoundSource {
 public:
  explicit RoundSource(model::LoadDevice load) : load_(std::move(load)) {}

  // The first `size` rounds of a case; a run that is going on may have more by
  // now. Throws if they can no longer be read, as a renderer has no way to
  // fail, and a report with a hole must not be written.
  std::shared_ptr<const model::Rounds::List> Fetch(const std::string& case_id,
                                                   size_t size);

 private:
  struct Loaded;

  model::LoadDevice load_;
  std::weak_ptr<Loaded> lent_;
};

model::RoundTimes TimesOf(const v1::Round& round, double median_s);

}  // namespace boardbench::measure

#endif  // BOARDBENCH_REPORTS_ANALYSIS_MEASURE_CASE_ROUNDS_H_
