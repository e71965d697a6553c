// A language model's figures: see measurement.h.
#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>
#include <vector>

#include "reports/analysis/measure/measurement.h"
#include "reports/analysis/measure/round_keys.h"
#include "reports/analysis/measure/tail.h"
#include "workloads/catalog/catalog.h"

namespace boardbench::measure {
namespace {

std::optional<stats::Estimate> OverRounds(
    std::span<const v1::Round> rounds,
    std::optional<double> (*figure_of)(const v1::Round&)) {
  std::vector<double> figures;
  for (const v1::Round& round : rounds) {
    const double figure = figure_of(round).value_or(0);
    if (std::isnormal(figure) && figure > 0) figures.push_back(figure);
  }
  if (figures.empty()) return std::nullopt;
  return stats::EstimateMedian(figures);
}

// Two tokens that came in one read are no time apart, and count.
std::vector<double> GapsOf(const v1::Round& round) {
  std::vector<double> gaps(round.token_gaps_s().begin(),
                           round.token_gaps_s().end());
  std::erase_if(gaps,
                [](double gap) { return !std::isfinite(gap) || gap < 0; });
  for (double& gap : gaps) gap = std::max(gap, 1e-9);
  return gaps;
}

// Adds the clocks of the round's first third of decoding, and of its last.
void AddClocks(const v1::Round& round, bool on_gpu, std::vector<double>& early,
               std::vector<double>& late) {
  const double length_s =
      static_cast<double>(round.batch()) *
      std::accumulate(round.samples_s().begin(), round.samples_s().end(), 0.0);
  for (const v1::Reading& reading : round.telemetry().readings()) {
    const double mhz = on_gpu ? reading.gpu_mhz() : reading.cpu_mhz();
    const double thirds =
        3 * (reading.at_s() - round.sampling_at_s()) / length_s;
    if (!std::isnormal(mhz)) continue;
    if (thirds >= 0 && thirds <= 1) early.push_back(mhz);
    if (thirds >= 2 && thirds <= 3) late.push_back(mhz);
  }
}

std::optional<model::AnswerPace> PaceOf(std::span<const v1::Round> rounds,
                                        const TimesByRound& gaps, bool on_gpu) {
  constexpr size_t kFewestGaps = 5;
  std::vector<double> early;
  std::vector<double> late;
  std::vector<double> growths;
  std::vector<double> early_mhz;
  std::vector<double> late_mhz;
  for (size_t i = 0; i < rounds.size(); ++i) {
    const size_t third = gaps[i].size() / rounds[i].samples_s().size() / 3;
    if (third < kFewestGaps) continue;
    early.push_back(stats::Median(std::span(gaps[i]).first(third)));
    late.push_back(stats::Median(std::span(gaps[i]).last(third)));
    growths.push_back(late.back() / early.back());
    AddClocks(rounds[i], on_gpu, early_mhz, late_mhz);
  }
  if (growths.empty()) return std::nullopt;
  model::AnswerPace pace{Seconds(stats::Median(early)),
                         Seconds(stats::Median(late)),
                         stats::EstimateMedian(growths)};
  if (!early_mhz.empty() && !late_mhz.empty()) {
    pace.early_mhz = stats::Median(early_mhz);
    pace.late_mhz = stats::Median(late_mhz);
  }
  return pace;
}

}  // namespace

bool IsAboutLanguage(const model::Report& report) {
  bool any = false;
  for (const model::ReportedCase& reported : report.cases) {
    if (IsLanguageModel(reported.spec)) {
      any = true;
    } else if (!catalog::IsProbe(reported.spec)) {
      return false;
    }
  }
  return any;
}

size_t CountCases(const model::Report& report) {
  return std::ranges::count_if(report.cases, [](const auto& reported) {
    return !reported.spec.implied();
  });
}

void AddLanguage(std::span<const v1::Round> rounds,
                 model::Measurement& measured) {
  model::LanguageFigures& language = measured.language.emplace();
  language.decode_per_s = {1 / measured.time.value};
  if (const auto& ends = measured.time.interval)
    language.decode_per_s.interval = {1 / ends->high, 1 / ends->low};
  language.ttft_s = OverRounds(rounds, TimeToFirstTokenOf);
  language.prefill_per_s = OverRounds(rounds, PrefillRateOf);
  ReadLanguageKeys(measured);

  TimesByRound gaps;
  measured.load.latencies = 0;
  for (const v1::Round& round : rounds) {
    measured.load.latencies += gaps.emplace_back(GapsOf(round)).size();
    if (language.guesses.empty())
      language.guesses.assign(round.guesses().begin(), round.guesses().end());
  }
  measured.percentiles = Percentiles(gaps);
  measured.load.p99 = EstimateP99(gaps);
  language.pace = PaceOf(rounds, gaps, language.share_on_gpu > 0.5);
}

}  // namespace boardbench::measure
