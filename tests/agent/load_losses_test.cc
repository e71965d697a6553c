#include "agent/rounds/load_losses.h"

#include <gtest/gtest.h>

#include <cmath>

namespace boardbench::rounds {
namespace {

constexpr double kInterval = 0.04;

void Tell(LoadLosses& losses, double at_s, double dropped, double overrun) {
  v1::RoundReport report;
  report.set_sampling_at_s(at_s);
  (*report.mutable_counters())["dropped"] = dropped;
  (*report.mutable_counters())["overrun"] = overrun;
  losses.Note(report);
}

TEST(LoadLossesTest, AShortRoundShowsALoadThatIsALittleTooSlow) {
  for (const double excess : {1.02, 1.1, 4.0}) {
    LoadLosses losses;
    for (int served = 0; served < 20; ++served) {
      const double overrun = served * (excess - 1);
      Tell(losses, served * excess * kInterval, std::floor(overrun), overrun);
    }
    EXPECT_NEAR(*losses.ShareDuring(0.35, 0.45, kInterval), 1 - 1 / excess,
                1e-9);
  }
}

TEST(LoadLossesTest, OneWithTimeToSpareLosesOnlyWhatItDrops) {
  LoadLosses losses;
  Tell(losses, 1, 0, 0);
  EXPECT_EQ(losses.ShareDuring(1, 2, kInterval), std::nullopt);
  Tell(losses, 1.2, 0, -3);
  // A frame that is half an interval late.
  Tell(losses, 1.26, 0, -2.5);
  Tell(losses, 2, 0, -12);
  Tell(losses, 3, 5, -20);
  EXPECT_EQ(losses.ShareDuring(1.21, 1.25, kInterval), 0);
  EXPECT_NEAR(*losses.ShareDuring(2.1, 2.9, kInterval), 0.2, 1e-9);
}

}  // namespace
}  // namespace boardbench::rounds
