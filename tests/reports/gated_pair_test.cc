// The report and the gate speak of one pair.
#include <gtest/gtest.h>

#include "reports/analysis/gate/matching.h"
#include "tests/reports/cameras.h"

namespace boardbench {
namespace {

using GatedPairTest = CamerasTest;

TEST_F(GatedPairTest, WhatTheGateFailsIsNoTieInTheReport) {
  AddCase(run_, "old", "pair");
  v1::Case& fresh = AddCase(run_, "new", "pair");
  fresh.set_against_case_id("old");
  v1::DeviceRecord& board = Board("a");
  AddOk(board, "old", {1, 1, 1, 1, 1, 1});
  AddOk(board, "new", {1.3, 1.4, 1.5, 1.7, 1.9, 2});
  EXPECT_EQ(Summarize().results[1].against_group->verdict,
            model::Verdict::kTie);
  fresh.mutable_settings()->mutable_question()->set_limit(0.05);
  const model::Changes changes =
      gate::CompareVariants(Summarize(), {.fail_above = 0.05});
  EXPECT_EQ(changes.outcome, model::GateOutcome::kRegressed);
  const model::Comparison& shown = *report_.results[1].against_group;
  EXPECT_EQ(shown.verdict, model::Verdict::kSlower);
  EXPECT_EQ(shown.ratio.interval->low,
            changes.list[0].shift->ratio.interval->low);
}

}  // namespace
}  // namespace boardbench
