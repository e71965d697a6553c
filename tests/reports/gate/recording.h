// Rounds of unchanged code, as tests/bench/record_noise.py wrote them.
#ifndef BOARDBENCH_TESTS_REPORTS_GATE_RECORDING_H_
#define BOARDBENCH_TESTS_REPORTS_GATE_RECORDING_H_

#include <cstddef>
#include <random>
#include <string>
#include <vector>

#include "common/os/files.h"
#include "proto/event.pb.h"

namespace boardbench {

// One case in one run.
struct RecordedRun {
  std::string kind;
  bool beside_neighbour = false;
  std::vector<v1::Round> rounds;
};

using Recording = std::vector<RecordedRun>;

Recording ReadRecording(const os::Path& path);

// Plays a run from its start, and then others of its kind and conditions.
class Playback {
 public:
  // Both must outlive it.
  Playback(const Recording& recording, size_t run, std::mt19937_64& random)
      : recording_(recording), run_(run), random_(random) {}

  // As if it had done `work` times as much.
  v1::Round Next(double work);

 private:
  const Recording& recording_;
  size_t run_;
  size_t round_ = 0;
  std::mt19937_64& random_;
};

}  // namespace boardbench

#endif  // BOARDBENCH_TESTS_REPORTS_GATE_RECORDING_H_
