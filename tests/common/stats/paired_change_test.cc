#include "common/stats/paired_change.h"

#include <gtest/gtest.h>

#include <cmath>
#include <random>
#include <utility>
#include <vector>

#include "common/stats/stopping_rule.h"
#include "tests/common/stats/simulation.h"

namespace boardbench {
namespace {

TEST(AnyLookTest, HoldsThoughItIsLookedAtAfterEveryBlock) {
  constexpr int kTrials = 400;
  constexpr int kBlocks = 100;
  std::mt19937_64 lot(1);
  for (const Shape shape : kShapes) {
    Timings timings({shape, 0.05, 0.8}, /*seed=*/1);
    int ever_wrong = 0;
    int ever_wrong_if_fixed = 0;
    for (int trial = 0; trial < kTrials; ++trial) {
      std::vector<double> old;
      std::vector<double> fresh;
      bool wrong = false;
      bool wrong_if_fixed = false;
      for (int block = 1; block <= kBlocks; ++block) {
        old.push_back(timings.Next());
        fresh.push_back(timings.Next());
        if (lot() % 2 == 0) std::swap(old.back(), fresh.back());
        if (block < 6) continue;
        wrong |=
            !stats::EstimateAtAnyLook(fresh, old, 0.05).interval->Contains(1);
        wrong_if_fixed |=
            !stats::EstimatePairedRatio(fresh, old).interval->Contains(1);
      }
      ever_wrong += wrong;
      ever_wrong_if_fixed += wrong_if_fixed;
    }
    EXPECT_LE(ever_wrong, 0.05 * kTrials);
    EXPECT_GT(ever_wrong_if_fixed, ever_wrong);
  }
}

// A neighbour doubles every other round, beginning with `first`.
stats::Evidence Crowded(double cpu_s, double wall_s, size_t first) {
  stats::Evidence evidence;
  for (size_t i = 0; i < 8; ++i) {
    evidence.cpu_s.push_back(cpu_s);
    evidence.rounds.push_back(i % 2 == first ? 2 * wall_s : wall_s);
  }
  return evidence;
}

stats::Answer AnswerFor(const stats::Evidence& old,
                        const stats::Evidence& fresh) {
  return stats::AnswerOn(stats::PairedTimeChange(old, fresh, 0.05).ratio, 0.05);
}

TEST(PairedTimeTest, TheCpuTimeShowsMoreWorkThroughANeighbour) {
  const stats::TimeChange change =
      stats::PairedTimeChange(Crowded(1, 1, 0), Crowded(1.3, 1.3, 1), 0.05);
  EXPECT_TRUE(change.by_cpu);
  EXPECT_DOUBLE_EQ(change.ratio.value, 1.3);
  EXPECT_DOUBLE_EQ(change.ratio.interval->low, 1.3);
}

TEST(PairedTimeTest, TheCpuTimePassesNothingAndBlamesNoTradeOfWaitingForWork) {
  const stats::Evidence old = Crowded(1, 1, 0);
  EXPECT_EQ(AnswerFor(old, Crowded(1, 1.3, 1)), stats::Answer::kOpen);
  EXPECT_EQ(AnswerFor(old, Crowded(1.5, 0.8, 1)), stats::Answer::kOpen);
  EXPECT_EQ(AnswerFor(Crowded(0.5, 1, 0), Crowded(0.9, 0.9, 1)),
            stats::Answer::kOpen);
}

double Worse(double before, double after, bool higher_is_better) {
  return stats::PairedFigureChange({{before}, higher_is_better},
                                   {{after}, higher_is_better}, 0.05)
      ->value;
}

TEST(FigureTest, IsWorseByItsDirectionWhateverItsSign) {
  EXPECT_DOUBLE_EQ(Worse(2, 3, false), 1.5);
  EXPECT_DOUBLE_EQ(Worse(3, 2, true), 1.5);
  EXPECT_DOUBLE_EQ(Worse(-2, -3, true), 1.5);
  EXPECT_DOUBLE_EQ(Worse(-3, -2, false), 1.5);
  EXPECT_DOUBLE_EQ(Worse(0, 0, false), 1);
  EXPECT_DOUBLE_EQ(Worse(0, 7, false), std::exp(1));
  EXPECT_DOUBLE_EQ(Worse(1, -1, false), std::exp(-2));
  EXPECT_FALSE(stats::PairedFigureChange({{1}}, {{NAN}}, 0.05));
}

// How many blocks it takes, of ratios that are 2% to either side by turns.
size_t BlocksToDecide(double ratio, double loss = 1) {
  stats::StoppingRule rule{
      .budget = Seconds(200), .min_rounds = 6, .max_rounds = 1000};
  rule.question.emplace().set_limit(0.05);
  std::vector<stats::Evidence> pair(2, {.figures = {{}}});
  pair[1].against = 0;
  while (stats::DecideStop(rule, pair) == stats::StopDecision::kContinue) {
    const double side = pair[0].rounds.size() % 2 == 0 ? 1 : -1;
    pair[0].rounds.push_back(1);
    pair[1].rounds.push_back(
        ratio * (1 + 0.02 * side / (1 + pair[0].rounds.size() % 7)));
    pair[0].figures[0].values.push_back(1);
    pair[1].figures[0].values.push_back(loss);
    pair[0].spent += Seconds(1);
  }
  return pair[0].rounds.size();
}

TEST(QuestionTest, ALargeChangeTakesFewBlocksAndACloseOneMoreUpToTheBudget) {
  EXPECT_EQ(BlocksToDecide(1.3), 6);
  EXPECT_EQ(BlocksToDecide(1), 6);
  EXPECT_GT(BlocksToDecide(1.055), 10);
  EXPECT_LT(BlocksToDecide(1.055), 200);
  EXPECT_EQ(BlocksToDecide(1.05), 200);
  EXPECT_EQ(BlocksToDecide(1.05, /*loss=*/2), 6);
}

}  // namespace
}  // namespace boardbench
