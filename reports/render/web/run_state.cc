#include "reports/render/web/run_state.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "common/base/text.h"
#include "reports/wording/live/live_text.h"

namespace boardbench::web {
namespace {

using absl::StrCat;
using wording::TextStyle;

RunState WorkingState(const JobsSeen& jobs) {
  if (jobs.running == 0)
    return {{"queued"}, StrCat("Queued on ", Count(jobs.queued, "board"), ".")};
  return {{"running", TextStyle::kGood},
          StrCat("Running on ", Count(jobs.running, "board"),
                 jobs.left ? StrCat(", with about ",
                                    live::WaitText(jobs.left->count()), " left")
                           : "",
                 ".")};
}

RunState FollowedState(const JobsSeen& jobs) {
  RunState state = jobs.at_work() ? WorkingState(jobs)
                   : jobs.finished > 0
                       ? RunState{{"collecting", TextStyle::kGood},
                                  "Its results are being collected."}
                       : RunState{{"under way", TextStyle::kGood},
                                  "Its coordinator is at work, and no board "
                                  "tells of its job just now."};
  state.advice = "This page turns into the report when the run ends.";
  return state;
}

RunState UnfollowedState(const std::string& id, const JobsSeen& jobs) {
  const std::string advice = StrCat(
      "No coordinator follows this run: it was detached, or its coordinator "
      "was stopped. `boardbench resume ",
      id, "` ", jobs.boards.empty() ? "completes it" : "collects its results",
      ", and `boardbench cancel ", id, "` ends it.");
  if (jobs.at_work()) {
    RunState state = WorkingState(jobs);
    state.name.text += ", detached";
    state.advice = advice;
    return state;
  }
  if (jobs.finished > 0) {
    return {{"waits for resume", TextStyle::kWarning},
            StrCat("Done on ", Count(jobs.finished, "board"),
                   ", and not collected."),
            advice};
  }
  return {{"unfinished", TextStyle::kWarning},
          "Unfinished, and no board tells of its job.",
          advice};
}

RunState ForeignState(const JobsSeen& jobs) {
  RunState state =
      jobs.at_work()
          ? WorkingState(jobs)
          : RunState{{"not collected", TextStyle::kWarning},
                     StrCat("Done on ", Count(jobs.finished, "board"),
                            ", and not collected.")};
  state.advice =
      "This run is not in this lab's store: it is another coordinator's, or "
      "was pruned. It leaves this page once it is collected, and `boardbench "
      "import` of its results.json brings its report here.";
  return state;
}

}  // namespace

JobsSeen JobsOf(const model::LabNow& lab, const std::string& run_id) {
  JobsSeen seen;
  std::vector<Seconds> left;
  for (const model::BoardNow& board : lab.boards) {
    for (const v1::JobGlance& glance : board.glance.jobs()) {
      const v1::QueuedJob& job = glance.job();
      if (job.id() != run_id) continue;
      seen.boards.insert(board.name);
      seen.owner = job.owner();
      if (job.state() == v1::Progress::RUNNING) {
        ++seen.running;
        if (job.has_remaining_s()) left.emplace_back(job.remaining_s());
      } else {
        ++(job.state() == v1::Progress::FINISHED ? seen.finished : seen.queued);
      }
    }
  }
  if (!left.empty() && left.size() == seen.running + seen.queued)
    seen.left = std::ranges::max(left);
  return seen;
}

std::string JobCountsText(const JobsSeen& jobs) {
  std::vector<std::string> parts;
  for (const auto& [count, name] : {std::pair(jobs.running, " running"),
                                    {jobs.queued, " queued"},
                                    {jobs.finished, " done"}}) {
    if (count > 0) parts.push_back(StrCat(count, name));
  }
  return absl::StrJoin(parts, ", ");
}

RunState StateOf(const std::string& run_id, const JobsSeen& jobs,
                 Collector collector) {
  switch (collector) {
    case Collector::kHere:
      return FollowedState(jobs);
    case Collector::kNobody:
      return UnfollowedState(run_id, jobs);
    case Collector::kElsewhere:
      break;
  }
  return ForeignState(jobs);
}

}  // namespace boardbench::web
