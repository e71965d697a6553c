// What is said of a script with and without the GPU, on records whose cause is
// known.

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "common/base/gpu_visibility.h"
#include "reports/analysis/summarize.h"
#include "reports/wording/sentences.h"
#include "tests/reports/records.h"
#include "tests/support/support.h"

namespace boardbench {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

struct Story {
  double gpu_s = 43;
  double cpu_s = 25;
  std::optional<double> load = 0.1;
  double hidden_load = 0;
  double readings = 100;
  bool probes = true;
  bool has_gpu = true;
  // With the GPU, and 1 s without. If set, the script's stopwatch is the time.
  std::optional<double> outside_s;
};

void AddSide(const Story& story, bool visible, v1::RunRecord& run) {
  const std::string label = visible ? "command gpu" : "command cpu";
  auto& params =
      *AddCase(run, label, "pair").mutable_params()->mutable_fields();
  (*params["env"].mutable_struct_value()->mutable_fields())[kGpuVariable]
      .set_string_value(visible ? "0" : "");
  if (story.outside_s) params["time"].set_string_value("train_s");
  for (v1::Round* round : AddOk(*run.mutable_devices(0), label,
                                Around(visible ? story.gpu_s : story.cpu_s))) {
    if (story.outside_s)
      (*round->mutable_counters())["outside_s"] =
          visible ? *story.outside_s : 1;
    if (!story.load) continue;
    const double load = visible ? *story.load : story.hidden_load;
    (*round->mutable_metrics())["gpu_load"] = load;
    (*round->mutable_counters())["gpu_readings"] = story.readings;
    (*round->mutable_details())["gpu_use"] = load > 0 ? "busy" : "idle";
  }
}

// The GPU starts in 2 s, and an awaited launch takes 80 µs.
v1::RunRecord RunOf(const Story& story) {
  v1::RunRecord run = EmptyRun();
  v1::DeviceRecord& device = AddDevice(run, "nano");
  device.add_events()->mutable_job_started()->mutable_facts()->set_gpu(
      story.has_gpu ? "Maxwell" : "");
  AddSide(story, /*visible=*/false, run);
  AddSide(story, /*visible=*/true, run);
  for (const std::string wait : {"end", "each"}) {
    if (!story.probes) break;
    (*AddCase(run, "launch " + wait).mutable_params()->mutable_fields())["wait"]
        .set_string_value(wait);
    for (v1::Round* round : AddOk(device, "launch " + wait,
                                  Around(wait == "end" ? 10e-6 : 80e-6))) {
      round->mutable_phases_s()->insert(
          {{"start", 0.25}, {"init", 1.5}, {"compile", 0.5}});
    }
  }
  return run;
}

struct Told {
  model::GpuPair pair;
  std::string text;
  bool warned = false;
};

Told Tell(const v1::RunRecord& run) {
  const model::Report report = analysis::Summarize(run);
  const model::Finding& first = report.findings.at(0);
  EXPECT_TRUE(first.headline);
  return {std::get<model::GpuPair>(first.figures),
          wording::TextOf(report, first).body,
          std::any_of(report.warnings.begin(), report.warnings.end(),
                      [](const model::Warning& warning) {
                        return warning.kind == model::WarningKind::kGpuUnused;
                      })};
}

TEST(GpuPairTest, AnIdlingGpuThatLosesMuchPointsToLaunches) {
  const Told told = Tell(RunOf({}));
  EXPECT_EQ(told.pair.likely_cause, model::Cause::kLaunches);
  EXPECT_EQ(told.pair.beyond_start_up, Seconds(16));
  for (const char* words :
       {"1.72× slower", "load averaged 10%", "2.00 s to start the GPU",
        "inferred from the probes", "about 200,000 awaited launches"}) {
    EXPECT_THAT(told.text, HasSubstr(words));
  }
  EXPECT_FALSE(told.warned);
}

TEST(GpuPairTest, TheCauseFollowsTheDelayAndTheLoad) {
  EXPECT_EQ(Tell(RunOf({.gpu_s = 28})).pair.likely_cause,
            model::Cause::kStartUp);
  EXPECT_EQ(Tell(RunOf({.load = 0.95})).pair.likely_cause,
            model::Cause::kKernels);
  EXPECT_EQ(Tell(RunOf({.load = std::nullopt})).pair.likely_cause,
            model::Cause::kUnknown);
  EXPECT_EQ(Tell(RunOf({.gpu_s = 10})).pair.likely_cause, std::nullopt);
  EXPECT_EQ(Tell(RunOf({.gpu_s = 25})).pair.likely_cause, std::nullopt);
  EXPECT_THAT(Tell(RunOf({.probes = false})).text,
              HasSubstr("no cause is given"));
}

TEST(GpuPairTest, StartUpOutsideTheStopwatchExplainsNothingInsideIt) {
  EXPECT_EQ(Tell(RunOf({.gpu_s = 28, .outside_s = 1})).pair.likely_cause,
            model::Cause::kStartUp);
  const Told told = Tell(RunOf({.gpu_s = 28, .outside_s = 3}));
  EXPECT_EQ(told.pair.likely_cause, model::Cause::kLaunches);
  EXPECT_THAT(told.text, HasSubstr("3.00 s with the GPU and 1.00 s without"));
}

TEST(GpuPairTest, AGpuIsCalledUnusedOnlyOnEvidence) {
  for (const Story& story :
       {Story{.load = 0},
        Story{.load = std::nullopt, .probes = false, .has_gpu = false}}) {
    const Told told = Tell(RunOf(story));
    EXPECT_TRUE(told.warned);
    EXPECT_THAT(told.text, Not(HasSubstr("Likely cause")));
  }
  EXPECT_FALSE(Tell(RunOf({.load = 0, .readings = 1})).warned);
  EXPECT_FALSE(Tell(RunOf({.load = std::nullopt, .probes = false})).warned);
  EXPECT_EQ(Tell(RunOf({.hidden_load = 0.1})).pair.use,
            model::GpuUse::kBusyAnyway);

  v1::RunRecord once = RunOf({.load = 0});
  for (v1::Event& event : *once.mutable_devices(0)->mutable_events()) {
    if (event.round().block() == 3)
      (*event.mutable_round()->mutable_details())["gpu_use"] = "busy";
  }
  EXPECT_FALSE(Tell(once).warned);
}

}  // namespace
}  // namespace boardbench
