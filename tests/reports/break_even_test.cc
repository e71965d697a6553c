// A long delay beside a short and noisy baseline.
#include <gtest/gtest.h>

#include <variant>
#include <vector>

#include "reports/analysis/summarize.h"
#include "tests/reports/records.h"

namespace boardbench {
namespace {

// Half of the starts wait 4 ms for a core. The late one needs 700 ms more, and
// then saves 300 ms on each operation.
void AddStarts(v1::DeviceRecord& device, const std::string& case_id,
               bool late) {
  for (v1::Round* round :
       AddOk(device, case_id, std::vector<double>(6, late ? 0.2 : 0.5))) {
    (*round->mutable_phases_s())["start"] =
        (round->block() % 2 == 0 ? 0.003 : 0.007) + (late ? 0.7 : 0);
  }
}

void ExpectTheDelayAlone(const v1::RunRecord& run) {
  const model::Report report = analysis::Summarize(run);
  int found = 0;
  for (const model::Finding& finding : report.findings) {
    const auto* pair = std::get_if<model::BreakEven>(&finding.figures);
    if (pair == nullptr) continue;
    ++found;
    EXPECT_NEAR(pair->delay.count(), 0.7, 1e-9);
    EXPECT_EQ(pair->steady.runs, 4);
    EXPECT_EQ(pair->steady.fewest, 4);
    EXPECT_EQ(pair->steady.most, 4);
  }
  EXPECT_EQ(found, 1);
}

TEST(BreakEvenTest, TheBaselinesNoiseIsNotMagnifiedOnOneDevice) {
  v1::RunRecord run = EmptyRun();
  AddCase(run, "sum early", "sum");
  AddCase(run, "sum late", "sum");
  v1::DeviceRecord& device = AddDevice(run, "nano");
  AddStarts(device, "sum early", false);
  AddStarts(device, "sum late", true);
  ExpectTheDelayAlone(run);
}

TEST(BreakEvenTest, NorAcrossDevices) {
  v1::RunRecord run = EmptyRun();
  AddCase(run, "sum");
  AddStarts(AddDevice(run, "early"), "sum", false);
  AddStarts(AddDevice(run, "late"), "sum", true);
  ExpectTheDelayAlone(run);
}

}  // namespace
}  // namespace boardbench
