#include "coordinator/lookout/watch.h"

#include <algorithm>
#include <cstdio>
#include <functional>
#include <iostream>
#include <memory>
#include <optional>
#include <set>
#include <thread>
#include <utility>

#include "absl/strings/str_cat.h"
#include "common/base/status_macros.h"
#include "common/base/text.h"
#include "coordinator/console/stop_signals.h"
#include "coordinator/devices/reach.h"
#include "coordinator/lookout/lookout.h"
#include "coordinator/lookout/watch_display.h"
#include "coordinator/lookout/watch_json.h"
#include "reports/wording/live/live_text.h"
#include "reports/wording/wording.h"

namespace boardbench::lookout {
namespace {

constexpr Seconds kAskInterval{1};
constexpr Seconds kLookInterval{0.25};
// For the boards' first answers, before a name is taken for the run that fits
// it among those that have come.
constexpr Seconds kNamingPatience{2};
// Of what stays on the screen after a run.
constexpr size_t kLastRows = 60;
constexpr size_t kLastColumns = 120;

using Names = std::set<std::string>;

// Whether every board has answered or failed to.
bool IsComplete(const model::LabNow& lab) {
  return std::ranges::none_of(lab.boards, [](const model::BoardNow& board) {
    return board.asked == Instant();
  });
}

std::vector<std::string> DownBoards(const model::LabNow& lab) {
  std::vector<std::string> names;
  for (const model::BoardNow& board : lab.boards) {
    if (!board.is_up()) names.push_back(board.name);
  }
  return names;
}

std::string CannotTell(const model::LabNow& lab) {
  const std::vector<std::string> down = DownBoards(lab);
  if (down.empty()) return "";
  return absl::StrCat(" Nothing is known of ", wording::ListText(down, 5),
                      "; `boardbench status` says why.");
}

Names RunsInProgress(const model::LabNow& lab) {
  Names ids;
  for (const model::BoardNow& board : lab.boards) {
    for (const v1::JobGlance& seen : board.glance.jobs()) {
      const v1::QueuedJob& job = seen.job();
      if (job.state() != v1::Progress::FINISHED && !job.has_reserved_for_s())
        ids.insert(job.id());
    }
  }
  return ids;
}

bool Has(const WatchedRun& run, live::Stage stage) {
  return std::ranges::count(run.parts(), stage, &live::RunPart::stage) > 0;
}

class Watcher {
 public:
  Watcher(const lab::Lab& lab, const WatchOptions& options)
      : lab_(lab), options_(options), records_(lab) {}

  console::CommandResult Run() {
    RETURN_IF_ERROR(StartLookout());
    const Instant began = MonotonicClock().Now();
    std::shared_ptr<const model::LabNow> now = lookout_->Now();
    if (!now->trouble.empty())
      return absl::FailedPreconditionError(now->trouble);
    // Its reader may have left, as `head` does.
    for (; console::StopRequests() == 0 && std::ferror(stderr) == 0;
         now = AwaitNews(now)) {
      const bool complete = IsComplete(*now);
      if (options_.run.empty()) {
        for (const std::string& id : RunsInProgress(*now)) Add(id);
      } else if (seen_.empty()) {
        RETURN_IF_ERROR(FindNamed(*now, MonotonicClock().Now() - began));
      }
      RETURN_IF_ERROR(Update(*now));
      if (!options_.json) Show();
      if (options_.json ? complete && IsSure()
                        : runs_.empty() && (complete || IsNamedRunOver()))
        return Conclude(*now);
    }
    screen_.Draw({});
    screen_.Print({"Nothing was cancelled."});
    return options_.json ? console::ExitCode::kFailed
                         : console::ExitCode::kDone;
  }

 private:
  // Of a stored run, only its own boards are asked.
  absl::Status StartLookout() {
    ASSIGN_OR_RETURN(const std::vector<fleet::Device> devices,
                     devices::ChooseDevices(lab_, options_.on));
    Names asked;
    for (const fleet::Device& device : devices) asked.insert(device.name);
    if (options_.on.empty()) {
      asked.insert(fleet::kLocalDevice);
    } else {
      chosen_ = asked;
    }
    if (options_.run.empty()) {
      for (const std::string& id : records_.FollowedRuns()) Add(id);
    } else if (options_.run != "latest") {
      const std::optional<std::string> id = records_.Find(options_.run);
      if (const auto record = id ? records_.Standing(*id) : std::nullopt) {
        Add(*id);
        std::erase_if(asked, [&](const std::string& name) {
          return std::ranges::none_of(
              record->devices(),
              [&](const v1::DeviceRecord& own) { return own.name() == name; });
        });
      }
    }
    RETURN_IF_ERROR(records_.status());
    console::CatchStopSignals();
    lookout_ = Lookout::Start(
        lab_, {.interval = kAskInterval, .may_prompt = true, .only = asked});
    return absl::OkStatus();
  }

