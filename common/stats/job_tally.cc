#include "common/stats/job_tally.h"

#include <algorithm>
#include <numeric>
#include <utility>

namespace boardbench::stats {
namespace {

// Not in the middle of a character.
std::string StartOf(const std::string& text) {
  if (text.size() <= kLongestGlancedText) return text;
  constexpr std::string_view kCut = "…";
  size_t size = kLongestGlancedText - kCut.size();
  while (size > 0 && (text[size] & 0xc0) == 0x80) --size;
  return text.substr(0, size).append(kCut);
}

bool AllowsFigures(v1::CaseStatus status) {
  return status == v1::CASE_OK || status == v1::CASE_CANCELLED ||
         status == v1::CASE_UNREACHABLE || status == v1::CASE_RUNNING;
}

}  // namespace

const std::optional<Estimate>& JobTally::Case::Time() const {
  if (!time && !medians.empty()) time = EstimateMedian(medians);
  return time;
}

JobTally::JobTally(const v1::Job& job) : by_id_(job.cases_size()) {
  cases_.reserve(by_id_.size());
  for (const v1::Case& one : job.cases())
    cases_.push_back({.id = one.id(), .label = StartOf(one.label())});
  std::iota(by_id_.begin(), by_id_.end(), 0);
  std::ranges::sort(by_id_, {}, [&](uint32_t place) -> std::string_view {
    return cases_[place].id;
  });
}

const JobTally::Case* JobTally::Find(std::string_view id) const {
  const auto found = std::ranges::lower_bound(
      by_id_, id, {},
      [&](uint32_t place) -> std::string_view { return cases_[place].id; });
  return found != by_id_.end() && cases_[*found].id == id ? &cases_[*found]
                                                          : nullptr;
}

JobTally::Case* JobTally::Find(std::string_view id) {
  return const_cast<Case*>(std::as_const(*this).Find(id));
}

void JobTally::Apply(const v1::Event& event) {
  begun_ = true;
  if (event.has_round()) {
    Add(event.round());
  } else if (event.has_job_finished()) {
    End(event.job_finished());
  } else if (event.has_case_finished()) {
    if (Case* one = Find(event.case_finished().case_id())) {
      one->end = event.case_finished().status();
      one->reason = StartOf(event.case_finished().reason());
    }
  }
}

void JobTally::Add(const v1::Round& round) {
  Case* one = Find(round.case_id());
  const std::vector<double> samples = Finite(
      {round.samples_s().data(), static_cast<size_t>(round.samples_s_size())});
  const double median = samples.empty() ? 0 : Median(samples);
  if (one == nullptr || median <= 0) return;
  if (std::exchange(one->streams, round.streams_size()) != round.streams_size())
    one->medians.clear();
  one->medians.push_back(median);
  one->time.reset();
  ++one->rounds;
}

// The job may wait weeks to be collected.
void JobTally::End(const v1::JobFinished& end) {
  by_id_ = std::vector<uint32_t>();
  cases_.resize(std::min(cases_.size(), kMostGlancedCases));
  cases_.shrink_to_fit();
  for (Case& one : cases_) {
    one.Time();
    one.medians = std::vector<double>();
    if (one.end) continue;
    one.end = end.unfinished_status();
    one.reason = StartOf(end.reason());
  }
}

v1::CaseGlance JobTally::GlanceAt(const Case& one) const {
  v1::CaseStatus status =
      one.end.value_or(begun_ ? v1::CASE_RUNNING : v1::CASE_QUEUED);
  if (status == v1::CASE_STATUS_UNSPECIFIED ||
      (status == v1::CASE_OK && one.rounds == 0))
    status = v1::CASE_FAILED;
  v1::CaseGlance glance;
  glance.set_case_id(one.id);
  glance.set_label(one.label);
  glance.set_status(status);
  if (!one.reason.empty()) glance.set_reason(one.reason);
  if (status != v1::CASE_WRONG) glance.set_rounds(one.rounds);
  if (!AllowsFigures(status)) return glance;
  const std::optional<Estimate>& time = one.Time();
  if (time) glance.set_median_s(time->value);
  if (time && time->interval) {
    glance.set_low_s(time->interval->low);
    glance.set_high_s(time->interval->high);
  }
  return glance;
}

void JobTally::Tell(size_t most, v1::JobGlance& glance) const {
  const size_t count = std::min(most, cases_.size());
  const Case* in_hand = Find(glance.case_id());
  for (size_t i = 0; i < count; ++i) {
    const bool gives_way =
        i + 1 == count && in_hand != nullptr && in_hand > &cases_[i];
    *glance.add_cases() = GlanceAt(gives_way ? *in_hand : cases_[i]);
  }
}

}  // namespace boardbench::stats
