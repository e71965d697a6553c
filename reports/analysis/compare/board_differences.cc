#include "reports/analysis/compare/board_differences.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <utility>

#include "absl/strings/str_format.h"
#include "common/base/text.h"
#include "reports/analysis/measure/facts.h"
#include "reports/analysis/measure/measurement.h"

namespace boardbench::compare {
namespace {

using Facts = std::map<std::string, std::string>;

// How a board is set up. What names it, such as its host name, is left out.
Facts SetUpOf(const model::ReportedDevice& device) {
  Facts own = {{"agent", device.agent_version}};
  for (measure::Fact& fact : measure::FactsOf(*device.facts)) {
    if (!fact.among_boards.empty())
      own.emplace(fact.among_boards, std::move(fact.value));
  }
  return own;
}

// What its sensors said during the run.
struct Seen {
  std::vector<double> cpu_mhz;
  std::vector<double> gpu_mhz;
  std::vector<double> temp_c;
  std::set<v1::Mark::Kind> marks;
};

Seen SeenOn(const model::Report& report, size_t device) {
  Seen seen;
  for (size_t i = 0; i < report.cases.size(); ++i) {
    const auto& measured =
        report.results[report.IndexOf(device, i)].measurement;
    if (!measured) continue;
    const model::BoardState& board = measured->board;
    if (board.cpu_mhz) seen.cpu_mhz.push_back(*board.cpu_mhz);
    if (board.gpu_mhz) seen.gpu_mhz.push_back(*board.gpu_mhz);
    if (board.max_temp_c) seen.temp_c.push_back(*board.max_temp_c);
    for (const auto& [kind, rounds] : board.marks) seen.marks.insert(kind);
  }
  return seen;
}

void CompareWords(std::vector<Facts> boards, bool of_set_up,
                  std::vector<BoardDifferences>& found) {
  std::set<std::string> names;
  for (const Facts& facts : boards) {
    for (const auto& [name, value] : facts) names.insert(name);
  }
  const auto shown = [](const std::string& value) {
    return value.empty() ? "none" : value;
  };
  for (const std::string& name : names) {
    std::map<std::string, size_t> counts;
    for (Facts& facts : boards) ++counts[facts[name]];
    const auto usual = std::find_if(
        counts.begin(), counts.end(),
        [&](const auto& count) { return 2 * count.second > boards.size(); });
    if (usual == counts.end()) continue;
    for (size_t i = 0; i < boards.size(); ++i) {
      const std::string& own = boards[i][name];
      if (own == usual->first) continue;
      found[i].facts.push_back({name, shown(own), shown(usual->first)});
      found[i].rare |=
          of_set_up && counts[own] <= std::max<size_t>(1, boards.size() / 10);
    }
  }
}

// A number in which boards of one model are never exactly equal.
struct Figure {
  const char* name;
  std::string (*text)(double);
  // A difference counts beyond this share of the usual value, plus this much.
  double share = 0;
  double amount = 0;
  bool of_set_up = false;
};

void CompareFigures(const Figure& figure,
                    const std::vector<std::optional<double>>& values,
                    std::vector<BoardDifferences>& found) {
  std::vector<double> known;
  for (const auto& value : values) {
    if (value) known.push_back(*value);
  }
  if (known.size() < 3) return;
  const double usual = stats::Median(known);
  const auto differs = [&](double value) {
    return std::abs(value - usual) > figure.share * usual + figure.amount;
  };
  const size_t count = std::count_if(known.begin(), known.end(), differs);
  if (2 * count >= known.size()) return;
  for (size_t i = 0; i < values.size(); ++i) {
    if (!values[i] || !differs(*values[i])) continue;
    found[i].facts.push_back(
        {figure.name, figure.text(*values[i]), figure.text(usual)});
    found[i].rare |=
        figure.of_set_up && count <= std::max<size_t>(1, known.size() / 10);
  }
}

std::string Megahertz(double mhz) { return absl::StrFormat("%.0f MHz", mhz); }
std::string Celsius(double c) { return absl::StrFormat("%.0f °C", c); }

}  // namespace

std::vector<BoardDifferences> CompareBoards(const model::Report& report,
                                            std::span<const size_t> devices) {
  std::vector<Facts> set_ups;
  std::vector<Facts> marks;
  std::vector<std::optional<double>> memory;
  std::vector<std::optional<double>> cpu_mhz;
  std::vector<std::optional<double>> gpu_mhz;
  std::vector<std::optional<double>> temp_c;
  for (const size_t device : devices) {
    set_ups.push_back(SetUpOf(report.devices[device]));
    const v1::DeviceFacts& facts = *report.devices[device].facts;
    memory.push_back(facts.has_memory_bytes()
                         ? std::optional<double>(facts.memory_bytes())
                         : std::nullopt);
    const Seen seen = SeenOn(report, device);
    const auto word = [&](v1::Mark::Kind kind) {
      return seen.marks.contains(kind) ? "seen" : "";
    };
    marks.push_back({{"throttling", word(v1::Mark::THROTTLED)},
                     {"swapping", word(v1::Mark::SWAPPING)},
                     {"other work on the board", word(v1::Mark::DISTURBED)}});
    cpu_mhz.push_back(measure::MedianIfAny(seen.cpu_mhz));
    gpu_mhz.push_back(measure::MedianIfAny(seen.gpu_mhz));
    temp_c.push_back(measure::MedianIfAny(seen.temp_c));
  }
  std::vector<BoardDifferences> found(devices.size());
  CompareWords(std::move(set_ups), /*of_set_up=*/true, found);
  CompareFigures(
      {.name = "memory", .text = FormatBytes, .share = 0.1, .of_set_up = true},
      memory, found);
  CompareFigures({.name = "CPU clock", .text = Megahertz, .share = 0.05},
                 cpu_mhz, found);
  CompareFigures({.name = "GPU clock", .text = Megahertz, .share = 0.05},
                 gpu_mhz, found);
  CompareFigures({.name = "temperature", .text = Celsius, .amount = 10}, temp_c,
                 found);
  CompareWords(std::move(marks), /*of_set_up=*/false, found);
  return found;
}

}  // namespace boardbench::compare
