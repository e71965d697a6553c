#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "reports/analysis/compare/fairness.h"
#include "reports/analysis/measure/board_state.h"
#include "reports/analysis/summarize.h"
#include "reports/wording/fairness_text.h"
#include "reports/wording/warning_texts.h"
#include "tests/reports/records.h"

namespace boardbench {
namespace {

using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

v1::Task& AddModel(v1::RunRecord& run, const std::string& backend,
                   const std::string& precision, const std::string& file) {
  v1::Case& spec = AddCase(run, "inference " + backend);
  spec.set_backend(backend);
  v1::Task& task = *spec.mutable_task();
  task.set_name("classify");
  task.set_precision(precision);
  task.set_model_sha256(file);
  task.set_network("mobilenet");
  task.set_input_shape("224x224x3");
  task.set_batch(1);
  task.set_classes(1000);
  task.set_source_digest("cat");
  return task;
}

void AddProduct(v1::RunRecord& run, const std::string& label, double n,
                const std::string& dtype) {
  v1::Case& spec = AddCase(run, label);
  (*spec.mutable_params()->mutable_fields())["n"].set_number_value(n);
  (*spec.mutable_params()->mutable_fields())["dtype"].set_string_value(dtype);
  spec.mutable_work()->set_flops(2 * n * n * n);
}

// A Coral at 3 ms on its Edge TPU, and a Nano at 15 ms under TensorRT.
class CoralAndNano : public ::testing::Test {
 protected:
  CoralAndNano() {
    AddModel(run_, "edgetpu", "int8", "compiled");
    tensorrt_ = &AddModel(run_, "tensorrt", "fp16", "onnx");
    coral_ =
        AddOk(AddDevice(run_, "coral"), "inference edgetpu", Around(0.003))[0];
    nano_ =
        AddOk(AddDevice(run_, "nano"), "inference tensorrt", Around(0.015))[0];
  }

  model::ReportedTask OnlyTask() const {
    return analysis::Summarize(run_).tasks.at(0);
  }

