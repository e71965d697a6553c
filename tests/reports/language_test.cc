// Language models: their figures, their agreement, and what limits them.
#include <gmock/gmock.h>

#include <cmath>
#include <nlohmann/json.hpp>

#include "absl/strings/str_split.h"
#include "reports/analysis/compare/comparisons.h"
#include "reports/analysis/compare/fairness.h"
#include "reports/analysis/compare/guesses.h"
#include "reports/analysis/explain/explain.h"
#include "reports/analysis/measure/measurement.h"
#include "reports/render/charts/charts.h"
#include "reports/render/text/terminal.h"
#include "reports/render/text/text_table.h"
#include "reports/wording/advice/opening.h"
#include "reports/wording/fairness_text.h"
#include "reports/wording/language/lineup.h"
#include "reports/wording/sentences.h"
#include "tests/reports/cameras.h"
#include "tests/reports/made_up/made_up_language.h"
#include "tests/reports/made_up/made_up_run.h"

namespace boardbench {
namespace {

using ::testing::AllOf;
using ::testing::ContainsRegex;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;
using ::testing::StartsWith;

class LanguageTest : public CamerasTest {
 protected:
  // A token of the default file reads 1.016 GB.
  v1::Case& Case(const MadeUpFile& file = {}, int depth = 0,
                 const std::string& backend = "llamacpp") {
    return *run_.mutable_plan()->mutable_job()->add_cases() =
               MakeUpLanguageCase(file, depth, backend);
  }

  static Rounds Answer(v1::DeviceRecord& board, const v1::Case& spec,
                       double token_s, int swapped = 0, int foreign = 0) {
    Rounds rounds = AddOk(board, spec.id(), Around(token_s));
    for (v1::Round* round : rounds) MakeUpAnswer(*round);
    MakeUpGuesses(swapped, foreign, *rounds.front());
    return rounds;
  }

  // It moves 192 MB.
  v1::Case& Probe(const std::string& backend = "cpu") {
    v1::Case& spec = AddCase(run_, "bandwidth " + backend);
    spec.set_backend(backend);
    spec.set_implied(true);
    spec.mutable_work()->set_bytes(192e6);
    if (backend == "cpu") Set(spec, "threads", catalog::TextValue("all"));
    return spec;
  }

  static void Move(v1::DeviceRecord& board, const v1::Case& probe,
                   double gb_per_s) {
    for (v1::Round* round :
         AddOk(board, probe.id(), Around(0.192 / gb_per_s))) {
      if (probe.backend() == "cuda")
        (*round->mutable_counters())["launches"] = 1;
    }
  }

  static void Offload(const Rounds& rounds, int layers_of_20) {
    for (v1::Round* round : rounds)
      (*round->mutable_counters())["layers_on_gpu"] = layers_of_20;
  }

  // The last third of each answer takes this many times as long.
  static void SlowDown(const Rounds& rounds, float factor) {
    for (v1::Round* round : rounds) {
      for (int i = 42; i < 63; ++i)
        (*round->mutable_token_gaps_s())[i] *= factor;
    }
  }

  // The sentences of one kind's findings, but for those that repeat another.
  template <typename Figures>
  std::vector<std::string> Told() {
    std::vector<std::string> told;
    for (const model::Finding& finding : Summarize().findings) {
      if (std::holds_alternative<Figures>(finding.figures) && !finding.repeats)
        told.push_back(wording::TextOf(report_, finding).body);
    }
    return told;
  }

  std::string Ceiling() { return Told<model::TokenCeiling>().at(0); }

  const model::LanguageFigures& FiguresAt(size_t result) const {
    return *report_.MeasurementAt(result).language;
  }

