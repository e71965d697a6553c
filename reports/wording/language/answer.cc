#include "reports/wording/language/answer.h"

#include <algorithm>
#include <map>
#include <optional>
#include <set>
#include <utility>

#include "absl/strings/str_cat.h"
#include "common/base/text.h"
#include "reports/analysis/compare/comparisons.h"
#include "reports/analysis/compare/fairness.h"
#include "reports/analysis/compare/score.h"
#include "reports/analysis/measure/measurement.h"
#include "reports/analysis/measure/round_keys.h"
#include "reports/wording/fairness_text.h"
#include "reports/wording/fleet_text.h"
#include "reports/wording/language/lineup.h"
#include "reports/wording/variant_text.h"
#include "reports/wording/wording.h"

namespace boardbench::language {
namespace {

using absl::StrCat;

constexpr size_t kMostTold = 3;

std::string ServerText(const model::Report& report, size_t result) {
  return StrCat(
      report.CaseAt(result).backend(), " on ", report.results[result].device,
      report.MeasurementAt(result).language->share_on_gpu > 0 ? "'s GPU" : "");
}

// Tells of one model's fastest result, which must be ranked.
class Teller {
 public:
  Teller(const model::Report& report, const Lineup& lineup)
      : report_(report), lineup_(lineup), best_(lineup.front.front()) {}

  std::string Rate() const {
    const model::LanguageFigures& figures = FiguresOf(best_);
    const std::string& form = FormOf(best_);
    std::string text =
        StrCat(lineup_.name, " generates ",
               wording::ShortNumber(figures.decode_per_s.value),
               " tokens a second on ", report_.results[best_].device,
               form.empty() ? "" : " with ", form);
    const std::optional<size_t> rival = Rival();
    if (const auto& ends = figures.decode_per_s.interval; ends && !rival) {
      absl::StrAppend(&text, " (95% interval ", wording::ShortNumber(ends->low),
                      " – ", wording::ShortNumber(ends->high), ")");
    }
    if (figures.ttft_s)
      absl::StrAppend(&text, ", the first after ", WaitOf(best_));
    if (rival) absl::StrAppend(&text, ": ", Standing(*rival));
    return text + (report_.MeasurementAt(best_).verified
                       ? "."
                       : "; its output was not checked.");
  }

  // Empty unless it is a narrower file.
  std::string Price() const {
    const auto& against = FiguresOf(best_).against_widest;
    if (!against || !against->agreement) return "";
    const std::string& widest = FileOf(against->widest);
    const std::optional<size_t> here = First([&](size_t other) {
      return FileOf(other) == widest && !IsElsewhere(other);
    });
    return StrCat(
        "Against the widest file, ", WidestName(*against),
        here ? StrCat(", which generates ", RateOf(*here), " there") : "",
        ", it has the ", wording::AgreementText(*against->agreement), ".");
  }

  // Empty unless its rival had the same back end in another build.
  std::string OtherBuild() const {
    const std::optional<size_t> rival = Rival();
    if (!rival ||
        report_.CaseAt(*rival).backend() != report_.CaseAt(best_).backend())
      return "";
    const std::string ours = measure::ServerOf(report_.MeasurementAt(best_));
    const std::string theirs = measure::ServerOf(report_.MeasurementAt(*rival));
    if (ours == theirs) return "";
    return StrCat("The builds differ too, ", ours, " against ", theirs,
                  ", so not all of that need be the boards'.");
  }

  // Empty unless another surely starts sooner.
  std::string SoonerStart() const {
    const auto& ours = FiguresOf(best_).ttft_s;
    if (!ours) return "";
    size_t soonest = best_;
    for (const size_t other : lineup_.front) {
      const auto& theirs = FiguresOf(other).ttft_s;
      if (theirs && compare::IsRanked(report_, other) &&
          theirs->value < FiguresOf(soonest).ttft_s->value)
        soonest = other;
    }
    const stats::Estimate ratio =
        stats::EstimateUnpairedRatio(*FiguresOf(soonest).ttft_s, *ours);
    if (soonest == best_ ||
        compare::Judge(best_, ratio).verdict != model::Verdict::kFaster)
      return "";
    return StrCat("The first token comes sooner ", Where(soonest), ": after ",
                  WaitOf(soonest), ".");
  }

 private:
  const model::LanguageFigures& FiguresOf(size_t result) const {
    return *report_.MeasurementAt(result).language;
  }
  const std::string& FormOf(size_t result) const {
    return lineup_.forms.at(report_.results[result].case_index);
  }
  const std::string& FileOf(size_t result) const {
    return report_.CaseAt(result).task().model_sha256();
  }
  std::string RateOf(size_t result) const {
    return wording::ShortNumber(FiguresOf(result).decode_per_s.value);
  }
  std::string WaitOf(size_t result) const {
    return FormatTime(Seconds(FiguresOf(result).ttft_s->value));
  }
  // Two files may have one name, in different folders.
  std::string WidestName(const model::AgreementWithWidest& against) const {
    std::string name = FileNameOf(report_, against.widest);
    if (name != FileNameOf(report_, best_)) return name;
    return report_.CaseAt(against.widest).label();
  }
  bool IsElsewhere(size_t result) const {
    return report_.DeviceOf(result) != report_.DeviceOf(best_);
  }

