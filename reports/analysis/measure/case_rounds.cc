#include "reports/analysis/measure/case_rounds.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <iterator>
#include <stdexcept>
#include <vector>

#include "absl/container/inlined_vector.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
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

absl::Status UnpackRounds(const model::PackedDevice& device,
                          const std::string& case_id,
                          model::Rounds::List& list) {
  const auto packed = device.rounds.find(case_id);
  if (packed == device.rounds.end()) return absl::OkStatus();
  list.reserve(list.size() + packed->second.size());
  for (const std::string& bytes : packed->second) {
    if (!list.emplace_back().ParseFromString(bytes)) {
      return absl::InternalError(absl::StrCat(
          "a stored round of ", device.record.name(),
          " is damaged; import the run again from its results.json"));
    }
    if (!HasTime(list.back())) list.pop_back();
  }
  return absl::OkStatus();
}

struct RoundSource::Loaded {
  model::PackedDevice device;
  RoundsByCase parsed = TakeRounds(device.record);
};

std::shared_ptr<const model::Rounds::List> RoundSource::Fetch(
    const std::string& case_id, size_t size) {
  const auto check = [](const absl::Status& status) {
    if (!status.ok()) throw std::runtime_error(std::string(status.message()));
  };
  struct Loan {
    std::shared_ptr<Loaded> loaded;
    model::Rounds::List unpacked;
  };
  const auto loan = std::make_shared<Loan>(Loan{lent_.lock()});
  if (loan->loaded == nullptr) {
    absl::StatusOr<model::PackedDevice> device = load_();
    check(device.status());
    lent_ = loan->loaded = std::make_shared<Loaded>(Loaded{*std::move(device)});
  }
  check(UnpackRounds(loan->loaded->device, case_id, loan->unpacked));
  model::Rounds::List& list =
      loan->unpacked.empty() ? loan->loaded->parsed[case_id] : loan->unpacked;
  if (list.size() < size) {
    throw std::runtime_error(
        "the run was changed or pruned while it was being read; try again");
  }
  list.resize(size);
  return {loan, &list};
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
