#include "coordinator/dispatch/progress.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "common/base/selector.h"
#include "common/base/text.h"
#include "reports/wording/ailment_text.h"
#include "reports/wording/wording.h"
#include "workloads/catalog/catalog.h"

namespace boardbench::dispatch {
namespace {

// Drawing takes time from the local device, and more from the terminal.
constexpr Seconds kDrawInterval{0.5};
constexpr Seconds kPlainLineInterval{15};
constexpr int kBarWidth = 16;

std::string WaitText(const v1::Progress& progress, bool local) {
  std::string text =
      progress.jobs_ahead() == 0
          ? "waiting"
          : absl::StrCat("queued behind ", Count(progress.jobs_ahead(), "job"));
  // On `local`, every other job is another agent's.
  if (progress.state() == v1::Progress::WAITING_FOR_BOARD &&
      (!local || progress.jobs_ahead() == 0))
    text += " while another agent on its host measures";
  if (progress.running_owner().empty()) return text;
  return absl::StrCat(
      text,
      progress.has_reserved_for_s() ? "; reserved by " : "; now running for ",
      progress.running_owner());
}

}  // namespace

ProgressDisplay::ProgressDisplay(const v1::Job& job,
                                 const std::vector<fleet::Device>& devices,
                                 console::Screen& screen, const Clock& clock)
    : devices_(devices), screen_(screen), clock_(clock) {
  for (const v1::Case& job_case : job.cases())
    cases_[job_case.id()] = &job_case;
  for (const fleet::Device& device : devices) {
    DeviceState& state = states_[device.name];
    state.last_printed = clock.Now();
    for (const v1::Case& job_case : job.cases())
      state.cases += Selects(job_case.on(), device.name, device.tags) ? 1 : 0;
    name_width_ = std::max(name_width_, device.name.size());
  }
}

void ProgressDisplay::OnActivity(const std::string& device,
                                 const std::string& activity) {
  SetActivity(device, activity, console::Tone::kPlain);
}

void ProgressDisplay::OnSending(const std::string& device,
                                const std::string& standing) {
  if (screen_.live_rows() > 0 ||
      clock_.Now() - states_[device].last_printed >= kPlainLineInterval)
    OnActivity(device, standing);
}

void ProgressDisplay::OnTrouble(const std::string& device,
                                const std::string& trouble) {
  DeviceState& state = states_[device];
  state.wait.clear();
  state.began.reset();
  state.activity = trouble;
  state.tone = console::Tone::kBad;
  Print(device, trouble, console::Tone::kBad);
}

void ProgressDisplay::Recall(const v1::DeviceRecord& past) {
  DeviceState& state = states_[past.name()];
  for (const v1::Event& event : past.events()) {
    state.rounds += event.has_round() ? 1 : 0;
    state.cases_finished += event.has_case_finished() ? 1 : 0;
    state.over = event.has_job_finished();
  }
  if (state.over) state.activity = "finished";
}

void ProgressDisplay::NoteWait(const std::string& device,
                               const v1::Progress& progress) {
  const std::string wait = WaitText(progress, device == fleet::kLocalDevice);
  DeviceState& state = states_[device];
  if (std::exchange(state.wait, wait) == wait && screen_.live_rows() == 0)
    return;
  if (!progress.has_reserved_for_s()) return OnActivity(device, wait);
  const Seconds left(
      std::ceil(std::clamp(progress.reserved_for_s(), 1.0, 1e9)));
  OnActivity(device, absl::StrCat(wait, " for another ", FormatWait(left)));
}

void ProgressDisplay::OnProgress(const std::string& device,
                                 const v1::Progress& progress) {
  DeviceState& state = states_[device];
  if ((progress.state() == v1::Progress::QUEUED && progress.jobs_ahead() > 0) ||
      progress.state() == v1::Progress::WAITING_FOR_BOARD) {
    NoteWait(device, progress);
  } else if (progress.state() == v1::Progress::RUNNING &&
             progress.has_remaining_s()) {
    state.activity = LabelOf(progress.case_id());
    state.tone = console::Tone::kPlain;
    if (!state.began) state.began = clock_.Now();
    // A heartbeat in a long round repeats the estimate made before it.
    if (progress.remaining_s() != state.remaining_s &&
        progress.remaining_s() < 1e9) {
      state.remaining_s = progress.remaining_s();
      state.expected_end =
          After(clock_.Now(), Seconds(std::max(0.0, state.remaining_s)));
    }
  }
}

void ProgressDisplay::OnEvent(const std::string& device,
                              const v1::Event& event) {
  if (event.has_job_started()) {
    const v1::JobStarted& start = event.job_started();
    for (const wording::AilmentText& ailment : wording::DiagnosisTexts(
             start.facts(), start.checkup(), std::nullopt)) {
      if (ailment.serious)
        Print(device,
              absl::StrCat(ailment.what, "; mend with: ", ailment.command),
              console::Tone::kBad);
    }
    OnActivity(device, "measuring " + Count(states_[device].cases, "case"));
  } else if (event.has_round()) {
    NoteRound(device, event.round());
  } else if (event.has_case_finished()) {
    NoteCaseFinished(device, event.case_finished());
  } else if (event.has_job_finished()) {
    OnGivenUp(device, event.job_finished());
  }
}

void ProgressDisplay::OnGivenUp(const std::string& device,
                                const v1::JobFinished& end) {
  DeviceState& state = states_[device];
  state.over = true;
  if (end.unfinished_status() == v1::CASE_STATUS_UNSPECIFIED) {
    SetActivity(device, "finished after " + Count(state.rounds, "round"),
                console::Tone::kGood);
  } else {
    SetActivity(device,
                absl::StrCat(wording::StatusName(end.unfinished_status()), ": ",
                             end.reason()),
                console::Tone::kBad);
  }
}

void ProgressDisplay::SetActivity(const std::string& device,
                                  const std::string& activity,
                                  console::Tone tone) {
  DeviceState& state = states_[device];
  if (state.activity == activity) return;
  state.activity = activity;
  state.tone = tone;
  if (screen_.live_rows() == 0) Print(device, activity, tone);
}

void ProgressDisplay::NoteRound(const std::string& device,
                                const v1::Round& round) {
  ++states_[device].rounds;
  const auto found = cases_.find(round.case_id());
  if (round.block() > 0 || found == cases_.end()) return;
  // Its budget is seldom the user's.
  if (catalog::IsProbe(*found->second)) return;
  const v1::Settings& settings = found->second->settings();
  const Seconds expected(round.charged_s() * settings.min_rounds());
  // Less than a second more is not worth a line.
  if (expected.count() > settings.budget_s() + 1) {
    Print(device, absl::StrCat(found->second->label(), " needs about ",
                               FormatWait(expected), " for its ",
                               Count(settings.min_rounds(), "round"),
                               ", more than its budget of ",
                               FormatWait(Seconds(settings.budget_s()))));
  }
}

void ProgressDisplay::NoteCaseFinished(const std::string& device,
                                       const v1::CaseFinished& end) {
  DeviceState& state = states_[device];
  ++state.cases_finished;
  const bool fine =
      end.status() == v1::CASE_OK || end.status() == v1::CASE_UNSUPPORTED;
  if (fine && screen_.live_rows() > 0) return;
  Print(device,
        absl::StrCat(LabelOf(end.case_id()), ": ",
                     wording::StatusName(end.status()), " (",
                     state.cases_finished, "/", state.cases, ")"),
        fine ? console::Tone::kPlain : console::Tone::kBad);
}

void ProgressDisplay::Print(const std::string& device, const std::string& text,
                            console::Tone tone) {
  states_[device].last_printed = clock_.Now();
  screen_.Print({absl::StrCat(device, ": ", text), tone});
}

void ProgressDisplay::Refresh() {
  const Instant now = clock_.Now();
  if (now < next_draw_) return;
  next_draw_ = After(now, kDrawInterval);
  if (const size_t rows = screen_.live_rows(); rows > 0)
    return screen_.Draw(Block(rows));
  for (const auto& [device, state] : states_) {
    if (state.began && !state.over &&
        now - state.last_printed >= kPlainLineInterval) {
      Print(device, Standing(state));
    }
  }
}

std::string ProgressDisplay::LabelOf(const std::string& case_id) const {
  const auto found = cases_.find(case_id);
  return found == cases_.end() ? case_id : found->second->label();
}

std::string ProgressDisplay::Standing(const DeviceState& state) const {
  const Seconds left = std::chrono::ceil<std::chrono::seconds>(
      state.expected_end - clock_.Now());
  return absl::StrCat(state.cases_finished, "/", state.cases, " cases, about ",
                      FormatWait(std::max(left, Seconds(1))), " left");
}

std::string ProgressDisplay::Bar(const DeviceState& state) const {
  const Seconds spent = clock_.Now() - *state.began;
  const Seconds whole =
      std::max<Seconds>(state.expected_end - *state.began, spent);
  const int filled = whole > Seconds::zero()
                         ? static_cast<int>(kBarWidth * (spent / whole))
                         : 0;
  return absl::StrCat("[", std::string(filled, '#'),
                      std::string(kBarWidth - filled, '.'), "]");
}

std::vector<console::ScreenLine> ProgressDisplay::Block(size_t rows) const {
  // Where not all fit, the devices still at work come first.
  const bool all_fit = devices_.size() <= rows;
  std::vector<console::ScreenLine> block;
  size_t over = 0;
  for (const fleet::Device& device : devices_) {
    const DeviceState& state = states_.at(device.name);
    over += state.over ? 1 : 0;
    if (!all_fit && (state.over || block.size() + 1 >= rows)) continue;
    const std::string standing =
        state.began && !state.over
            ? absl::StrCat(Bar(state), " ", Standing(state), "  ")
            : "";
    block.push_back(
        {absl::StrFormat("%-*s  %s%s", static_cast<int>(name_width_),
                         device.name, standing, state.activity),
         state.tone});
  }
  if (!all_fit) {
    block.push_back(
        {absl::StrCat(over, " of ", devices_.size(), " devices are done")});
  }
  return block;
}

}  // namespace boardbench::dispatch
