// Runs each round under the conditions that its case asks for, and records what
// the board did meanwhile.
#ifndef BOARDBENCH_AGENT_TELEMETRY_WATCHED_ROUNDS_H_
#define BOARDBENCH_AGENT_TELEMETRY_WATCHED_ROUNDS_H_

#include <map>
#include <memory>
#include <optional>
#include <string>

#include "agent/board/gpu_monitor.h"
#include "agent/board/power/client.h"
#include "agent/board/sensors.h"
#include "agent/rounds/round_runner.h"
#include "agent/telemetry/recorder.h"

namespace boardbench::telemetry {

// What of a board may be changed while it runs.
struct BoardSettings {
  v1::DeviceFacts facts;
  // As PinningOf gives it.
  std::map<std::string, bool> pinning;
  std::string mode_doubt;
};

class WatchedRounds final : public rounds::RoundRunner {
 public:
  // Without `record`, nothing is read during a round. Conditions are still set
  // and checked, and the board is left to cool.
  WatchedRounds(RoundRunner& rounds, board::BoardFiles files,
                power::PowerClient& power, board::HeatGauge& heat,
                const Clock& clock, bool record)
      : rounds_(rounds),
        files_(std::move(files)),
        power_(power),
        heat_(heat),
        clock_(clock),
        record_(record) {}

  rounds::RoundResult Run(const v1::Case& job_case, const os::Path& cache_dir,
                          const process::Interrupt& interrupt) override;

  void EndCase(v1::CaseFinished& end) override { rounds_.EndCase(end); }

  // Puts the board's own settings back.
  absl::Status EndJob() override;

 private:
  struct Idle {
    std::optional<double> watts;
    double from_s = 0;
    double to_s = 0;
  };
  // What is kept from round to round of one job.
  struct JobState {
    v1::Conditions conditions;
    // After a failure it is not known what holds.
    bool in_doubt = false;
    bool ever_applied = false;
    // As last read; absent when they must be read afresh.
    std::optional<BoardSettings> settings;
    std::optional<board::Sensors> sensors;
    // An idle agent has none.
    std::optional<Ticker> ticker;
    unsigned rounds_without_power = 0;
    // Of the last round, if the same sensors read it and no GPU's helper did.
    std::optional<Boundary> last_end;
    // As in Snapshot, when the settings were last compared.
    std::optional<std::string> conditions_seen;
    // Null where there is none to monitor.
    std::map<int, std::unique_ptr<board::GpuMonitor>> gpus;
    // By conditions and GPU.
    std::map<std::pair<std::string, const board::GpuMonitor*>, Idle> idle;
    // By case.
    std::map<std::string, Seconds> time_cooling;
  };

  absl::Status Establish(const v1::Conditions& wanted);
  // Runs the round with its telemetry, and sets `conditions` as in Snapshot.
  rounds::RoundResult Record(const v1::Case& job_case,
                             const os::Path& cache_dir, board::GpuMonitor* gpu,
                             const process::Interrupt& interrupt,
                             std::string& conditions);
  // Returns how the settings differ from those last read.
  std::string RefreshSettings();
  void RetryPowerSensor();
  void FindSensors();
  Ticker& TickerOfJob();
  board::GpuMonitor* GpuOf(const v1::Case& job_case);
  std::optional<v1::Mark> CoolDown(const v1::Case& job_case,
                                   board::GpuMonitor* gpu,
                                   const process::Interrupt& interrupt);
  const Idle& MeasureIdle(board::GpuMonitor* gpu,
                          const process::Interrupt& interrupt);

  RoundRunner& rounds_;
  board::BoardFiles files_;
  power::PowerClient& power_;
  board::HeatGauge& heat_;
  const Clock& clock_;
  bool record_;
  std::unique_ptr<JobState> job_ = std::make_unique<JobState>();
};

}  // namespace boardbench::telemetry

#endif  // BOARDBENCH_AGENT_TELEMETRY_WATCHED_ROUNDS_H_