  v1::RunRecord run_ = EmptyRun();
  v1::Task* tensorrt_ = nullptr;
  v1::Round* coral_ = nullptr;
  v1::Round* nano_ = nullptr;
};

TEST_F(CoralAndNano, TwoFormsOfOneNetworkAreRankedWithTheirAgreement) {
  for (const int chosen : {1, 2, 3, 4}) coral_->add_predictions(chosen);
  for (const int chosen : {1, 2, 9, 4}) nano_->add_predictions(chosen);
  const model::ReportedTask task = OnlyTask();
  ASSERT_EQ(task.rankings.size(), 1);
  const model::JudgedPair& pair = task.rankings[0].rest.at(0);
  EXPECT_EQ(pair.fairness.kind, model::FairnessKind::kSameTask);
  EXPECT_EQ(wording::DifferencesText(pair.fairness),
            "other files of the same network; precision: fp16 against int8; "
            "back end: tensorrt against edgetpu; same class for 3 of 4 inputs");
  EXPECT_NEAR(pair.comparison->ratio.value, 5, 1e-9);
  EXPECT_EQ(pair.comparison->verdict, model::Verdict::kSlower);
}

TEST_F(CoralAndNano, TheMorePreciseDetectorsBoxesAreTheLabels) {
  // The Coral finds the first of two boxes, and its second input is cut short.
  for (const int number : {1, 0, 4000, 0, 0, 9, 9, 1, 0})
    coral_->add_boxes(number);
  for (const int number : {2, 0, 4000, 0, 0, 9, 9, 0, 3000, 50, 0, 9, 9, 0})
    nano_->add_boxes(number);
  // Half of the boxes are 51 of COCO's 101 steps of recall.
  EXPECT_THAT(wording::DifferencesText(OnlyTask().pairs.at(0).fairness),
              HasSubstr("agreement in mAP 50.5% (50.5% at 0.5) over the one "
                        "input, against fp16"));
}

TEST_F(CoralAndNano, AnotherShapeBatchClassCountOrNetworkIsNeverRanked) {
  const v1::Task same = *tensorrt_;
  const auto expect_refused = [&](const std::string& difference) {
    const model::ReportedTask task = OnlyTask();
    EXPECT_EQ(task.rankings.size(), 2);
    EXPECT_EQ(task.pairs.at(0).fairness.kind,
              model::FairnessKind::kNotComparable);
    EXPECT_EQ(wording::DifferenceTexts(task.pairs.at(0).fairness).at(0),
              difference);
    EXPECT_FALSE(task.pairs.at(0).comparison);
    *tensorrt_ = same;
  };
  tensorrt_->set_input_shape("300x300x3");
  expect_refused("input shape: 300x300x3 against 224x224x3");
  tensorrt_->set_batch(8);
  expect_refused("batch: 8 against 1");
  tensorrt_->set_classes(10);
  expect_refused("classes: 10 against 1,000");
  tensorrt_->set_network("resnet");
  expect_refused("not the same network");
}

TEST_F(CoralAndNano, DoublingOneSideIsLabelledAsOtherWork) {
  run_.mutable_plan()
      ->mutable_job()
      ->mutable_cases(0)
      ->mutable_task()
      ->set_batch(2);
  EXPECT_THAT(wording::DifferenceTexts(OnlyTask().pairs.at(0).fairness),
              Contains(HasSubstr("the int8 side does 2.00 times the work")));
}

TEST_F(CoralAndNano, CaveatsAreSpelledOutAndWarnedOf) {
  (*coral_->mutable_caveats())["fallback"] = "8 of 9 operators ran on the CPU";
  EXPECT_THAT(wording::DifferenceTexts(OnlyTask().pairs.at(0).fairness),
              Contains("edgetpu on coral: 8 of 9 operators ran on the CPU"));
  const model::Report report = analysis::Summarize(run_);
  const model::Warning& warning = report.warnings.at(0);
  EXPECT_EQ(warning.kind, model::WarningKind::kFallback);
  EXPECT_EQ(wording::WarningDetail(report, warning),
            "8 of 9 operators ran on the CPU");
}

TEST(Fairness, OneFileOnTwoBoardsIsIdenticalWork) {
  v1::RunRecord run = EmptyRun();
  AddModel(run, "litert", "int8", "file");
  AddOk(AddDevice(run, "coral"), "inference litert", Around(0.05));
  AddOk(AddDevice(run, "nano"), "inference litert", Around(0.04));
  const model::Fairness fairness =
      analysis::Summarize(run).tasks.at(0).pairs.at(0).fairness;
  EXPECT_EQ(fairness.kind, model::FairnessKind::kIdenticalWork);
  EXPECT_THAT(wording::DifferenceTexts(fairness), IsEmpty());
}

TEST(Fairness, AGpuThatWidensInt8DoesNotDoIdenticalWork) {
  v1::RunRecord run = EmptyRun();
  AddModel(run, "tensorrt", "int8", "file");
  AddOk(AddDevice(run, "xavier"), "inference tensorrt", Around(0.002));
  for (v1::Round* round :
       AddOk(AddDevice(run, "nano"), "inference tensorrt", Around(0.02)))
    (*round->mutable_details())["arithmetic"] = "a wider type";
  const model::Fairness fairness =
      analysis::Summarize(run).tasks.at(0).pairs.at(0).fairness;
  EXPECT_EQ(fairness.kind, model::FairnessKind::kSameTask);
  EXPECT_THAT(wording::DifferenceTexts(fairness),
              ElementsAre("arithmetic: a wider type against int8"));
}

TEST(PacedModel, ItsEnergyAndLengthIncludeThePauses) {
  v1::Round round;
  round.set_sampling_at_s(100);
  (*round.mutable_details())["paced"] = "every 100 ms";
  (*round.mutable_metrics())["period_s"] = 0.1;
  v1::PowerTrace& sensor = *round.mutable_telemetry()->mutable_sensor();
  sensor.set_idle_w(2);
  for (int frame = 0; frame < 90; ++frame) {
    round.add_samples_s(0.01);
    sensor.add_at_s(100 + 0.1 * frame);
    sensor.add_watts(3);
  }
  const model::BoardState state =
      measure::SummarizeBoard({&round, 1}, /*sustained=*/true);
  EXPECT_NEAR(state.energy.copy().value().joules.value, 0.3, 1e-9);
  EXPECT_NEAR(state.energy.copy().value().joules_above_idle.value(), 0.1, 1e-9);
  EXPECT_NEAR(state.sustained.copy().value().length.count(), 9, 1e-9);
}

TEST(Fairness, AFileOfUnknownNetworkDoesNotBridgeTwoThatDiffer) {
  v1::RunRecord run = EmptyRun();
  AddModel(run, "litert", "int8", "a").clear_network();
  AddModel(run, "edgetpu", "int8", "b");
  AddModel(run, "tensorrt", "int8", "c").set_network("resnet");
  v1::DeviceRecord& device = AddDevice(run, "board");
  AddOk(device, "inference litert", Around(1));
  AddOk(device, "inference edgetpu", Around(2));
  AddOk(device, "inference tensorrt", Around(3));
  EXPECT_EQ(analysis::Summarize(run).tasks.at(0).rankings.size(), 2);
}

TEST(Fairness, NativeProductsAndAModelOfOneShareARanking) {
  v1::RunRecord run = EmptyRun();
  AddProduct(run, "matmul a", 256, "fp32");
  AddProduct(run, "matmul b", 256, "fp16");
  AddProduct(run, "matmul c", 512, "fp16");
  AddModel(run, "edgetpu", "int8", "conv").set_name("matmul n=256");
  v1::DeviceRecord& device = AddDevice(run, "board");
  AddOk(device, "matmul a", Around(3));
  AddOk(device, "matmul b", Around(2));
  AddOk(device, "matmul c", Around(16));
  AddOk(device, "inference edgetpu", Around(1));
  const model::Report report = analysis::Summarize(run);
  const model::ReportedTask& task = report.tasks.at(0);
  ASSERT_EQ(task.rankings.size(), 2);
  EXPECT_EQ(task.rankings[0].work, "n=256");
  EXPECT_EQ(task.rankings[0].fastest, 3);
  EXPECT_EQ(task.rankings[0].rest.size(), 2);
  EXPECT_EQ(task.pairs.size(), 6);
  EXPECT_THAT(wording::DifferenceTexts(compare::JudgeFairness(report, 1, 0)),
              ElementsAre("precision: fp16 against fp32"));
  EXPECT_THAT(wording::DifferenceTexts(compare::JudgeFairness(report, 2, 0)),
              ElementsAre("n: 512 against 256",
                          HasSubstr("the fp16 side does 8.00 times the work"),
                          "precision: fp16 against fp32"));
}

std::vector<std::pair<int, double>> PercentilesOfOneTo(int count,
                                                       int batch = 1) {
  v1::RunRecord run = EmptyRun();
  AddCase(run, "a");
  v1::Round& round = *AddOk(AddDevice(run, "board"), "a", {1})[0];
  round.set_batch(batch);
  for (int sample = count; sample > 1; --sample) round.add_samples_s(sample);
  const model::Report report = analysis::Summarize(run);
  std::vector<std::pair<int, double>> found;
  for (const model::Percentile& percentile :
       report.MeasurementAt(0).percentiles)
    found.emplace_back(percentile.percent, percentile.time.count());
  return found;
}

TEST(Percentiles, AreGivenOnlyWhereTheSamplesSupportThem) {
  using ::testing::Pair;
  EXPECT_THAT(PercentilesOfOneTo(5), IsEmpty());
  EXPECT_THAT(PercentilesOfOneTo(99), ElementsAre(Pair(50, 50)));
  EXPECT_THAT(PercentilesOfOneTo(100), ElementsAre(Pair(50, 50), Pair(90, 90)));
  EXPECT_THAT(PercentilesOfOneTo(1000),
              ElementsAre(Pair(50, 500), Pair(90, 900), Pair(99, 990)));
  EXPECT_THAT(PercentilesOfOneTo(1000, /*batch=*/2), IsEmpty());
}

}  // namespace

}  // namespace boardbench
