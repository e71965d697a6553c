// Shows how a run is going: a live line per device on a terminal, and a plain
// line for each step elsewhere.
#ifndef BOARDBENCH_COORDINATOR_DISPATCH_PROGRESS_H_
#define BOARDBENCH_COORDINATOR_DISPATCH_PROGRESS_H_

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "common/base/clock.h"
#include "coordinator/console/screen.h"
#include "coordinator/dispatch/session_observer.h"
#include "coordinator/fleet/fleet.h"
#include "proto/record.pb.h"

namespace boardbench::dispatch {

class ProgressDisplay final : public SessionObserver {
 public:
  // All must outlive the display.
  ProgressDisplay(const v1::Job& job, const std::vector<fleet::Device>& devices,
                  console::Screen& screen, const Clock& clock);

  void OnActivity(const std::string& device,
                  const std::string& activity) override;
  void OnSending(const std::string& device,
                 const std::string& standing) override;
  void OnTrouble(const std::string& device,
                 const std::string& trouble) override;
  void OnProgress(const std::string& device,
                  const v1::Progress& progress) override;
  void OnEvent(const std::string& device, const v1::Event& event) override;
  void OnGivenUp(const std::string& device,
                 const v1::JobFinished& end) override;

  // Counts what an earlier coordinator stored.
  void Recall(const v1::DeviceRecord& past);

  void Announce(const std::string& message) { screen_.Print({message}); }

  // Call a few times a second.
  void Refresh();

 private:
  struct DeviceState {
    std::string activity = "connecting";
    console::Tone tone = console::Tone::kPlain;
    // Why the job waits, without the parts that count down.
    std::string wait;
    bool over = false;
    std::optional<Instant> began;
    double remaining_s = -1;
    Instant expected_end;
    Instant last_printed;
    size_t rounds = 0;
    size_t cases = 0;
    size_t cases_finished = 0;
  };

  void SetActivity(const std::string& device, const std::string& activity,
                   console::Tone tone);
  void NoteWait(const std::string& device, const v1::Progress& progress);
  void NoteRound(const std::string& device, const v1::Round& round);
  void NoteCaseFinished(const std::string& device, const v1::CaseFinished& end);
  void Print(const std::string& device, const std::string& text,
             console::Tone tone = console::Tone::kPlain);
  std::string LabelOf(const std::string& case_id) const;
  std::string Standing(const DeviceState& state) const;
  std::string Bar(const DeviceState& state) const;
  std::vector<console::ScreenLine> Block(size_t rows) const;

  const std::vector<fleet::Device>& devices_;
  console::Screen& screen_;
  const Clock& clock_;
  std::map<std::string, const v1::Case*> cases_;
  std::map<std::string, DeviceState> states_;
  size_t name_width_ = 0;
  Instant next_draw_;
};

}  // namespace boardbench::dispatch

#endif  // BOARDBENCH_COORDINATOR_DISPATCH_PROGRESS_H_
