// Prints how often the gate is right on a recording, for
// docs/methods/regressions.md: gate_rates tests/reports/gate/noise/held_out.csv
// [WORD]
#include <exception>
#include <iostream>
#include <string_view>
#include <vector>

#include "absl/strings/str_format.h"
#include "tests/reports/gate/trials.h"

namespace boardbench {
namespace {

constexpr int kTrials = 1000;

std::vector<Trial> Trials() {
  std::vector<Trial> trials = {{true, 1},
                               {true, 1, 10},
                               {true, 1, 1, 0, false},
                               {true, 1, 1, 0, true},
                               {true, 1.3, 1, 0, true},
                               {true, 1.3, 1, 0, true, "script"},
                               {true, 1.1},
                               {true, 1.1, 1, 0, false},
                               {true, 1.1, 1, 0, true},
                               {true, 1.1, 1, 0, true, "script"}};
  for (const Baseline baseline :
       {Baseline::kPresent, Baseline::kFirstRelease, Baseline::kNoKernel}) {
    for (Trial trial : std::vector<Trial>{{false, 1},
                                          {false, 1, 10},
                                          {false, 1, 1, 10},
                                          {false, 1, 10, 10},
                                          {false, 1.25},
                                          {false, 1.25, 1, 10},
                                          {false, 1.5},
                                          {false, 2},
                                          {false, 2, 10}}) {
      if (baseline != Baseline::kPresent && trial.history > 0) continue;
      trial.baseline = baseline;
      trials.push_back(trial);
    }
  }
  return trials;
}

std::string_view ComparisonOf(const Trial& trial) {
  if (trial.baseline == Baseline::kFirstRelease)
    return "With the first release";
  if (trial.baseline == Baseline::kNoKernel) return "With no old kernel times";
  return trial.paired ? "Paired" : "Across runs";
}

// Only the comparisons whose names contain `wanted`.
void PrintRates(const Recording& recording, std::string_view wanted) {
  absl::PrintF(
      "| Comparison | Work | Cases | Past runs | Neighbour | Kind | False "
      "alarms | Exit 0 | Exit 4 | Exit 3 | Median time |\n");
  for (const Trial& trial : Trials()) {
    if (ComparisonOf(trial).find(wanted) == std::string_view::npos) continue;
    const Tally tally = RunTrials(recording, trial, kTrials);
    absl::PrintF(
        "| %s | %+.0f%% | %d | %d | %s | %s | %.1f%% | %.1f%% | %.1f%% | "
        "%.1f%% | %.1f s |\n",
        ComparisonOf(trial), 100 * (trial.work - 1), trial.cases, trial.history,
        !trial.beside_neighbour   ? "some"
        : *trial.beside_neighbour ? "yes"
                                  : "no",
        trial.kind.empty() ? "all" : trial.kind, 100 * tally.false_alarms,
        100 * tally.passed, 100 * tally.undecided, 100 * tally.failed,
        tally.median_time.count());
  }
  if (!wanted.empty()) return;
  absl::PrintF("\nSix twins are told apart in %.1f%% of reports.\n",
               100 * TwinsToldApart(recording, kTrials));
}

}  // namespace
}  // namespace boardbench

int main(int argc, char** argv) try {
  const boardbench::Recording recording =
      boardbench::ReadRecording(argc >= 2 ? argv[1] : "");
  if (recording.empty()) {
    std::cerr << "give the path of a recording that record_noise.py made\n";
    return 2;
  }
  boardbench::PrintRates(recording, argc > 2 ? argv[2] : "");
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << "\n";
  return 1;
}
