#include "reports/analysis/compare/guesses.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"

namespace boardbench::compare {
namespace {

// Sound runs of one file stay well within this mean distance: see
// docs/methods/language.md.
constexpr double kFarthestSound = 0.08;

// Tokens with the same bytes are one.
std::map<uint32_t, double> ChancesOf(const v1::Guess& guess) {
  std::map<uint32_t, double> chances;
  for (int i = 0; i < std::min(guess.tokens_size(), guess.probabilities_size());
       ++i) {
    if (guess.probabilities(i) > 0)
      chances[guess.tokens(i)] += std::min(guess.probabilities(i), 1.0F);
  }
  return chances;
}

// What each leaves to the tokens that it does not name counts as one more.
double OverlapOf(const v1::Guess& a, const v1::Guess& b) {
  const std::map<uint32_t, double> theirs = ChancesOf(b);
  double shared = 0;
  double our_rest = 1;
  double their_rest = 1;
  for (const auto& [token, chance] : theirs) their_rest -= chance;
  for (const auto& [token, chance] : ChancesOf(a)) {
    our_rest -= chance;
    if (const auto same = theirs.find(token); same != theirs.end())
      shared += std::min(chance, same->second);
  }
  return std::min(1.0, shared + std::max(0.0, std::min(our_rest, their_rest)));
}

std::optional<model::Agreement> GuessesAgainst(const model::Report& report,
                                               size_t result, size_t other) {
  return AgreementOfGuesses(report.MeasurementAt(result).language->guesses,
                            report.MeasurementAt(other).language->guesses);
}

bool AreNear(const model::Report& report, size_t result, size_t other) {
  const auto agreement = GuessesAgainst(report, result, other);
  return !agreement || 1 - *agreement->overlap <= kFarthestSound;
}

// Results of one file that are near the first of them.
using Camp = std::vector<size_t>;

// A board has one vote however many cases it ran, since they share its copy of
// the file. Only where there is one board does each way of running it have one.
size_t VotesOf(const model::Report& report, const Camp& camp, bool one_board) {
  std::set<std::string> voters;
  for (const size_t result : camp) {
    voters.insert(
        one_board ? absl::StrCat(
                        report.CaseAt(result).backend(), " ",
                        report.MeasurementAt(result).language->share_on_gpu > 0)
                  : report.devices[report.DeviceOf(result)].own_name);
  }
  return voters.size();
}

void MarkDisputed(size_t result, size_t other, bool outvoted,
                  model::Report& report) {
  const model::Agreement agreement =
      GuessesAgainst(report, result, other)
          .value_or(model::Agreement{.overlap = 0});
  model::Measurement& measured = *report.results[result].measurement;
  measured.language->dispute = {other, agreement, outvoted};
  measured.verified = false;
  measured.caveats[DisputeCaveat(outvoted)] = absl::StrFormat(
      "its guesses overlap only %.0f%% with those of %s on %s, for the "
      "same file",
      100 * *agreement.overlap, report.CaseAt(other).backend(),
      report.results[other].device);
}

void FindDisputes(const std::vector<size_t>& of_one_file,
                  model::Report& report) {
  std::vector<Camp> camps;
  for (const size_t result : of_one_file) {
    const auto near = std::ranges::find_if(camps, [&](const Camp& camp) {
      return AreNear(report, result, camp.front());
    });
    (near == camps.end() ? camps.emplace_back() : *near).push_back(result);
  }
  if (camps.size() < 2) return;

  const bool one_board = VotesOf(report, of_one_file, false) == 1;
  const auto votes = [&](const Camp& camp) {
    return VotesOf(report, camp, one_board);
  };
  std::ranges::stable_sort(camps, std::greater<>(), votes);
  for (size_t i = 0; i < camps.size(); ++i) {
    const Camp& rival = camps[i == 0 ? 1 : 0];
    if (votes(camps[i]) > votes(rival)) continue;
    const bool outvoted = votes(camps[i]) < votes(rival);
    for (const size_t result : camps[i])
      MarkDisputed(result, rival.front(), outvoted, report);
  }
}

// So that every export has them. By name, they come last.
void AddMetrics(const model::Agreement& agreement,
                std::vector<model::Metric>& metrics) {
  metrics.push_back({"widest_overlap", *agreement.overlap});
  metrics.push_back(
      {"widest_same_token", static_cast<double>(agreement.same) /
                                static_cast<double>(agreement.inputs)});
}

// The widest file is taken from the same device and back end where it ran
// there, so that the difference is the file's alone.
void HoldAgainstWidest(std::vector<size_t> of_one_model,
                       model::Report& report) {
  std::erase_if(of_one_model, [&](size_t result) {
    return report.MeasurementAt(result).language->dispute.has_value();
  });
  if (of_one_model.empty()) return;
  const auto task = [&](size_t result) -> const v1::Task& {
    return report.CaseAt(result).task();
  };
  const std::string& file =
      task(*std::ranges::max_element(of_one_model, {}, [&](size_t result) {
        return task(result).language().bits_per_weight();
      })).model_sha256();
  std::vector<size_t> widest = of_one_model;
  if (std::erase_if(widest, [&](size_t result) {
        return task(result).model_sha256() != file;
      }) == 0)
    return;

  for (const size_t result : of_one_model) {
    auto& against =
        report.results[result].measurement->language->against_widest;
    if (task(result).model_sha256() == file) {
      against = {result};
      continue;
    }
    const size_t nearest =
        *std::ranges::max_element(widest, {}, [&](size_t other) {
          return std::pair(report.DeviceOf(other) == report.DeviceOf(result),
                           report.CaseAt(other).backend() ==
                               report.CaseAt(result).backend());
        });
    if (auto agreement = GuessesAgainst(report, result, nearest)) {
      agreement->reference_precision = task(nearest).precision();
      AddMetrics(*agreement, report.results[result].measurement->metrics);
      against = {nearest, std::move(agreement)};
    }
  }
}

}  // namespace

std::optional<model::Agreement> AgreementOfGuesses(
    std::span<const v1::Guess> ours, std::span<const v1::Guess> theirs) {
  model::Agreement agreement;
  double overlaps = 0;
  for (size_t i = 0; i < std::min(ours.size(), theirs.size()); ++i) {
    if (ours[i].tokens().empty() || theirs[i].tokens().empty()) continue;
    ++agreement.inputs;
    agreement.same += ours[i].tokens(0) == theirs[i].tokens(0);
    overlaps += OverlapOf(ours[i], theirs[i]);
  }
  if (agreement.inputs == 0) return std::nullopt;
  agreement.overlap = overlaps / static_cast<double>(agreement.inputs);
  return agreement;
}

bool AreOneLanguageModel(const v1::Task& a, const v1::Task& b) {
  return a.name() == b.name() && a.network() == b.network();
}

void CompareGuesses(model::Report& report) {
  using Key = std::tuple<std::string, std::string, std::string>;
  std::map<Key, std::vector<size_t>> by_file;
  std::map<Key, std::vector<size_t>> by_model;
  for (size_t i = 0; i < report.results.size(); ++i) {
    if (report.results[i].status != v1::CASE_OK) continue;
    const auto& language = report.MeasurementAt(i).language;
    if (!language || language->guesses.empty()) continue;
    const v1::Task& task = report.CaseAt(i).task();
    by_file[{task.source_digest(), task.model_sha256(), ""}].push_back(i);
    by_model[{task.source_digest(), task.name(), task.network()}].push_back(i);
  }
  for (const auto& [key, results] : by_file) FindDisputes(results, report);
  for (const auto& [key, results] : by_model)
    HoldAgainstWidest(results, report);
}

}  // namespace boardbench::compare
