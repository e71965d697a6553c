// Prints how often the gate is right, on noise fitted to a recording:
//   gate_rates tests/gate/noise.csv
#include <cmath>
#include <iostream>
#include <vector>

#include "absl/strings/str_format.h"
#include "tests/gate/trials.h"

namespace boardbench {
namespace {

void PrintLikeness(const char* name, const Recording& recording) {
  const Likeness likeness = LikenessOf(recording);
  absl::PrintF("| %s | %.1f%% | %.1f%% | %.1f%% |\n", name,
               100 * likeness.twins, 100 * likeness.rounds,
               100 * likeness.runs);
}

// False alarms for unchanged code, else finds.
void PrintTrials(const NoiseModel& first, const NoiseModel& second) {
  absl::PrintF(
      "\n| Comparison | Cases | Past runs | Counted | By correlations | By "
      "differences |\n|---|---|---|---|---|---|\n");
  for (const Trial& trial : std::vector<Trial>{{true, 1},
                                               {true, 1, 10},
                                               {true, 1.1},
                                               {true, 1.1, 10},
                                               {false, 1},
                                               {false, 1, 10},
                                               {false, 1, 1, 10},
                                               {false, 1.25},
                                               {false, 1.25, 1, 10},
                                               {false, 1.25, 1, 29},
                                               {false, 2},
                                               {false, 2, 1, 10}}) {
    const bool unchanged = trial.work == 1;
    const auto counted = unchanged ? &Tally::false_alarms : &Tally::slower;
    absl::PrintF(
        "| %s | %d | %d | %s | %d | %d |\n",
        trial.paired ? "Paired" : "Across runs", trial.cases, trial.history,
        unchanged ? "false alarms"
                  : absl::StrFormat("%+.0f%% found", 100 * (trial.work - 1)),
        RunTrials(first, trial).*counted, RunTrials(second, trial).*counted);
  }
}

void PrintReplays(const Recording& recording) {
  absl::PrintF(
      "\n| Recorded case | Comparisons | False alarms | +25%% found |\n"
      "|---|---|---|---|\n");
  for (const auto& [name, rounds] : recording.rounds) {
    const Recorded& references = recording.references.at(name);
    absl::PrintF("| %s | %d | %d | %d |\n", name, rounds.size() - 1,
                 Replay(rounds, references, 1).false_alarms,
                 Replay(rounds, references, 1.25).slower);
  }
}

}  // namespace
}  // namespace boardbench

int main(int argc, char** argv) {
  const auto recording = boardbench::ReadRecording(argc == 2 ? argv[1] : "");
  if (!recording.rounds.contains("old") || !recording.rounds.contains("new")) {
    std::cerr << "give the path of a recording that record_noise.py made\n";
    return 2;
  }
  const auto first = boardbench::FitCorrelations(recording);
  const auto second = boardbench::FitDifferences(recording);
  std::cout
      << "| Typical difference | Between twins | Between rounds | Between "
         "runs |\n|---|---|---|---|\n";
  boardbench::PrintLikeness("Recorded", recording);
  boardbench::PrintLikeness("By correlations", boardbench::Imitate(first));
  boardbench::PrintLikeness("By differences", boardbench::Imitate(second));
  boardbench::PrintTrials(first, second);
  boardbench::PrintReplays(recording);
  return 0;
}
