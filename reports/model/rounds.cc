#include "reports/model/rounds.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "absl/container/inlined_vector.h"
#include "reports/analysis/measure/measurement.h"

namespace boardbench {
namespace {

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

RoundTimes TimesOf(const v1::Round& round, double median_s) {
  Times phases;
  Times with_transfers = {median_s};
  for (const auto& [phase, time] : round.phases_s()) {
    phases.push_back(time);
    if (!IsTransferPhase(phase)) continue;
    // The phase holds the process's first copy, which later ones beat.
    const auto warm = round.counters().find("warm_" + phase + "_s");
    with_transfers.push_back(warm == round.counters().end() ? time
                                                            : warm->second);
  }
  const double cold_s = Sum(phases, median_s);
  phases.push_back(round.inputs_s());
  return {round.block(),
          round.samples_s().size() * std::max<uint64_t>(round.batch(), 1),
          Sum(with_transfers, median_s), cold_s, Sum(phases, median_s)};
}

Rounds::Rounds(List list)
    : size_(list.size()),
      held_(std::make_shared<const List>(std::move(list))) {}

Rounds::Rounds(size_t size, Fetch fetch)
    : size_(size), fetch_(std::move(fetch)) {}

const v1::Round* Rounds::begin() const {
  if (held_ == nullptr) held_ = Borrow();
  return held_->data();
}

std::shared_ptr<const Rounds::List> Rounds::Borrow() const {
  if (held_ != nullptr) return held_;
  return empty() ? std::make_shared<const List>() : fetch_();
}

}  // namespace boardbench
