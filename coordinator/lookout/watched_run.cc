#include "coordinator/lookout/watched_run.h"

#include <algorithm>
#include <map>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/substitute.h"
#include "coordinator/devices/reach.h"
#include "coordinator/store/run_reader.h"

namespace boardbench::lookout {
namespace {

using live::Stage;

template <typename Items, typename Name>
auto* Named(Items& items, const std::string& name, Name name_of) {
  const auto found = std::ranges::find(items, name, name_of);
  return found == items.end() ? nullptr : &*found;
}

const model::BoardNow* BoardOf(const model::LabNow& lab,
                               const std::string& name) {
  if (lab.idle_local && name == lab.idle_local->name) return &*lab.idle_local;
  return Named(lab.boards, name, &model::BoardNow::name);
}

bool IsUnderWay(const live::RunPart& part) {
  return part.stage <= Stage::kRunning;
}

}  // namespace

const v1::DeviceRecord* WatchedRun::Stored(const std::string& device) const {
  if (!record_) return nullptr;
  return Named(
      record_->devices(), device,
      [](const v1::DeviceRecord& one) -> auto& { return one.name(); });
}

std::vector<std::string> WatchedRun::Devices(
    const std::vector<live::RunPart>& told) const {
  std::vector<std::string> names;
  std::set<std::string> seen;
  const auto add = [&](const std::string& name) {
    if (IsChosen(name) && seen.insert(name).second) names.push_back(name);
  };
  if (record_) {
    for (const v1::DeviceRecord& device : record_->devices())
      add(device.name());
  }
  for (const live::RunPart& part : parts_) add(part.device);
  for (const live::RunPart& part : told) add(part.device);
  return names;
}

void WatchedRun::Update(const model::LabNow& lab, Records& records,
                        Instant now) {
  std::vector<live::RunPart> told = live::PartsOf(lab, id_);
  const bool followed = records.IsFollowed(id_);
  if (followed) {
    unfollowed_since_.reset();
  } else if (!unfollowed_since_) {
    unfollowed_since_ = now;
  }
  // While every board is at work, the store has nothing to add.
  if (!record_ ||
      std::cmp_less(std::ranges::count_if(told, IsUnderWay), parts_.size()))
    record_ = records.Standing(id_);
  if (record_) owner_ = record_->plan().job().owner();
  if (!told.empty()) owner_ = told.front().job.job().owner();

  std::vector<live::RunPart> parts;
  bool waits = false;
  for (const std::string& name : Devices(told)) {
    live::RunPart* before = Named(parts_, name, &live::RunPart::device);
    live::RunPart& part = parts.emplace_back(
        before != nullptr ? std::move(*before) : live::RunPart{.device = name});
    const v1::DeviceRecord* stored = Stored(name);
    if (stored != nullptr && store::IsCollected(*stored)) {
      if (part.stage == Stage::kCollected) continue;
      part = {.device = name,
              .stage = Stage::kCollected,
              .job = records.Tally(record_->plan(), *stored)};
    } else if (auto* own = Named(told, name, &live::RunPart::device)) {
      part = std::move(*own);
      waits = waits || IsUnderWay(part) || followed;
    } else {
      waits = Infer(BoardOf(lab, name), part) || waits;
    }
  }
  parts_ = std::move(parts);
  const bool concluding =
      followed && IsSettled() && !record_->has_finished_unix_s();
  is_over_ = !waits && !concluding;
}

bool WatchedRun::Infer(const model::BoardNow* board,
                       live::RunPart& part) const {
  if (part.stage == Stage::kCollected || part.stage == Stage::kEnded)
    return false;
  const v1::DeviceRecord* stored = Stored(part.device);
  const bool given_up = stored != nullptr && stored->has_given_up();
  const bool is_local = part.device == fleet::kLocalDevice;
  // A coordinator may have handed the job over and left, since that answer.
  const bool outdated = board != nullptr && board->is_up() &&
                        stored != nullptr && !given_up && unfollowed_since_ &&
                        board->asked < *unfollowed_since_;
  const auto become = [&](Stage stage, std::string note) {
    part.stage = stage;
    part.note = std::move(note);
    part.place = 0;
    part.heat = {};
  };
  if (board == nullptr) {
    become(Stage::kDown, "it is no longer in the fleet");
  } else if (is_local && record_ &&
             devices::HostOf(owner_) != devices::HostOf(devices::Owner())) {
    become(Stage::kDown,
           absl::StrCat("in this run that is ", devices::HostOf(owner_),
                        "; watch it there"));
  } else if (board->availability == model::Availability::kUnknown || outdated) {
    become(Stage::kUnknown, "");
    return true;
  } else if (!board->is_up()) {
    become(Stage::kDown, board->reason);
    // Its job may be going on, or go on once it is back.
    return board->availability == model::Availability::kUnreachable &&
           !given_up &&
           (part.job.job().state() != v1::Progress::FINISHED ||
            !unfollowed_since_);
  } else if (stored == nullptr) {
    // A job leaves a board when it is collected, and the host's line before.
    become(is_local ? Stage::kEnded : Stage::kCollected, "");
  } else if (given_up) {
    become(Stage::kStopped, stored->given_up().reason());
  } else if (!unfollowed_since_) {
    become(Stage::kStarting, "");
    return true;
  } else {
    become(Stage::kStopped, is_local ? "its agent ended before its job did"
                                     : "the board does not have its job");
  }
  return false;
}

bool WatchedRun::IsSettled() const {
  return record_ && std::ranges::all_of(record_->devices(),
                                        [](const v1::DeviceRecord& device) {
                                          return store::IsCollected(device) ||
                                                 device.has_given_up();
                                        });
}

std::string WatchedRun::Title() const {
  const std::string label = record_ ? record_->plan().label() : "";
  return absl::StrCat("Run ", id_, label.empty() ? "" : " (" + label + ")",
                      " of ", owner_);
}

std::string WatchedRun::Heading() const {
  std::map<Stage, int> counts;
  for (const live::RunPart& part : parts_) ++counts[part.stage];
  return absl::StrCat(
      Title(), ": ",
      absl::StrJoin(counts, ", ", [](std::string* text, const auto& count) {
        absl::StrAppend(text, count.second, " ",
                        live::StageCell({.stage = count.first}).text);
      }));
}

std::string WatchedRun::Outcome() const {
  const auto any = [&](Stage stage) {
    return std::ranges::count(parts_, stage, &live::RunPart::stage) > 0;
  };
  const char* text = "Run $0 has ended; `boardbench report $0` shows it.";
  if (!record_) {
    text = any(Stage::kDown)
               ? "Run $0 is not this lab's, and not all its devices can be "
                 "asked."
           : any(Stage::kFinished)
               ? "Run $0 has ended here. In the lab that started it, "
                 "`boardbench resume $0` collects it."
               : "Run $0 has ended here. In the lab that started it, "
                 "`boardbench report $0` shows it.";
  } else if (record_->has_finished_unix_s() && !any(Stage::kFinished)) {
    if (any(Stage::kDown)) {
      text =
          "Run $0 has ended; `boardbench report $0` shows it, and `boardbench "
          "resume $0` asks again for what it lacks.";
    }
  } else if (!unfollowed_since_) {
    text = "Run $0 goes on elsewhere; `boardbench report $0` shows it so far.";
  } else if (any(Stage::kStopped) || any(Stage::kDown)) {
    text = "Run $0 is incomplete; `boardbench resume $0` goes on with it.";
  } else if (std::cmp_less(parts_.size(), record_->devices_size())) {
    text =
        "Run $0 has ended on these devices; `boardbench resume $0` collects "
        "it.";
  } else {
    text = "Run $0 has ended; `boardbench resume $0` collects it.";
  }
  return absl::Substitute(text, id_);
}

}  // namespace boardbench::lookout
