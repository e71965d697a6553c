#include "agent/jobs/schedule.h"

#include <algorithm>
#include <climits>
#include <cmath>
#include <limits>
#include <random>
#include <string_view>

#include "common/stats/interval.h"

namespace boardbench::jobs {
namespace {

stats::StoppingRule RuleOf(const v1::Settings& settings) {
  return {.precision = settings.precision(),
          .budget = Seconds(settings.budget_s()),
          .min_rounds = settings.min_rounds(),
          .max_rounds = settings.max_rounds(),
          .question = settings.has_question()
                          ? std::optional(settings.question())
                          : std::nullopt};
}

v1::StopReason ToStopReason(stats::StopDecision decision) {
  switch (decision) {
    case stats::StopDecision::kPrecise:
      return v1::STOP_PRECISION;
    case stats::StopDecision::kDecided:
      return v1::STOP_DECIDED;
    case stats::StopDecision::kBudgetSpent:
      return v1::STOP_BUDGET;
    case stats::StopDecision::kRoundLimit:
      return v1::STOP_MAX_ROUNDS;
    case stats::StopDecision::kContinue:
      break;
  }
  return v1::STOP_REASON_UNSPECIFIED;
}

}  // namespace

Schedule::Schedule(const v1::Job& job) : seed_(job.shuffle_seed()) {
  std::unordered_map<std::string, size_t> group_by_name;
  for (const v1::Case& job_case : job.cases()) {
    size_t group = groups_.size();
    if (!job_case.group().empty()) {
      group = group_by_name.try_emplace(job_case.group(), group).first->second;
    }
    if (group == groups_.size()) groups_.emplace_back();
    groups_[group].push_back(cases_.size());
    index_by_id_[job_case.id()] = cases_.size();
    cases_.push_back({.job_case = &job_case});
  }
  for (const Group& group : groups_) {
    for (const size_t index : group) Watch(*cases_[index].job_case, group);
  }
}

// The whole group gathers the figures, so that they line up.
void Schedule::Watch(const v1::Case& fresh, const Group& group) {
  if (!fresh.settings().has_question() || fresh.against_case_id().empty())
    return;
  for (const command::WatchedFigure& figure :
       command::WatchedFigures(fresh, fresh.settings().question())) {
    if (std::ranges::count(cases_[group.front()].watched, figure) > 0) continue;
    for (const size_t index : group) {
      cases_[index].watched.push_back(figure);
      cases_[index].evidence.figures.push_back(
          {.higher_is_better = figure.higher_is_better});
    }
  }
}

std::optional<Schedule::Step> Schedule::Next() {
  if (planned_.empty()) PlanBlock();
  if (planned_.empty()) return std::nullopt;
  Step step = std::move(planned_.front());
  planned_.pop_front();
  return step;
}

void Schedule::Apply(const v1::Event& event) {
  const auto found =
      index_by_id_.find(event.has_round() ? event.round().case_id()
                                          : event.case_finished().case_id());
  if (found == index_by_id_.end()) return;
  CaseState& state = cases_[found->second];
  if (event.has_round()) {
    const auto& samples = event.round().samples_s();
    state.evidence.rounds.push_back(
        stats::Median({samples.data(), static_cast<size_t>(samples.size())}));
    state.evidence.cpu_s.push_back(event.round().cpu_s());
    for (size_t i = 0; i < state.watched.size(); ++i)
      state.evidence.figures[i].values.push_back(
          command::ValueIn(event.round(), state.watched[i]));
    int latencies = event.round().streams().empty() ? samples.size() : INT_MAX;
    for (const v1::Stream& stream : event.round().streams())
      latencies = std::min(latencies, stream.latencies_s_size());
    state.latencies += latencies;
    state.batched |=
        event.round().batch() > 1 && event.round().streams().empty();
    state.evidence.spent += Seconds(event.round().charged_s());
  } else {
    state.finished = true;
    state.stop_reason = event.case_finished().stop_reason();
  }
}

// After a restart, the cases that already ran in the block are one round ahead.
void Schedule::PlanBlock() {
  size_t block = std::numeric_limits<size_t>::max();
  for (const CaseState& state : cases_) {
    if (!state.finished) block = std::min(block, state.evidence.rounds.size());
  }

  std::vector<bool> due(cases_.size());
  for (const Group& group : groups_) {
    const v1::StopReason reason = WhyStop(group, block);
    for (const size_t index : group) {
      const CaseState& state = cases_[index];
      if (state.finished) continue;
      if (reason == v1::STOP_REASON_UNSPECIFIED) {
        due[index] = state.evidence.rounds.size() == block;
        continue;
      }
      v1::CaseFinished end;
      end.set_case_id(state.job_case->id());
      end.set_status(v1::CASE_OK);
      end.set_stop_reason(reason);
      planned_.emplace_back(std::move(end));
    }
  }

  // A group's rounds follow each other, so that they meet the same noise.
  std::mt19937_64 lot(seed_ + block);
  std::vector<Group> groups = groups_;
  std::shuffle(groups.begin(), groups.end(), lot);
  std::vector<size_t> order;
  for (Group& group : groups) {
    std::shuffle(group.begin(), group.end(), lot);
    order.insert(order.end(), group.begin(), group.end());
  }
  for (const size_t index : order) {
    if (due[index]) {
      planned_.emplace_back(RoundToRun{.job_case = cases_[index].job_case,
                                       .block = static_cast<uint32_t>(block)});
    }
  }
}

// Whether it may meet the need's p99, and more rounds would tell.
bool Schedule::LacksTail(const CaseState& state) {
  const v1::Settings& settings = state.job_case->settings();
  const stats::Evidence& evidence = state.evidence;
  return settings.has_needed_p99_s() && !state.finished && !state.batched &&
         state.latencies < stats::kSamplesForP99 &&
         evidence.rounds.size() < settings.max_rounds() &&
         // The job's time limit allows for twice this.
         evidence.spent.count() <
             settings.min_rounds() * settings.timeout_s() / 2 &&
         stats::Median(evidence.rounds) <= settings.needed_p99_s();
}

v1::StopReason Schedule::WhyStop(const Group& group, size_t block) const {
  std::vector<stats::Evidence> evidence;
  std::unordered_map<std::string_view, size_t> places;
  for (const size_t index : group) {
    const CaseState& state = cases_[index];
    // The agent restarted while the group was finishing.
    if (state.stop_reason != v1::STOP_REASON_UNSPECIFIED)
      return state.stop_reason;
    if (state.finished) continue;
    if (state.evidence.rounds.size() != block)
      return v1::STOP_REASON_UNSPECIFIED;
    places[state.job_case->id()] = evidence.size();
    evidence.push_back(state.evidence);
    // An old variant comes before its new ones.
    if (const auto old = places.find(state.job_case->against_case_id());
        old != places.end())
      evidence.back().against = old->second;
  }
  if (evidence.empty() || block == 0 ||
      std::ranges::any_of(
          group, [&](size_t index) { return LacksTail(cases_[index]); }))
    return v1::STOP_REASON_UNSPECIFIED;
  return ToStopReason(stats::DecideStop(
      RuleOf(cases_[group.front()].job_case->settings()), evidence));
}

Seconds Schedule::Remaining() const {
  Seconds remaining{};
  for (const Group& group : groups_) {
    const stats::StoppingRule rule =
        RuleOf(cases_[group.front()].job_case->settings());
    // The group's costliest case decides how many rounds all of them get.
    double total_rounds = rule.max_rounds;
    Seconds per_block{};
    Seconds spent{};
    for (const size_t index : group) {
      const CaseState& state = cases_[index];
      if (state.finished) continue;
      if (state.evidence.spent == Seconds::zero()) {
        remaining += rule.budget;
        continue;
      }
      const Seconds per_round =
          state.evidence.spent / state.evidence.rounds.size();
      total_rounds = std::min(total_rounds, std::ceil(rule.budget / per_round));
      per_block += per_round;
      spent += state.evidence.spent;
    }
    total_rounds = std::max<double>(total_rounds, rule.min_rounds);
    remaining += std::max(Seconds::zero(), per_block * total_rounds - spent);
  }
  return remaining;
}

}  // namespace boardbench::jobs
