// Prints how often the gate is right, on noise fitted to a recording:
//   gate_rates tests/gate/noise.csv [tests/gate/later_noise.csv]
// A second recording is only replayed.
#include <algorithm>
#include <cmath>
#include <exception>
#include <iostream>
#include <map>
#include <string>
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
                                               {false, 1, 10, 10},
                                               {false, 1, 1, 0, true},
                                               {false, 1, 10, 0, true},
                                               {false, 1, 1, 10, true},
                                               {false, 1, 10, 10, true},
                                               {false, 1.25},
                                               {false, 1.25, 1, 3},
                                               {false, 1.25, 1, 10},
                                               {false, 1.25, 1, 29},
                                               {false, 2},
                                               {false, 2, 1, 10}}) {
    const bool unchanged = trial.work == 1;
    const auto counted = unchanged ? &Tally::false_alarms : &Tally::slower;
    absl::PrintF(
        "| %s%s | %d | %d | %s | %d | %d |\n",
        trial.paired ? "Paired" : "Across runs", trial.blind ? ", blind" : "",
        trial.cases, trial.history,
        unchanged ? "false alarms"
                  : absl::StrFormat("%+.0f%% found", 100 * (trial.work - 1)),
        RunTrials(first, trial).*counted, RunTrials(second, trial).*counted);
  }
}

// The twins' rounds in turn, as one case with twice as many.
void JoinTwins(std::map<std::string, Recorded>& cases) {
  const Recorded& old = cases.at("old");
  const Recorded& twin = cases.at("new");
  for (size_t run = 0; run < old.size(); ++run) {
    std::vector<double>& both = cases["twins joined"].emplace_back();
    for (size_t i = 0; i < old[run].size(); ++i)
      both.insert(both.end(), {old[run][i], twin.at(run).at(i)});
  }
}

void PrintReplays(Recording recording) {
  JoinTwins(recording.rounds);
  JoinTwins(recording.references);
  absl::PrintF(
      "\n| Recorded case | Rounds | In order: false alarms | +25%% found | Any "
      "two: false alarms | +25%% found | +25%% called faster |\n"
      "|---|---|---|---|---|---|---|\n");
  for (const auto& [name, rounds] : recording.rounds) {
    const Recorded& references = recording.references.at(name);
    const size_t steps = rounds.size() - 1;
    const size_t pairs = steps * rounds.size();
    const Tally more_work = ReplayAnyTwo(rounds, references, 1.25);
    absl::PrintF("| %s | %d | %d of %d | %d | %d of %d | %d | %d |\n", name,
                 rounds.front().size(),
                 Replay(rounds, references, 1).false_alarms, steps,
                 Replay(rounds, references, 1.25).slower,
                 ReplayAnyTwo(rounds, references, 1).false_alarms, pairs,
                 more_work.slower, more_work.faster);
  }
}

bool HasTwins(const Recording& recording) {
  return recording.rounds.contains("old") && recording.rounds.contains("new");
}

}  // namespace
}  // namespace boardbench

int main(int argc, char** argv) try {
  std::vector<boardbench::Recording> recordings;
  for (int i = 1; i < argc; ++i)
    recordings.push_back(boardbench::ReadRecording(argv[i]));
  if (recordings.empty() ||
      !std::ranges::all_of(recordings, boardbench::HasTwins)) {
    std::cerr << "give the path of a recording that record_noise.py made\n";
    return 2;
  }
  const boardbench::Recording& recording = recordings.front();
  const auto first = boardbench::FitCorrelations(recording);
  const auto second = boardbench::FitDifferences(recording);
  std::cout
      << "| Typical difference | Between twins | Between rounds | Between "
         "runs |\n|---|---|---|---|\n";
  boardbench::PrintLikeness("Recorded", recording);
  boardbench::PrintLikeness("By correlations", boardbench::Imitate(first));
  boardbench::PrintLikeness("By differences", boardbench::Imitate(second));
  boardbench::PrintTrials(first, second);
  for (const auto& one : recordings) boardbench::PrintReplays(one);
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << "\n";
  return 1;
}
