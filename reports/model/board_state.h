// What the board did while a result was measured, and what it cost in energy.
#ifndef BOARDBENCH_REPORTS_MODEL_BOARD_STATE_H_
#define BOARDBENCH_REPORTS_MODEL_BOARD_STATE_H_

#include <cstddef>
#include <map>
#include <optional>
#include <string>

#include "common/base/clock.h"
#include "proto/event.pb.h"
#include "reports/model/rare.h"
#include "reports/model/verdict.h"

namespace boardbench::model {

// Over the steady samples only. Figures are medians over the rounds.
struct Energy {
  v1::PowerSource source;
  stats::Estimate watts;
  // For one operation.
  stats::Estimate joules;
  std::optional<double> idle_w;
  std::optional<double> joules_above_idle;
  // With the same case on the device that took least, within one scope.
  std::optional<Comparison> against_least;
};

// One long round, whose two ends are compared.
struct Sustained {
  Seconds length{};
  // A minute, or a third of a round that is shorter than three.
  Seconds window{};
  // Median time of an operation.
  Seconds first{};
  Seconds last{};
  // From the first sample.
  std::optional<Seconds> until_throttling;
  // The board has a signal of throttling.
  bool throttling_known = false;
};

struct MarkedRounds {
  size_t rounds = 0;
  // The first such round's.
  std::string detail;
};

enum class WhyNoEnergy {
  kNoTelemetry,
  // PowerSource.missing says why.
  kNoSource,
  kSamplesUntimed,
  kTooFewReadings,
  kRoundsTooShort,
};

struct BoardState {
  // Medians of the readings taken while sampling, and the hottest of all.
  std::optional<double> cpu_mhz;
  std::optional<double> gpu_mhz;
  std::optional<double> gpu_load;
  std::optional<double> max_temp_c;
  std::map<v1::Mark::Kind, MarkedRounds> marks;
  // From the external meter where there is one, else the board's sensor.
  Rare<Energy> energy;
  // Where there is none.
  WhyNoEnergy why_no_energy = WhyNoEnergy::kNoTelemetry;
  std::string source_missing;
  Rare<Sustained> sustained;
};

}  // namespace boardbench::model

#endif  // BOARDBENCH_REPORTS_MODEL_BOARD_STATE_H_
