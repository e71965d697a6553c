// Made-up timings that behave as recorded ones did.
#ifndef BOARDBENCH_TESTS_GATE_NOISE_MODEL_H_
#define BOARDBENCH_TESTS_GATE_NOISE_MODEL_H_

#include <cstdint>
#include <map>
#include <random>
#include <string>
#include <vector>

#include "common/os/files.h"

namespace boardbench {

// By run, then by block.
using Recorded = std::vector<std::vector<double>>;

// What record_noise.py wrote, by case.
struct Recording {
  std::map<std::string, Recorded> rounds;
  // Where the kernel was not timed, the latest time it had. In a recording
  // without any, it is constant.
  std::map<std::string, Recorded> references;
};

Recording ReadRecording(const os::Path& path);

// A round's time is one of the recorded times, so their modes and tails are
// kept. Its rank comes from a normal score that is the sum of the run's luck,
// the machine's slowly changing state, and the round's own luck.
struct NoiseModel {
  struct Shares {
    // Standard deviations; their squares add up to 1.
    double run = 0;
    double state = 0;
    double own_run = 0;
    double own = 0;
    std::vector<double> sorted;
  };
  Shares round;
  // It shares some of the rounds' luck and state, and has a run's luck of its
  // own.
  Shares reference;
  // The state's correlation from one block of two rounds to the next.
  double persistence = 0;
};

// Both fit the cases "old" and "new", which are the same code. A short
// recording leaves open how much of a slow spell is the whole run's, and the
// two differ in that. This one matches the correlations of the rounds' scores.
NoiseModel FitCorrelations(const Recording& recording);
// This one matches the recording's Likeness.
NoiseModel FitDifferences(const Recording& recording);

class NoisyMachine {
 public:
  // `model` must outlive it.
  NoisyMachine(const NoiseModel& model, uint64_t seed)
      : model_(model), random_(seed) {}

  void BeginRun();
  // Moves the state on by the time that so many rounds take.
  void BeginBlock(int rounds);
  double Round() { return Draw(model_.round); }
  double Reference() { return Draw(model_.reference); }

 private:
  double Draw(const NoiseModel::Shares& shares);
  double Normal() { return normal_(random_); }

  const NoiseModel& model_;
  std::mt19937_64 random_;
  std::normal_distribution<double> normal_;
  double run_ = 0;
  double own_run_ = 0;
  double state_ = 0;
};

// Many runs of the shape that record_noise.py gives the twins.
Recording Imitate(const NoiseModel& model);

// Mean sizes of differences, on a logarithmic scale, to hold a model against
// its recording.
struct Likeness {
  // Of the two rounds of a block, of neighbouring blocks' rounds, and of
  // neighbouring runs' medians.
  double twins = 0;
  double rounds = 0;
  double runs = 0;
};

Likeness LikenessOf(const Recording& recording);

}  // namespace boardbench

#endif  // BOARDBENCH_TESTS_GATE_NOISE_MODEL_H_