  std::shared_ptr<const model::LabNow> AwaitNews(
      const std::shared_ptr<const model::LabNow>& last) const {
    do {
      std::this_thread::sleep_for(kLookInterval);
    } while (lookout_->Now() == last && console::StopRequests() == 0);
    return lookout_->Now();
  }

  void Add(const std::string& id) {
    if (seen_.insert(id).second) runs_.emplace_back(id, chosen_);
  }

  // Among other labs' runs too, which only the boards know.
  absl::Status FindNamed(const model::LabNow& lab, Seconds waited) {
    if (!IsComplete(lab) && waited < kNamingPatience) return absl::OkStatus();
    const std::string& name = options_.run;
    const bool latest = name == "latest";
    Names ids;
    if (const auto stored = records_.Find(name)) ids.insert(*stored);
    for (const std::string& id : live::RunsOnBoards(lab)) {
      if (latest ? records_.Find(id) != id : id.starts_with(name))
        ids.insert(id);
    }
    RETURN_IF_ERROR(records_.status());
    // An id begins with its date.
    if (ids.size() == 1 || (latest && !ids.empty())) {
      Add(*ids.rbegin());
    } else if (!ids.empty()) {
      return absl::InvalidArgumentError(
          absl::StrCat("\"", name, "\" names several runs: ",
                       wording::ListText({ids.begin(), ids.end()}, 5)));
    } else if (IsComplete(lab)) {
      return absl::InvalidArgumentError(absl::StrCat(
          "\"", name,
          "\" names no one run of this lab, and none that a device has. "
          "Another lab's run goes by its id, which `boardbench watch` shows.",
          CannotTell(lab)));
    }
    return absl::OkStatus();
  }

  absl::Status Update(const model::LabNow& lab) {
    for (WatchedRun& run : runs_)
      run.Update(lab, records_, MonotonicClock().Now());
    const size_t elsewhere = std::erase_if(runs_, [&](const WatchedRun& run) {
      return run.parts().empty() && seen_.erase(run.id()) > 0;
    });
    RETURN_IF_ERROR(records_.status());
    if (elsewhere == 0 || options_.run.empty()) return absl::OkStatus();
    return absl::InvalidArgumentError(
        "that run is on none of the devices that --on selects");
  }

  void Show() {
    display_.Show(runs_, console::TerminalColumns());
    for (const WatchedRun& run : runs_) {
      if (!run.is_over()) continue;
      screen_.Draw({});
      for (const console::ScreenLine& line :
           RunLines(run, kLastRows,
                    screen_.live_rows() > 0 ? console::TerminalColumns()
                                            : kLastColumns))
        std::cout << Printable(line.text) << "\n";
      std::cout << "\n" << Printable(run.Outcome()) << "\n" << std::flush;
      missed_ = missed_ || Has(run, live::Stage::kDown);
    }
    std::erase_if(runs_, std::mem_fn(&WatchedRun::is_over));
  }

  bool IsSure() const {
    return std::ranges::none_of(runs_, [](const WatchedRun& run) {
      return Has(run, live::Stage::kUnknown);
    });
  }

  bool IsNamedRunOver() const {
    return !options_.run.empty() && !seen_.empty();
  }

  console::ExitCode Conclude(const model::LabNow& lab) {
    for (const WatchedRun& run : runs_)
      missed_ = missed_ || Has(run, live::Stage::kDown);
    if (seen_.empty()) missed_ = !DownBoards(lab).empty();
    if (options_.json) {
      std::cout << WatchJson(lab, runs_);
    } else if (seen_.empty()) {
      SayNothingIsInProgress(lab);
    }
    return missed_ ? console::ExitCode::kFailed : console::ExitCode::kDone;
  }

  void SayNothingIsInProgress(const model::LabNow& lab) {
    std::cout << Printable(absl::StrCat(
                     "No run is in progress",
                     missed_ ? " on the devices that answer." : ".",
                     CannotTell(lab)))
              << "\n";
    for (const std::string& id : live::RunsOnBoards(lab)) {
      if (records_.Find(id) != id || records_.IsFollowed(id)) continue;
      std::cout << Printable(absl::StrCat("Run ", id,
                                          " waits to be collected: "
                                          "`boardbench resume ",
                                          id, "`."))
                << "\n";
    }
  }

  const lab::Lab& lab_;
  const WatchOptions& options_;
  LabRecords records_;
  std::optional<Names> chosen_;
  std::unique_ptr<Lookout> lookout_;
  console::StderrScreen screen_;
  WatchDisplay display_{screen_, MonotonicClock()};
  // Those that are over too.
  Names seen_;
  std::vector<WatchedRun> runs_;
  bool missed_ = false;
};

}  // namespace

console::CommandResult Watch(const lab::Lab& lab, const WatchOptions& options) {
  return Watcher(lab, options).Run();
}

}  // namespace boardbench::lookout
