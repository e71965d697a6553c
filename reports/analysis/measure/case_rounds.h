// Sorts a device's rounds by case, at once or when they are wanted.
#ifndef BOARDBENCH_REPORTS_ANALYSIS_MEASURE_CASE_ROUNDS_H_
#define BOARDBENCH_REPORTS_ANALYSIS_MEASURE_CASE_ROUNDS_H_

#include <cstddef>
#include <map>
#include <memory>
#include <string>
#include <utility>

#include "proto/record.pb.h"
#include "reports/model/lazy_run.h"
#include "reports/model/rounds.h"

namespace boardbench::measure {

using RoundsByCase = std::map<std::string, model::Rounds::List>;

// Of the samples that are finite; 0 if none is.
double MedianSample(const v1::Round& round);

// Moves them out of the record. A round without a time above zero is evidence
// of nothing, and is left behind.
RoundsByCase TakeRounds(v1::DeviceRecord& record);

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
  model::LoadDevice load_;
  std::weak_ptr<RoundsByCase> lent_;
};

model::RoundTimes TimesOf(const v1::Round& round, double median_s);

}  // namespace boardbench::measure

#endif  // BOARDBENCH_REPORTS_ANALYSIS_MEASURE_CASE_ROUNDS_H_
