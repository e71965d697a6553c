#include "tests/reports/gate/recording.h"

#include <fstream>

#include "absl/strings/str_split.h"

namespace boardbench {

Recording ReadRecording(const os::Path& path) {
  Recording recording;
  std::ifstream file(path);
  std::string line;
  std::getline(file, line);
  for (std::string run_id; std::getline(file, line);) {
    const std::vector<std::string> cells = absl::StrSplit(line, ',');
    if (run_id != cells.at(0))
      recording.push_back({cells.at(1), cells.at(2) == "1"});
    run_id = cells[0];
    v1::Round& round = recording.back().rounds.emplace_back();
    round.add_samples_s(std::stod(cells.at(3)) / 1e6);
    round.set_cpu_s(std::stod(cells.at(4)) / 1e6);
    round.set_preemptions(std::stod(cells.at(5)));
    round.set_reference_kernel_s(std::stod(cells.at(6)) / 1e6);
    round.set_charged_s(std::stod(cells.at(7)) / 1e3);
    round.set_verified(true);
  }
  return recording;
}

v1::Round Playback::Next(double work) {
  const RecordedRun& last = recording_[run_];
  if (round_ == last.rounds.size()) {
    do {
      run_ = random_() % recording_.size();
    } while (recording_[run_].kind != last.kind ||
             recording_[run_].beside_neighbour != last.beside_neighbour);
    round_ = 0;
  }
  v1::Round round = recording_[run_].rounds[round_++];
  // The other kinds sample for a fixed time.
  if (last.kind == "script") round.set_charged_s(work * round.charged_s());
  round.set_samples_s(0, work * round.samples_s(0));
  round.set_cpu_s(work * round.cpu_s());
  round.set_preemptions(work * round.preemptions());
  return round;
}

}  // namespace boardbench
