#include "tests/gate/noise_model.h"

#include <algorithm>
#include <array>
#include <boost/math/distributions/normal.hpp>
#include <cmath>
#include <fstream>
#include <numbers>

#include "absl/strings/str_split.h"
#include "common/stats/interval.h"

namespace boardbench {
namespace {

// What rounds this many blocks apart still share counts as the run's luck,
// which no budget averages out.
constexpr size_t kFar = 5;
constexpr size_t kEnd = 1000;

Recorded Both(const std::map<std::string, Recorded>& cases, const char* first,
              const char* second) {
  Recorded both = cases.at(first);
  both.insert(both.end(), cases.at(second).begin(), cases.at(second).end());
  return both;
}

std::vector<double> Sorted(const Recorded& runs) {
  std::vector<double> all;
  for (const auto& run : runs) all.insert(all.end(), run.begin(), run.end());
  std::ranges::sort(all);
  return all;
}

Recorded NormalScores(Recorded runs, const std::vector<double>& sorted) {
  for (std::vector<double>& run : runs) {
    for (double& value : run) {
      const auto [low, high] =
          std::equal_range(sorted.begin(), sorted.end(), value);
      const double rank = (low - sorted.begin()) + (high - low) / 2.0;
      value = quantile(boost::math::normal(), rank / sorted.size());
    }
  }
  return runs;
}

// Of scores in one run that are `nearest` to `farthest` blocks apart.
double Covariance(const Recorded& a, const Recorded& b, size_t nearest,
                  size_t farthest) {
  double sum = 0;
  size_t count = 0;
  for (size_t run = 0; run < a.size(); ++run) {
    for (size_t i = 0; i < a[run].size(); ++i) {
      for (size_t j = 0; j < b[run].size(); ++j) {
        const size_t lag = std::max(i, j) - std::min(i, j);
        if (lag < nearest || lag > farthest) continue;
        sum += a[run][i] * b[run][j];
        ++count;
      }
    }
  }
  return sum / count;
}

double Root(double variance) { return std::sqrt(std::max(variance, 1e-6)); }

void FillUp(NoiseModel::Shares& shares) {
  shares.own = Root(1 - shares.run * shares.run - shares.state * shares.state -
                    shares.own_run * shares.own_run);
}

}  // namespace

Recording ReadRecording(const os::Path& path) {
  Recording recording;
  std::map<std::string, std::string> current_run;
  std::ifstream file(path);
  std::string line;
  std::getline(file, line);
  double reference = 1;
  while (std::getline(file, line)) {
    const std::vector<std::string> cells = absl::StrSplit(line, ',');
    const std::string& name = cells.at(1);
    if (current_run[name] != cells[0]) {
      current_run[name] = cells[0];
      recording.rounds[name].emplace_back();
      recording.references[name].emplace_back();
    }
    if (!cells.at(3).empty()) reference = std::stod(cells[3]);
    recording.rounds[name].back().push_back(std::stod(cells[2]));
    recording.references[name].back().push_back(reference);
  }
  return recording;
}

NoiseModel FitCorrelations(const Recording& recording) {
  NoiseModel model;
  NoiseModel::Shares& round = model.round;
  NoiseModel::Shares& reference = model.reference;
  const Recorded times = Both(recording.rounds, "old", "new");
  const Recorded kernels = Both(recording.references, "old", "new");
  round.sorted = Sorted(times);
  reference.sorted = Sorted(kernels);
  const Recorded own = NormalScores(times, round.sorted);
  const Recorded twin =
      NormalScores(Both(recording.rounds, "new", "old"), round.sorted);
  const Recorded kernel = NormalScores(kernels, reference.sorted);

  const double lasting = Covariance(own, twin, kFar, kEnd);
  round.run = Root(lasting);
  round.state = Root(Covariance(own, twin, 0, 0) - lasting);
  FillUp(round);
  model.persistence = std::clamp(
      (Covariance(own, twin, 1, 1) - lasting) / (round.state * round.state),
      0.0, 0.99);

  const double shared = Covariance(own, kernel, kFar, kEnd);
  reference.run = std::clamp(shared / round.run, 0.0, 1.0);
  reference.state = std::clamp(
      (Covariance(own, kernel, 0, 0) - shared) / round.state, 0.0, 1.0);
  reference.own_run = Root(Covariance(kernel, kernel, kFar, kEnd) -
                           reference.run * reference.run);
  FillUp(reference);
  return model;
}

NoiseModel FitDifferences(const Recording& recording) {
  constexpr int kPasses = 5;
  constexpr int kHalvings = 7;
  const Likeness wanted = LikenessOf(recording);
  NoiseModel model = FitCorrelations(recording);
  // The round's own share of the variance, how much of the state is new in each
  // block, and the run's share of what is left.
  std::array knobs = {0.5, 0.5, 0.1};
  const auto turn = [&](size_t knob, double value) {
    knobs[knob] = value;
    model.round.run = Root((1 - knobs[0]) * knobs[2]);
    model.round.state = Root((1 - knobs[0]) * (1 - knobs[2]));
    model.persistence = 1 - knobs[1];
    FillUp(model.round);
  };
  // Each knob raises one of these.
  constexpr std::array kRaised = {&Likeness::twins, &Likeness::rounds,
                                  &Likeness::runs};
  for (size_t step = 0; step < kPasses * knobs.size(); ++step) {
    const size_t knob = step % knobs.size();
    turn(knob, 0.5);
    for (int halving = 2; halving <= kHalvings; ++halving) {
      const bool too_calm =
          LikenessOf(Imitate(model)).*kRaised[knob] < wanted.*kRaised[knob];
      turn(knob, knobs[knob] + std::ldexp(too_calm ? 1.0 : -1.0, -halving));
    }
  }
  return model;
}

void NoisyMachine::BeginRun() {
  run_ = Normal();
  own_run_ = Normal();
  state_ = Normal();
}

void NoisyMachine::BeginBlock(int rounds) {
  const double kept = std::pow(model_.persistence, rounds / 2.0);
  state_ = kept * state_ + std::sqrt(1 - kept * kept) * Normal();
}

double NoisyMachine::Draw(const NoiseModel::Shares& shares) {
  const double score = shares.run * run_ + shares.state * state_ +
                       shares.own_run * own_run_ + shares.own * Normal();
  const double place =
      std::erfc(-score / std::numbers::sqrt2) / 2 * (shares.sorted.size() - 1);
  return std::lerp(shares.sorted[static_cast<size_t>(place)],
                   shares.sorted[static_cast<size_t>(std::ceil(place))],
                   place - std::floor(place));
}

Recording Imitate(const NoiseModel& model) {
  constexpr int kRuns = 1000;
  constexpr int kBlocks = 10;
  NoisyMachine machine(model, 1);
  Recording recording;
  for (int run = 0; run < kRuns; ++run) {
    machine.BeginRun();
    std::vector<double>& old = recording.rounds["old"].emplace_back();
    std::vector<double>& twin = recording.rounds["new"].emplace_back();
    for (int block = 0; block < kBlocks; ++block) {
      machine.BeginBlock(2);
      old.push_back(machine.Round());
      twin.push_back(machine.Round());
    }
  }
  return recording;
}

Likeness LikenessOf(const Recording& recording) {
  const Recorded& old = recording.rounds.at("old");
  const Recorded& twin = recording.rounds.at("new");
  const auto size = [](double a, double b) {
    return std::abs(std::log(a / b));
  };
  Likeness sum;
  for (size_t run = 0; run < old.size(); ++run) {
    const std::vector<double>& times = old[run];
    for (size_t i = 0; i < times.size(); ++i) {
      sum.twins += size(times[i], twin[run][i]) / times.size();
      if (i > 0)
        sum.rounds += size(times[i], times[i - 1]) / (times.size() - 1);
    }
    if (run > 0)
      sum.runs += size(stats::Median(times), stats::Median(old[run - 1]));
  }
  return {sum.twins / old.size(), sum.rounds / old.size(),
          sum.runs / (old.size() - 1)};
}

}  // namespace boardbench