  // "on nano", "with Q8_0", or both.
  std::string Where(size_t result) const {
    std::string device = "on " + report_.results[result].device;
    if (FormOf(result) == FormOf(best_) || FormOf(result).empty())
      return device;
    return StrCat("with ", FormOf(result),
                  IsElsewhere(result) ? " " + device : "");
  }

  // The fastest of the other ranked results that pass.
  template <typename Test>
  std::optional<size_t> First(const Test& test) const {
    for (const size_t other : lineup_.front) {
      if (other != best_ && compare::IsRanked(report_, other) && test(other))
        return other;
    }
    return std::nullopt;
  }

  // Another board at its best, or else the same file run in another way.
  std::optional<size_t> Rival() const {
    const auto board = First([&](size_t other) { return IsElsewhere(other); });
    return board ? board : First([&](size_t other) {
      return FileOf(other) == FileOf(best_);
    });
  }

  std::string Standing(size_t rival) const {
    const std::string theirs = StrCat("the ", RateOf(rival), " ", Where(rival));
    const auto behind = compare::JudgePair(report_, rival, best_).comparison;
    if (!behind) return "other work than " + theirs;
    if (behind->verdict == model::Verdict::kInconclusive)
      return "there are too few rounds to tell that rate from " + theirs;
    if (behind->verdict == model::Verdict::kTie)
      return "the run cannot tell that rate from " + theirs;
    return wording::MarginText(compare::Reciprocal(behind->ratio), theirs);
  }

  const model::Report& report_;
  const Lineup& lineup_;
  const size_t best_;
};

}  // namespace

std::vector<std::string> DisputeSentences(const model::Report& report) {
  struct Quarrel {
    size_t first = 0;
    std::vector<std::string> servers;
  };
  // By file, and whether a majority tells.
  std::map<std::pair<std::string, bool>, Quarrel> quarrels;
  for (size_t i = 0; i < report.results.size(); ++i) {
    if (!compare::IsDisputed(report.results[i])) continue;
    std::vector<std::string>& servers =
        quarrels
            .try_emplace({report.CaseAt(i).task().model_sha256(),
                          report.MeasurementAt(i).language->dispute->outvoted},
                         Quarrel{i})
            .first->second.servers;
    if (std::ranges::count(servers, ServerText(report, i)) == 0)
      servers.push_back(ServerText(report, i));
  }
  std::vector<std::string> sentences;
  for (const auto& [key, quarrel] : quarrels) {
    const v1::Task& task = report.CaseAt(quarrel.first).task();
    const model::Dispute& dispute =
        *report.MeasurementAt(quarrel.first).language->dispute;
    const bool one = quarrel.servers.size() == 1;
    const std::string who = wording::ListText(quarrel.servers, kMostTold);
    const std::string file =
        StrCat(task.name(), " ", FileNameOf(report, quarrel.first));
    const std::string evidence =
        StrCat("the ", wording::AgreementText(dispute.agreement));
    sentences.push_back(
        dispute.outvoted
            ? StrCat(who, one ? " computes " : " compute ", file,
                     " wrongly, and ", one ? "is" : "are",
                     " not ranked: against the others, which agree, ",
                     one ? "it" : "the first", " has ", evidence, ".")
            : StrCat("One file of ", file, " gives different answers with ",
                     who, ": ", evidence,
                     ". One computes wrongly, and no majority tells which, so "
                     "none is ranked."));
  }
  sentences.resize(std::min(sentences.size(), kMostTold));
  return sentences;
}

std::string HeldBackSentence(const model::Report& report) {
  std::set<std::string> devices;
  for (const model::Result& result : report.results) {
    if (!result.measurement || !result.measurement->language) continue;
    const model::KnownCaveats& caveats = result.measurement->known_caveats;
    if (caveats.vector_instructions || caveats.gpu_unused)
      devices.insert(result.device);
  }
  if (devices.empty()) return "";
  return StrCat(wording::ListText({devices.begin(), devices.end()}, kMostTold),
                " may do better: a server there left vector instructions or "
                "the GPU unused.");
}

std::vector<std::string> RateSentences(const model::Report& report) {
  std::vector<std::string> sentences = DisputeSentences(report);
  size_t models = 0;
  for (const Lineup& lineup : LineupsOf(report)) {
    if (lineup.front.empty() || !compare::IsRanked(report, lineup.front[0]) ||
        ++models > kMostTold)
      continue;
    const Teller teller(report, lineup);
    sentences.insert(sentences.end(), {teller.Rate(), teller.OtherBuild(),
                                       teller.Price(), teller.SoonerStart()});
  }
  std::erase(sentences, "");
  return sentences;
}

std::vector<std::string> WholeAnswer(const model::Report& report) {
  std::vector<std::string> sentences = RateSentences(report);
  if (!measure::IsAboutLanguage(report)) {
    std::ranges::move(report.devices.size() > 1 && report.any_ok()
                          ? wording::AnswerSentences(report)
                          : wording::LoneAnswer(report),
                      std::back_inserter(sentences));
  } else if (sentences.empty()) {
    sentences.emplace_back(report.runs.front().finished_unix_s
                               ? "No language model has a result."
                               : "No language model has a result yet.");
  }
  return sentences;
}

}  // namespace boardbench::language
