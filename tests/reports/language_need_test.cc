// Language models against a need, at the gate and in history.
#include <gmock/gmock.h>

#include <nlohmann/json.hpp>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "reports/analysis/gate/history.h"
#include "reports/analysis/gate/matching.h"
#include "reports/render/document/gate_json.h"
#include "reports/render/text/terminal.h"
#include "reports/wording/advice/opening.h"
#include "reports/wording/advice/term_text.h"
#include "reports/wording/language/answer.h"
#include "tests/reports/needs.h"

namespace boardbench {
namespace {

using ::testing::AllOf;
using ::testing::Contains;
using ::testing::ContainsRegex;
using ::testing::HasSubstr;
using ::testing::Not;

class LanguageNeedTest : public NeedsTest {
 protected:
  v1::Case& File(const std::string& label,
                 const std::string& precision = "Q8_0", double bits = 8.5) {
    v1::Case& spec = AddCase(run_, label);
    spec.set_workload("llm");
    spec.set_backend("llamacpp");
    v1::Task& task = *spec.mutable_task();
    task.set_name("chat");
    task.set_network("one");
    task.set_batch(1);
    task.set_input_shape("128 tokens in, 64 out");
    task.set_source_digest("passage");
    task.set_precision(precision);
    task.set_model_sha256(std::string(64, precision[1]));
    task.mutable_language()->set_bits_per_weight(bits);
    task.mutable_language()->set_weight_bytes(
        static_cast<uint64_t>(1e8 * bits));
    return spec;
  }

  static Rounds Answer(v1::DeviceRecord& board, const std::string& case_id,
                       double tokens_per_s, double ttft_s,
                       uint64_t bytes = 1e9) {
    Rounds rounds = AddOk(board, case_id, Around(1 / tokens_per_s));
    for (v1::Round* round : rounds) {
      round->set_batch(63);
      round->mutable_token_gaps_s()->Resize(
          63, static_cast<float>(round->samples_s(0)));
      round->set_peak_memory_bytes(bytes);
      (*round->mutable_metrics())["ttft_s"] = Around(ttft_s)[round->block()];
    }
    return rounds;
  }

  // At 64 places, of which so many are not the usual ones.
  static void Guess(const Rounds& rounds, int unusual) {
    for (int place = 0; place < 64; ++place) {
      v1::Guess& guess = *rounds[0]->add_guesses();
      guess.add_tokens(place < unusual ? 100 + place : place);
      guess.add_probabilities(0.9F);
    }
  }

  // A run of its own, on one board.
  gate::ObservedRun Observed(double tokens_per_s, double ttft_s,
                             const std::string& precision = "Q8_0",
                             uint64_t bytes = 1e9) {
    run_ = EmptyRun();
    File("chat", precision);
    Answer(Board("pi"), "chat", tokens_per_s, ttft_s, bytes);
    // Too few rounds to judge, so it would leave a gate undecided.
    AddCase(run_, "bandwidth").set_implied(true);
    AddOk(*run_.mutable_devices(0), "bandwidth", {0.01});
    return Observed();
  }

  gate::ObservedRun Observed() const {
    return gate::ObserveRun(
               {run_,
                [&](size_t i) { return run_.devices(static_cast<int>(i)); }})
        .value();
  }

  static model::Changes Gate(const gate::ObservedRun& old,
                             const gate::ObservedRun& fresh) {
    return gate::CompareRuns(old, fresh,
                             [](const model::SeriesKey&) {
                               return std::vector<model::Observation>();
                             },
                             {.fail_above = 0.1, .memory = true});
  }

