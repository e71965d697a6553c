#include <variant>
#include <vector>

#include "agent/rounds/reference_kernel.h"
#include "tests/support/support.h"

namespace boardbench {
namespace {

class RoundsOfOneLength final : public rounds::RoundRunner {
 public:
  RoundsOfOneLength(FakeClock& clock, Seconds length)
      : clock_(clock), length_(length) {}

  rounds::RoundResult Run(const v1::Case& /*job_case*/,
                          const os::Path& /*cache_dir*/,
                          const process::Interrupt& /*interrupt*/) override {
    clock_.Advance(length_);
    return v1::Round();
  }

 private:
  FakeClock& clock_;
  Seconds length_;
};

// Timing the kernel takes four passes on each side, and so 0.8 ms.
int RoundsWithAReference(int count, Seconds length) {
  FakeClock clock;
  RoundsOfOneLength rounds(clock, length);
  rounds::ReferencedRounds referenced(rounds, clock,
                                      [&] { clock.Advance(Seconds(1e-4)); });
  const process::Interrupt never;
  int timed = 0;
  for (int i = 0; i < count; ++i) {
    timed += std::get<v1::Round>(referenced.Run({}, {}, never))
                 .has_reference_kernel_s();
  }
  return timed;
}

TEST(ReferenceAllowanceTest, ShortRoundsGiveItTwoPercentAfterTheFirstSix) {
  EXPECT_EQ(RoundsWithAReference(6, Seconds(0.0025)), 6);
  EXPECT_NEAR(RoundsWithAReference(106, Seconds(0.004)), 6 + 10, 1);
  EXPECT_EQ(RoundsWithAReference(106, Seconds(0.05)), 106);
}

TEST(ReferenceAllowanceTest, ItIsTheMeanOfTheBestPassBeforeAndAfter) {
  FakeClock clock;
  RoundsOfOneLength rounds(clock, Seconds(1));
  const std::vector<double> passes_s = {9, 2, 1, 5, 4, 3, 7, 8};
  auto pass = passes_s.begin();
  rounds::ReferencedRounds referenced(rounds, clock,
                                      [&] { clock.Advance(Seconds(*pass++)); });
  EXPECT_EQ(std::get<v1::Round>(referenced.Run({}, {}, process::Interrupt()))
                .reference_kernel_s(),
            2);
}

}  // namespace
}  // namespace boardbench
