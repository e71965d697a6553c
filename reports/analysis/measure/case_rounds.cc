#include "reports/analysis/measure/case_rounds.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <iterator>
#include <stdexcept>
#include <vector>

#include "absl/container/inlined_vector.h"
#include "absl/status/statusor.h"
#include "common/stats/interval.h"
#include "reports/analysis/measure/measurement.h"
#include "reports/analysis/measure/round_keys.h"

namespace boardbench::measure {
namespace {

bool IsFinite(double sample) { return std::isfinite(sample); }

bool HasTime(const v1::Round& round) {
  const auto& samples = round.samples_s();
  // This spares nearly every round a median.
  const bool all_are_times =
      std::all_of(samples.begin(), samples.end(),
                  [](double sample) { return sample > 0 && IsFinite(sample); });
  return all_are_times ? !samples.empty() : MedianSample(round) > 0;
}

using Times = absl::InlinedVector<double, 8>;

// A map's order changes from one process to the next, and a sum must not.
double Sum(Times times, double otherwise) {
  times.erase(std::remove_if(times.begin(), times.end(),
                             [](double time) { return !(time > 0); }),
              times.end());
  std::sort(times.begin(), times.end());
  double sum = 0;
  for (const double time : times) {
    if (std::isfinite(sum + time)) sum += time;
  }
  return sum > 0 ? sum : otherwise;
}

}  // namespace

double MedianSample(const v1::Round& round) {
  std::vector<double> samples;
  samples.reserve(round.samples_s().size());
  std::copy_if(round.samples_s().begin(), round.samples_s().end(),
               std::back_inserter(samples), IsFinite);
  return samples.empty() ? 0 : stats::Median(samples);
}

RoundsByCase TakeRounds(v1::DeviceRecord& record) {
  // Moving a round is dear, so each list gets its room first.
  std::map<std::string, std::vector<v1::Round*>> found;
  for (v1::Event& event : *record.mutable_events()) {
    if (event.has_round() && HasTime(event.round())) {
      found[event.round().case_id()].push_back(event.mutable_round());
    }
  }
  RoundsByCase rounds;
  for (const auto& [case_id, own] : found) {
    model::Rounds::List& list = rounds[case_id];
    list.reserve(own.size());
    for (v1::Round* round : own) list.push_back(std::move(*round));
  }
  return rounds;
}

std::shared_ptr<const model::Rounds::List> RoundSource::Fetch(
    const std::string& case_id, size_t size) {
  std::shared_ptr<RoundsByCase> rounds = lent_.lock();
  if (rounds == nullptr) {
    absl::StatusOr<v1::DeviceRecord> record = load_();
    if (!record.ok()) {
      throw std::runtime_error(std::string(record.status().message()));
    }
    lent_ = rounds = std::make_shared<RoundsByCase>(TakeRounds(*record));
  }
  model::Rounds::List& list = (*rounds)[case_id];
  if (list.size() < size) {
    throw std::runtime_error(
        "the run was changed or pruned while it was being read; try again");
  }
  list.resize(size);
  return {rounds, &list};
}

model::RoundTimes TimesOf(const v1::Round& round, double median_s) {
  Times phases;
  Times with_transfers = {median_s};
  for (const auto& [phase, time] : round.phases_s()) {
    phases.push_back(time);
    if (IsTransferPhase(phase))
      with_transfers.push_back(WarmTransfer(round, phase).value_or(time));
  }
  const double cold_s = Sum(phases, median_s);
  phases.push_back(round.inputs_s());
  return {round.block(),
          round.samples_s().size() * std::max<uint64_t>(round.batch(), 1),
          Sum(with_transfers, median_s),
          cold_s,
          Sum(phases, median_s),
          Sum({round.cpu_s()}, 0)};
}

}  // namespace boardbench::measure