  // The first board guesses otherwise at so many places.
  gate::ObservedRun Voted(int boards, int unusual) {
    run_ = EmptyRun();
    File("chat");
    for (int i = 0; i < boards; ++i)
      Guess(Answer(Board(absl::StrCat("pi-", i)), "chat", 20, 1),
            i == 0 ? unusual : 0);
    return Observed();
  }
};

TEST_F(LanguageNeedTest, TheAnswerTellsItsTokensAndABoardThatItsBuildHeldBack) {
  File("chat");
  for (v1::Round* round : Answer(Board("cheap", 1), "chat", 5, 1))
    (*round->mutable_caveats())["vector_instructions"] = "it ignores NEON";
  Answer(Board("dear", 2), "chat", 15, 1);
  need_.set_tokens_per_s(10);
  EXPECT_EQ(Verdicts(), "dear yes, cheap no");
  const advice::Opening opening = advice::OpeningOf(report_);
  EXPECT_THAT(opening.grounds.back(), HasSubstr("for 128 tokens in, 64 out."));
  EXPECT_THAT(opening.changes.front(), HasSubstr("cheap may do better"));
}

TEST_F(LanguageNeedTest, RateAndFirstTokenAreJudgedOnWholeIntervals) {
  File("chat");
  AddCase(run_, "bandwidth");
  Answer(Board("slow", 1), "chat", 5, 1);
  Answer(Board("late", 2), "chat", 20, 2.5);
  Answer(Board("close", 3), "chat", 10.2, 1);
  Answer(Board("good", 4), "chat", 15, 1);
  for (v1::DeviceRecord& board : *run_.mutable_devices())
    AddOk(board, "bandwidth", Around(0.001));
  need_.set_tokens_per_s(10);
  need_.set_ttft_s(2);
  EXPECT_EQ(Verdicts(), "good yes, close unsure, late no, slow no");
  EXPECT_THAT(Why(1), HasSubstr("too close to 10 tokens/s"));
  EXPECT_THAT(Why(2), AllOf(HasSubstr("first-token time 2.50 s"),
                            HasSubstr("25% over 2 s")));
  EXPECT_THAT(Why(3), HasSubstr("50% short of 10 tokens/s"));
  EXPECT_THAT(Rendered("html"),
              AllOf(HasSubstr("10 tokens/s, the first token within 2 s"),
                    HasSubstr("Bars: decode rate, which must pass")));
  const auto chosen =
      nlohmann::json::parse(Rendered("json"))["decision"]["recommended"];
  EXPECT_EQ(chosen["headroom_term"], "tokens_per_s");
  EXPECT_NEAR(chosen["headroom"], 1.5, 1e-9);
  EXPECT_EQ(chosen["terms"][1]["term"], "ttft");
}

TEST_F(LanguageNeedTest,
       MemoryWattsAndPriceAreAsForOtherWorkAndTheProbeIsNoChoice) {
  File("chat");
  AddCase(run_, "bandwidth");
  Answer(Board("large", 1), "chat", 10, 1, 3e9);
  Finish(Board("small", 2), "chat", v1::CASE_UNSUPPORTED, "it does not fit");
  const Rounds rounds = Answer(Board("good", 3), "chat", 10, 1);
  Draw(rounds, 8, "board");
  for (v1::Round* round : rounds) round->mutable_samples_s()->Truncate(1);
  for (v1::DeviceRecord& board : *run_.mutable_devices())
    AddOk(board, "bandwidth", Around(0.001));
  need_.set_memory_bytes(2e9);
  need_.set_watts(10);
  need_.set_price(3);
  EXPECT_EQ(Verdicts(), "good yes, large no, small no");
  need_.set_watts(5);
  EXPECT_EQ(Verdicts(), "large no, good no, small no");
}

TEST_F(LanguageNeedTest, TermsOfFramesAreNotAnsweredInTokens) {
  File("chat");
  Answer(Board("pi"), "chat", 100, 1);
  need_.set_fps(30);
  need_.set_streams(4);
  need_.set_accuracy(0.9);
  need_.set_p99_s(0.005);
  EXPECT_EQ(Verdicts(), "pi unsure");
  for (const char* phrase :
       {"ask for `tokens_per_s`", "one answer at a time", "no labels",
        "there are 441; raise `generate_tokens`"})
    EXPECT_THAT(Why(0), HasSubstr(phrase));
}

TEST_F(LanguageNeedTest, ANeedChoosesAmongTheWorkThatItAsksAbout) {
  Model("net");
  AddOk(Board("pi"), "net", Around(0.001));
  need_.set_tokens_per_s(10);
  EXPECT_EQ(Verdicts(), "pi unsure");
  EXPECT_THAT(Why(0), HasSubstr("only for a language model: ask for `fps`"));
  File("chat");
  Answer(*run_.mutable_devices(0), "chat", 5, 1);
  EXPECT_EQ(Verdicts(), "pi no");
  need_.Clear();
  need_.set_fps(30);
  EXPECT_EQ(Verdicts(), "pi yes");
}

TEST_F(LanguageNeedTest, ARecommendedQuantisationSaysWhatItPaid) {
  File("chat wide", "F16", 16);
  File("chat narrow", "Q4_0", 4.5);
  v1::DeviceRecord& board = Board("pi");
  Guess(Answer(board, "chat wide", 5, 1), 0);
  Guess(Answer(board, "chat narrow", 20, 1), 8);
  need_.set_tokens_per_s(10);
  EXPECT_EQ(Verdicts(), "pi yes, pi no");
  EXPECT_THAT(advice::OpeningOf(report_).grounds,
              Contains("Its Q4_0 file has the same likeliest token as the F16 "
                       "one at 56 of 64 places."));
}

TEST_F(LanguageNeedTest, ABoardWhoseAnswersAreOutvotedMisses) {
  File("chat");
  for (const int price : {1, 2, 3}) {
    Guess(Answer(Board(absl::StrCat("at-", price), price), "chat", 20, 1),
          price == 1 ? 40 : 0);
  }
  need_.set_tokens_per_s(10);
  EXPECT_EQ(Verdicts(), "at-2 yes, at-3 yes, at-1 no");
  EXPECT_THAT(Why(2), HasSubstr("on which the others agree"));
  run_.mutable_devices()->RemoveLast();
  EXPECT_EQ(Verdicts(), "at-1 unsure, at-2 unsure");
}

TEST_F(LanguageNeedTest, ASlowerPrefillAloneFailsAPair) {
  File("old").set_group("pair");
  v1::Case& fresh = File("new", "Q4_0");
  fresh.set_group("pair");
  fresh.set_against_case_id("old");
  v1::DeviceRecord& board = Board("pi");
  Answer(board, "old", 10, 1);
  Answer(board, "new", 10, 1.3);
  const model::Changes changes =
      gate::CompareVariants(Summarize(), {.fail_above = 0.05});
  EXPECT_EQ(changes.outcome, model::GateOutcome::kRegressed);
  EXPECT_THAT(
      text::ChangesText(changes, false),
      AllOf(ContainsRegex("10.0 tokens/s +10.0 tokens/s"),
            ContainsRegex("time to first token +1.00 s +1.30 s +.30%.*FAILS"),
            HasSubstr("model file Q8_0 88888888 → Q4_0 44444444")));
}

TEST_F(LanguageNeedTest, AcrossRunsEachFigureCanFailTheGate) {
  const gate::ObservedRun old = Observed(10, 1);
  const auto against = [&](const gate::ObservedRun& fresh) {
    return Gate(old, fresh);
  };
  EXPECT_EQ(against(Observed(10, 1)).outcome, model::GateOutcome::kPassed);
  EXPECT_EQ(against(Observed(10, 1.3)).outcome, model::GateOutcome::kRegressed);
  EXPECT_EQ(against(Observed(10, 1, "Q8_0", 2e9)).outcome,
            model::GateOutcome::kRegressed);
  const model::Changes slower = against(Observed(8, 1, "Q4_0"));
  EXPECT_THAT(
      text::ChangesText(slower, false),
      AllOf(ContainsRegex("10.0 tokens/s +8.00 tokens/s +-20%.*FAILS"),
            HasSubstr(
                "also changed: model file Q8_0 88888888 → Q4_0 44444444\n")));
  const auto change =
      nlohmann::json::parse(document::ChangesJson(slower))["changes"][0];
  EXPECT_NEAR(change["ratio"], 1.25, 1e-9);
  EXPECT_NEAR(change["new"]["decode_tokens_per_s"], 8, 1e-9);
  EXPECT_EQ(change["figures"][0]["name"], "ttft_s");
}

TEST_F(LanguageNeedTest, ADisputedResultNeitherPassesNorIsAReference) {
  const gate::ObservedRun sound = Voted(3, 0);
  EXPECT_EQ(Gate(sound, Voted(3, 1)).outcome, model::GateOutcome::kPassed);
  const model::Changes outvoted = Gate(sound, Voted(3, 40));
  EXPECT_EQ(outvoted.outcome, model::GateOutcome::kFailed);
  EXPECT_EQ(outvoted.comparisons, 2);
  EXPECT_THAT(text::ChangesText(outvoted, false),
              HasSubstr("chat on pi-0: the new result is wrong: its guesses "
                        "overlap only 44%"));
  EXPECT_EQ(Gate(Voted(3, 40), sound).outcome, model::GateOutcome::kUndecided);
  const model::Changes tied = Gate(Voted(2, 0), Voted(2, 40));
  EXPECT_EQ(tied.comparisons, 0);
  EXPECT_EQ(tied.list.at(1).after.status, v1::CASE_FAILED);
}

TEST_F(LanguageNeedTest, ADisputedVariantIsBroken) {
  File("old", "Q4_0");
  File("new").set_against_case_id("old");
  for (int i = 0; i < 3; ++i) {
    v1::DeviceRecord& board = Board(absl::StrCat("pi-", i));
    Answer(board, "old", 20, 1);
    Guess(Answer(board, "new", 20, 1), i == 0 ? 40 : 0);
  }
  const model::Changes changes =
      gate::CompareVariants(Summarize(), {.fail_above = 0.05});
  EXPECT_EQ(changes.list.at(0).objection, model::Objection::kBroken);
  EXPECT_EQ(changes.list.at(1).objection, model::Objection::kNone);
}

TEST_F(LanguageNeedTest, OnlyAProbeThatNobodyWroteIsExcusedAtTheGate) {
  const auto with_probe = [&](bool implied, double time_s) {
    run_ = EmptyRun();
    File("chat");
    AddCase(run_, "bandwidth").set_implied(implied);
    v1::DeviceRecord& board = Board("pi");
    Answer(board, "chat", 10, 1);
    AddOk(board, "bandwidth", Around(time_s));
    return Observed();
  };
  EXPECT_EQ(Gate(with_probe(true, 1), with_probe(true, 2)).outcome,
            model::GateOutcome::kPassed);
  EXPECT_EQ(Gate(with_probe(false, 1), with_probe(false, 2)).outcome,
            model::GateOutcome::kRegressed);
}

TEST_F(LanguageNeedTest, AFileIsCalledByItsNameAndNotByItsTensorsAlone) {
  Set(File("wide", "Q8_0", 8.5), "model", catalog::TextValue("chat-Q6_K.gguf"));
  Set(File("narrow", "Q4_0", 4.5), "model",
      catalog::TextValue("chat-Q2_K.gguf"));
  for (int i = 0; i < 3; ++i) {
    v1::DeviceRecord& board = Board(absl::StrCat("pi-", i), 1 + i);
    Guess(Answer(board, "wide", 5, 1), 0);
    Guess(Answer(board, "narrow", 20, 1), i == 2 ? 60 : 8);
  }
  need_.set_tokens_per_s(10);
  Verdicts();
  EXPECT_THAT(
      advice::OpeningOf(report_).grounds,
      Contains(HasSubstr("Its Q2_K (mostly Q4_0) file has the same likeliest "
                         "token as the Q6_K (mostly Q8_0) one")));
  EXPECT_THAT(absl::StrJoin(language::RateSentences(report_), " "),
              AllOf(HasSubstr("computes chat Q2_K (mostly Q4_0) wrongly"),
                    HasSubstr("the widest file, Q6_K (mostly Q8_0),")));
  EXPECT_THAT(Rendered("html"), HasSubstr("Overlap with Q6_K (mostly Q8_0)"));
}

TEST_F(LanguageNeedTest, HistoryFindsStepsInTheRateAndInTheFirstToken) {
  model::Series series{{"pi", "chat"}, "chat"};
  for (int run = 0; run < 12; ++run) {
    series.observations.push_back(Observed(run < 4 ? 10 : 20, run < 8 ? 1 : 1.5,
                                           run < 4 ? "Q8_0" : "Q4_0")
                                      .devices[0]
                                      .second[0]
                                      .observation);
  }
  const model::CaseHistory history = gate::TraceHistory(std::move(series));
  EXPECT_THAT(text::HistoryText({history}, false),
              AllOf(ContainsRegex("20.0 tokens/s.* 1.50 s +954 MiB"),
                    ContainsRegex(
                        "decode rate .100% from .*: model file Q8_0 8+ → Q4_0"),
                    HasSubstr("time to first token +50% from"),
                    Not(HasSubstr("inputs"))));
  const auto json =
      nlohmann::json::parse(document::HistoryJson({history}))["history"][0];
  EXPECT_EQ(json["runs"][11]["ttft_s"], 1.5);
  EXPECT_EQ(json["ttft_change_points"][0]["ratio"], 1.5);
}

}  // namespace
}  // namespace boardbench