  const MadeUpFile narrow_{.precision = "Q4_0", .bits_per_weight = 4};
};

TEST_F(LanguageTest, FiguresHaveIntervalsOverRounds) {
  for (v1::Round* round : Answer(Board("pi"), Case(), 0.1)) {
    (*round->mutable_phases_s())["setup"] = 3;
    round->set_peak_memory_bytes(1 << 30);
  }
  Summarize();
  const model::LanguageFigures& figures = FiguresAt(0);
  const stats::Interval time = *report_.MeasurementAt(0).time.interval;
  EXPECT_DOUBLE_EQ(figures.decode_per_s.value, 10);
  EXPECT_DOUBLE_EQ(figures.decode_per_s.interval->low, 1 / time.high);
  EXPECT_DOUBLE_EQ(figures.ttft_s->value, 1.6);
  EXPECT_NEAR(figures.ttft_s->interval->high, 16 * time.high, 1e-9);
  EXPECT_DOUBLE_EQ(figures.prefill_per_s->value, 80);
  EXPECT_THAT(
      Rendered("text"),
      ContainsRegex("pi +10.0 -[0-9]+/.[0-9]+% +1.60 s -[0-9]+/.[0-9]+% +80.0 "
                    "+1.00 GiB +100 ms +3.00 s\n"));
}

TEST_F(LanguageTest, AnUnfinishedResultShowsItsFiguresSoFar) {
  Answer(Board("pi"), Case(), 0.1);
  Finish(*run_.mutable_devices(0), "Tiny-1B Q8_0", v1::CASE_CANCELLED, "stop");
  Summarize();
  EXPECT_THAT(Rendered("text"),
              AllOf(ContainsRegex("pi +10.0 -[^\n]* cancelled "),
                    Not(HasSubstr("generates"))));
}

TEST_F(LanguageTest, PercentilesAreOfGapsAndP99NeedsAThousand) {
  const Rounds rounds = Answer(Board("pi"), Case(), 0.1);
  EXPECT_FALSE(measure::PercentileOf(Summarize().MeasurementAt(0), 99));
  for (v1::Round* round : rounds) {
    round->mutable_token_gaps_s()->Clear();
    round->mutable_token_gaps_s()->Resize(196, 0.0625F);
    round->mutable_token_gaps_s()->Resize(200, 2);
  }
  const model::Measurement& measured = Summarize().MeasurementAt(0);
  EXPECT_EQ(measure::PercentileOf(measured, 50), Seconds(0.0625));
  EXPECT_EQ(measure::PercentileOf(measured, 99), Seconds(2));
}

TEST_F(LanguageTest, JoulesAreATokens) {
  for (v1::Round* round : Answer(Board("pi"), Case(), 0.05)) {
    Draw({round}, 8, "module");
    round->mutable_samples_s()->Truncate(1);
  }
  EXPECT_NEAR(Summarize().MeasurementAt(0).board.energy->joules.value, 0.4,
              1e-9);
  EXPECT_THAT(Rendered("md"), HasSubstr("| 400 mJ |"));
}

TEST(GuessesTest, OverlapCountsWhatIsNotNamedAsOneToken) {
  std::vector<v1::Guess> ours(3);
  std::vector<v1::Guess> theirs(2);
  for (const auto& [token, chance] : {std::pair(1, 0.5F), {2, 0.25F}}) {
    ours[0].add_tokens(token);
    ours[0].add_probabilities(chance);
  }
  for (const auto& [token, chance] : {std::pair(2, 0.75F), {3, 0.125F}}) {
    theirs[0].add_tokens(token);
    theirs[0].add_probabilities(chance);
  }
  const auto agreement = compare::AgreementOfGuesses(ours, theirs);
  EXPECT_EQ(agreement->inputs, 1);
  EXPECT_EQ(agreement->same, 0);
  EXPECT_EQ(agreement->overlap, 0.25 + 0.125);
  EXPECT_FALSE(compare::AgreementOfGuesses(ours, {}));
}

TEST_F(LanguageTest, AQuantisationShowsWhatItPaidAgainstTheWidest) {
  v1::DeviceRecord& pi = Board("pi");
  Answer(pi, Case(narrow_), 0.05, /*swapped=*/16);
  Answer(pi, Case({.precision = "F16", .bits_per_weight = 16}), 0.2);
  Answer(pi, Case(), 0.1, /*swapped=*/4);
  Summarize();
  EXPECT_EQ(wording::WidestAgreementText(FiguresAt(0)), "48/64, 95.0%");
  EXPECT_EQ(wording::WidestAgreementText(FiguresAt(1)), "widest");
  EXPECT_EQ(wording::WidestAgreementText(FiguresAt(2)), "60/64, 98.7%");
  const model::Fairness fairness = compare::JudgeFairness(report_, 0, 1);
  EXPECT_EQ(fairness.kind, model::FairnessKind::kSameTask);
  EXPECT_THAT(wording::DifferencesText(fairness),
              HasSubstr("same likeliest token at 48 of 64 places, and "
                        "probabilities that overlap 95.0%"));
  const advice::Opening opening = advice::OpeningOf(report_);
  EXPECT_THAT(
      opening.answer,
      StartsWith("Tiny-1B generates 20.0 tokens a second on pi with Q4_0"));
  EXPECT_THAT(opening.grounds.at(0),
              StartsWith("Against the widest file, F16, which generates 5.00 "
                         "there, it has the same likeliest token at 48 of 64"));
  EXPECT_EQ(charts::QualityCharts(report_).size(), 1);
  EXPECT_THAT(Rendered("csv"), HasSubstr("metric_widest_same_token"));
}

TEST_F(LanguageTest, FilesUnderOneLabelAreToldApartByDigest) {
  v1::DeviceRecord& pi = Board("pi");
  Answer(pi, Case(), 0.1);
  v1::Case& other = Case();
  other.set_id("other");
  other.mutable_task()->set_model_sha256("another file");
  Answer(pi, other, 0.1, 0, /*foreign=*/32);
  EXPECT_EQ(compare::JudgeFairness(Summarize(), 0, 1).kind,
            model::FairnessKind::kSameTask);
  EXPECT_FALSE(FiguresAt(1).dispute);
  EXPECT_EQ(wording::WidestAgreementText(FiguresAt(1)), "32/64, 55.0%");
}

TEST_F(LanguageTest, AFileIsNamedByItsOwnWordsAndItsTensors) {
  v1::DeviceRecord& pi = Board("pi");
  Answer(pi, Case(), 0.1);
  v1::Case& mixed = Case({.precision = "Q5_0", .bits_per_weight = 5});
  Set(mixed, "model", catalog::TextValue("models/Tiny-1B-Q4_K_M.gguf"));
  Answer(pi, mixed, 0.1);
  EXPECT_THAT(
      language::LineupsOf(Summarize()).at(0).forms,
      ElementsAre(std::pair(0, "Q8_0"), std::pair(1, "Q4_K_M (mostly Q5_0)")));
}

TEST_F(LanguageTest, OtherDepthsAndOtherModelsAreOtherWork) {
  v1::DeviceRecord& pi = Board("pi");
  Answer(pi, Case(), 0.1);
  Answer(pi, Case({}, 512), 0.101);
  Answer(pi, Case({.model = "Big-3B", .weights = 3e9}), 0.3, 0, 64);
  Summarize();
  for (const size_t other : {1, 2}) {
    EXPECT_EQ(compare::JudgeFairness(report_, 0, other).kind,
              model::FairnessKind::kNotComparable);
    EXPECT_FALSE(FiguresAt(other).against_widest);
    EXPECT_FALSE(FiguresAt(other).dispute);
  }
  EXPECT_THAT(Rendered("text"),
              AllOf(HasSubstr("Big-3B Q8_0 generates 3.33 tokens a second"),
                    HasSubstr("\nBig-3B Q8_0 (128 tokens in, 64 out)\n"),
                    ContainsRegex("\n128\\+64 at 512 +9.90 ")));
}

TEST_F(LanguageTest, TheBoardThatAMajorityOutvotesIsNamedAndNeverRanked) {
  const v1::Case& spec = Case();
  // It comes first, and is the fastest and the cheapest.
  Answer(Board("bad", 10), spec, 0.05, 0, /*foreign=*/32);
  Answer(Board("a", 20), spec, 0.1);
  Answer(Board("b", 30), spec, 0.2, /*swapped=*/8);
  Summarize();
  EXPECT_THAT(report_.cases[0].ranking, ElementsAre(1, 2));
  EXPECT_EQ(report_.tasks.at(0).rankings.at(0).fastest, 1);
  EXPECT_FALSE(report_.MeasurementAt(0).verified);
  EXPECT_TRUE(report_.MeasurementAt(1).verified);
  ASSERT_EQ(report_.warnings.size(), 1);
  EXPECT_EQ(report_.warnings[0].kind, model::WarningKind::kComputesWrongly);
  EXPECT_EQ(advice::OpeningOf(report_).answer,
            "llamacpp on bad computes Tiny-1B Q8_0 wrongly, and is not ranked: "
            "against the others, which agree, it has the same likeliest token "
            "at 32 of 64 places, and probabilities that overlap 55.0%.");
  EXPECT_THAT(Rendered("junit"), AllOf(HasSubstr(R"(tests="3" failures="1")"),
                                       HasSubstr(R"(<failure type="wrong")")));

  v1::Need need;
  need.set_tokens_per_s(4);
  Summarize({.need = need});
  EXPECT_EQ(report_.decision->recommended()->result, 1);
  EXPECT_THAT(text::RenderSummary(report_, false),
              HasSubstr("llamacpp on bad computes Tiny-1B Q8_0 wrongly"));
  EXPECT_THAT(Rendered("md"), Not(HasSubstr("other inputs")));
}

TEST_F(LanguageTest, ABoardHasOneVoteHoweverManyCasesItRan) {
  const v1::Case& first = Case();
  const v1::Case& second = Case({}, 0, "ollama");
  v1::DeviceRecord& a = Board("a");
  Answer(a, first, 0.1, 0, 32);
  Answer(a, second, 0.1, 0, 32);
  v1::DeviceRecord& b = Board("b");
  Answer(b, first, 0.1);
  Finish(b, second.id(), v1::CASE_UNSUPPORTED, "no ollama");
  Summarize();
  for (const size_t result : {0, 1, 2}) {
    EXPECT_FALSE(FiguresAt(result).dispute.value().outvoted);
    EXPECT_FALSE(compare::IsRanked(report_, result));
  }
  EXPECT_THAT(advice::OpeningOf(report_).answer,
              HasSubstr("no majority tells which, so none is ranked"));
}

TEST_F(LanguageTest, ALopsidedIntervalShowsBothItsEnds) {
  const Rounds rounds = Answer(Board("pi"), Case(), 0.1);
  for (v1::Round* round : rounds) (*round->mutable_metrics())["ttft_s"] = 1;
  (*rounds[0]->mutable_metrics())["ttft_s"] = 3;
  (*rounds[3]->mutable_metrics())["ttft_s"] = 2;
  Summarize();
  const stats::Interval ends = *FiguresAt(0).ttft_s->interval;
  ASSERT_GT(ends.high - 1, 1.2 * (1 - ends.low));
  EXPECT_THAT(
      Rendered("text"),
      HasSubstr(absl::StrCat("1.00 s -", std::ceil(100 * (1 - ends.low)), "/+",
                             std::ceil(100 * (ends.high - 1)), "%")));
}

TEST_F(LanguageTest, ALoneFileKeepsItsOwnNameAndOtherBuildsAreTold) {
  v1::Case& mixed = Case({.precision = "Q5_0", .bits_per_weight = 5});
  Set(mixed, "model", catalog::TextValue("Tiny-1B-Q4_K_M.gguf"));
  for (const auto& [board, token_s, build] :
       {std::tuple("orin", 0.05, "llama.cpp b9"),
        {"pi", 0.2, "llama.cpp b5"}}) {
    for (v1::Round* round : Answer(Board(board), mixed, token_s)) {
      (*round->mutable_details())["runtime"] = build;
      (*round->mutable_details())["threads"] = "4";
    }
  }
  const advice::Opening opening = advice::OpeningOf(Summarize());
  EXPECT_THAT(opening.answer,
              StartsWith("Tiny-1B Q4_K_M (mostly Q5_0) generates 20.0"));
  EXPECT_THAT(opening.grounds,
              ElementsAre(HasSubstr("llama.cpp b9 against llama.cpp b5")));
  EXPECT_THAT(Rendered("text"),
              HasSubstr("llama.cpp b5 (threads 4, no GPU) on pi"));
  EXPECT_THAT(Rendered("csv"),
              AllOf(HasSubstr(",server\n"), HasSubstr(",llama.cpp b9\n"),
                    HasSubstr(",llama.cpp b5\n")));
}

TEST_F(LanguageTest, ARateNearTheMemorysLimitNeedsNoMoreCores) {
  v1::DeviceRecord& pi = Board("pi");
  Answer(pi, Case(), 0.125);
  Move(pi, Probe(), 10);
  EXPECT_EQ(Ceiling(),
            "8.00 tokens a second, which is 81% of what this board's memory "
            "allows; more cores will not help, but a smaller file will. Each "
            "token reads 969 MiB, and the bandwidth probe moved 10.0 GB/s, "
            "which would make 9.84.");
  EXPECT_EQ(report_.findings.size(), 1);
}

TEST_F(LanguageTest, MoreCoresAreRuledOutOnlyWhereThatIsEarned) {
  const auto ceiling = [&](double weights, double token_s, double threads) {
    run_ = EmptyRun();
    v1::DeviceRecord& pi = Board("pi");
    pi.add_events()->mutable_job_started()->mutable_facts()->set_cpus_usable(4);
    Answer(pi, Case({.weights = weights}), token_s);
    v1::Case& probe = Probe();
    Set(probe, "threads", catalog::NumberValue(threads));
    Move(pi, probe, 10);
    return Ceiling();
  };
  EXPECT_THAT(
      ceiling(1e9, 0.5, 4),
      HasSubstr(
          "20% of what this board's memory allows; the memory's speed is not"));
  EXPECT_THAT(ceiling(1e9, 0.16, 4),
              HasSubstr("cannot tell whether more cores"));
  EXPECT_THAT(ceiling(1e9, 0.09, 4),
              AllOf(HasSubstr("113%"), HasSubstr("reading alone can beat it")));
  EXPECT_THAT(ceiling(1e9, 0.05, 4), HasSubstr("the probe fell short"));
  EXPECT_THAT(ceiling(2.4e7, 0.005, 4), HasSubstr("may sit in a cache"));
  EXPECT_THAT(ceiling(1e9, 0.125, 1), HasSubstr("the probe left cores idle"));
}

TEST_F(LanguageTest, ANoisyProbeEarnsNoVerdict) {
  v1::DeviceRecord& pi = Board("pi");
  Answer(pi, Case(), 0.125);
  AddOk(pi, Probe().id(), {0.0192, 0.008, 0.04, 0.01, 0.03, 0.018, 0.021});
  EXPECT_THAT(
      Ceiling(),
      HasSubstr("81% of what this board's memory allows; the run cannot tell"));
}

TEST_F(LanguageTest, ThreadsThatDidHelpOutweighTheProbe) {
  v1::DeviceRecord& pi = Board("pi");
  for (const auto& [threads, token_s] : {std::pair(2, 0.125), {4, 0.1}}) {
    v1::Case& spec = Case();
    spec.set_id(std::to_string(threads));
    Set(spec, "threads", catalog::NumberValue(threads));
    Answer(pi, spec, token_s);
  }
  Move(pi, Probe(), 10);
  EXPECT_THAT(Told<model::TokenCeiling>().at(1),
              AllOf(HasSubstr("With 4 threads it reaches 10.0."),
                    Not(HasSubstr("will not help"))));
}

TEST_F(LanguageTest, EachLayerIsHeldAgainstItsOwnProcessorsProbe) {
  v1::DeviceRecord& orin = Board("orin");
  const Rounds rounds = Answer(orin, Case(), 0.1);
  EXPECT_THAT(Ceiling(),
              HasSubstr("A `bandwidth` case with threads = \"all\""));
  Move(orin, Probe(), 10);
  Offload(rounds, 20);
  EXPECT_THAT(Ceiling(), HasSubstr("with backend = \"cuda\""));
  Move(orin, Probe("cuda"), 40);
  EXPECT_THAT(Ceiling(), HasSubstr("25% of what the GPU's memory allows"));
  // Half at 10 GB/s and half at 40 make 16.
  Offload(rounds, 10);
  EXPECT_THAT(Ceiling(), HasSubstr("moved 16.0 GB/s"));
}

TEST_F(LanguageTest, ATrapThatRepeatsAcrossDevicesIsSaidOnce) {
  const v1::Case& spec = Case();
  for (const char* name : {"a", "b"}) {
    for (v1::Round* round : Answer(Board(name), spec, 0.1)) {
      auto& caveats = *round->mutable_caveats();
      caveats["vector_instructions"] = "the build ignores AVX2";
      if (*name == 'a') continue;
      caveats["gpu_unused"] = "8 of 20 layers are on the CPU";
      caveats["swapping"] = "it swaps";
      (*round->mutable_counters())["major_faults"] = 1200;
      Offload({round}, 12);
    }
  }
  EXPECT_THAT(
      Told<model::TokenTrap>(),
      ElementsAre("It swaps. A token waited for storage 1,200 times.",
                  StartsWith("8 of 20 layers are on the CPU. Every token"),
                  AllOf(StartsWith("The build ignores AVX2."),
                        HasSubstr("for 1 other device"))));
  ASSERT_EQ(report_.warnings.size(), 1);
  EXPECT_EQ(report_.warnings[0].kind, model::WarningKind::kSwapping);
}

TEST_F(LanguageTest, AnAnswerThatSlowsIsThrottlingOnlyIfTheBoardSaysSo) {
  const Rounds rounds = Answer(Board("pi"), Case(), 0.1);
  EXPECT_THAT(Told<model::TokenTrap>(), IsEmpty());
  SlowDown(rounds, 1.25F);
  EXPECT_THAT(Told<model::TokenTrap>(),
              ElementsAre(StartsWith(
                  "It slows within an answer, from 10.0 tokens a second in the "
                  "first third to 8.00 in the last. A token takes 25% longer, "
                  "where the cache's growth accounts for 0.4%. The board gave "
                  "no sign of throttling")));
  for (v1::Round* round : rounds) {
    round->set_sampling_at_s(100);
    for (const auto& [at_s, mhz] :
         {std::pair(99, 600), {101, 2400}, {105, 1500}, {108, 600}}) {
      v1::Reading& reading = *round->mutable_telemetry()->add_readings();
      reading.set_at_s(at_s);
      reading.set_cpu_mhz(mhz);
    }
  }
  EXPECT_THAT(Told<model::TokenTrap>(),
              ElementsAre(HasSubstr("throttles, from 2400 to 1500 MHz")));
}

TEST_F(LanguageTest, SlowingThatASweepOfDepthExplainsIsNoTrap) {
  v1::DeviceRecord& pi = Board("pi");
  SlowDown(Answer(pi, Case(), 0.1), 1.25F);
  // 0.6 ms for each token of depth, or 26% over two thirds of an answer.
  Answer(pi, Case({}, 1000), 0.7);
  EXPECT_THAT(Told<model::TokenTrap>(), IsEmpty());
}

TEST_F(LanguageTest, ARateThatFallsWithDepthIsHeldAgainstTheCachesBytes) {
  const v1::Case& shallow = Case();
  const v1::Case& deep = Case({}, 5080);
  for (const auto& [name, token_s] :
       {std::pair("bytes", 0.15), {"attention", 0.4}, {"level", 0.102}}) {
    v1::DeviceRecord& board = Board(name);
    Answer(board, shallow, 0.1);
    Answer(board, deep, token_s);
  }
  EXPECT_THAT(
      Told<model::DepthCost>(),
      ElementsAre(HasSubstr("300% longer, and reads only 50% more"),
                  "The rate falls with depth, from 10.0 tokens a second at 0 "
                  "to 6.67 at 5,080. A token takes 50% longer, and reads 50% "
                  "more with the larger cache, which accounts for it."));
  const auto charts = charts::SweepCharts(report_, 10);
  ASSERT_EQ(charts.size(), 1);
  EXPECT_EQ(charts[0].chart.title, "Tiny-1B Q8_0 by depth");
}

TEST_F(LanguageTest, TheProbeThatRidesAlongDecidesNothing) {
  const v1::Case& spec = Case();
  const v1::Case& probe = Probe();
  v1::DeviceRecord& pi = Board("pi");
  Answer(pi, spec, 0.2);
  Move(pi, probe, 100);
  v1::DeviceRecord& orin = Board("orin");
  Answer(orin, spec, 0.05);
  Move(orin, probe, 10);
  const v1::Case& gpu_probe = Probe("cuda");
  for (v1::DeviceRecord* board : {&pi, &orin})
    Finish(*board, gpu_probe.id(), v1::CASE_UNSUPPORTED, "no CUDA driver");
  Summarize();
  EXPECT_THAT(report_.fleet.score->cases, ElementsAre(0));
  const advice::Opening opening = advice::OpeningOf(report_);
  EXPECT_THAT(opening.answer,
              StartsWith("Tiny-1B Q8_0 generates 20.0 tokens a second on orin, "
                         "the first after 800 ms: 4.00× faster than the "
                         "5.00 on pi (95% interval"));
  EXPECT_THAT(opening.grounds, IsEmpty());
  EXPECT_THAT(text::RenderSummary(report_, false),
              AllOf(ContainsRegex("\npi +5.00 -"), Not(HasSubstr("median")),
                    Not(HasSubstr("CUDA")),
                    HasSubstr("1 case on 2 devices\nResults: 2 ok.")));
}

TEST_F(LanguageTest, ExportsHaveTheThreeMetrics) {
  Answer(Board("pi"), Case(), 0.125);
  Summarize();
  const auto result = nlohmann::json::parse(Rendered("json"))["results"][0];
  EXPECT_EQ(result["metrics"], nlohmann::json({{"decode_tokens_per_s", 8},
                                               {"prefill_tokens_per_s", 64},
                                               {"ttft_s", 2}}));
  EXPECT_EQ(result["language"]["ttft_s"]["value"], 2);
  EXPECT_EQ(result["p50_s"], 0.125);
  EXPECT_THAT(Rendered("csv"),
              AllOf(HasSubstr("metric_ttft_s,"), HasSubstr(",8,64,2,")));
  EXPECT_THAT(Rendered("prometheus"),
              ContainsRegex("boardbench_result_ttft_seconds[^\n]* 2\n"));
  EXPECT_THAT(Rendered("junit"),
              HasSubstr("8.00 tokens/s&#10;prefill_tokens_per_s=64 ttft_s=2"));
  EXPECT_THAT(Rendered("gbench"), ContainsRegex("\"ttft_s\": ?2"));
}

TEST_F(LanguageTest, NoFormatSpeaksOfBatchesClassesOrInferences) {
  report_ = MakeUpReport({.language = true, .failures = true});
  for (const char* format : {"text", "md", "html"}) {
    for (const char* word : {"batch", "classes", "nference", "made-up input",
                             "Which layers", "Accuracy", "other inputs"})
      EXPECT_THAT(Rendered(format), Not(HasSubstr(word))) << format;
  }
}

TEST_F(LanguageTest, TheSummaryFitsAScreen) {
  report_ = MakeUpReport({.language = true, .devices = 12});
  const std::vector<std::string> lines =
      absl::StrSplit(text::RenderSummary(report_, false), '\n');
  EXPECT_LE(lines.size(), 23);
  for (const std::string& line : lines)
    EXPECT_LE(text::TextWidth(line), text::kTerminalWidth) << line;
}

}  // namespace
}  // namespace boardbench
