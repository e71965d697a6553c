// From boxes and masks to what a device scores a model against.

#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "common/base/status_macros.h"
#include "coordinator/inputs/annotations/coco_json.h"
#include "coordinator/inputs/annotations/mask.h"
#include "coordinator/inputs/annotations/numbering.h"
#include "coordinator/inputs/annotations/yolo_text.h"
#include "coordinator/plan/plan.h"
#include "coordinator/suite/suite.h"
#include "tests/support/model_files.h"
#include "tests/support/png_file.h"
#include "tests/support/support.h"

namespace boardbench {
namespace {

using model_files::Bmp;
using model_files::Onnx;
using model_files::Png;
using model_files::PngColours;
using model_files::Stored;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Pair;

constexpr char kCocoFile[] = R"({
  "images": [{"id": 9, "file_name": "a.bmp", "width": 4, "height": 1}],
  "categories": [{"id": 1, "name": "ant"}, {"id": 5, "name": "bee"}],
  "annotations": [{"image_id": 9, "category_id": 5, "bbox": [1, 0, 2, 1]}]})";

class AnnotationsTest : public ::testing::Test {
 protected:
  AnnotationsTest() {
    WriteModel("yolo.onnx", {1, 6, 21});
    WriteModel("segmenter.onnx", {1, 3, 32, 32});
    dir_.Write("images/a.bmp", Bmp({0, 0, 0, 0}));
    dir_.Write("coco.json", kCocoFile);
    dir_.Write("labels/a.txt", "1 0.5 0.5 0.5 1");
    dir_.Write("masks/a.png", Png(4, 8, PngColours::kGrey, "\1\2\1\xff"));
  }

  void WriteModel(const std::string& name, const networks::Dims& output) {
    dir_.Write(name, Onnx({{"x", {1, 3, 32, 32}}}, {"y", output}));
  }

  absl::StatusOr<plan::Plan> TryPlan(const std::string& model,
                                     const std::string& labels,
                                     const std::string& keys = "") {
    ASSIGN_OR_RETURN(
        const suite::Suite suite,
        suite::ParseSuite(
            absl::StrCat("[[case]]\nworkload = 'inference'\ninput = 'images'\n"
                         "model = '",
                         model, ".onnx'\nlabels = '", labels, "'\n", keys),
            "s.toml", dir_.path()));
    return plan::MakePlan(suite);
  }

  std::string Sent(const plan::Plan& plan, const std::string& file) {
    return plan.files.at(plan.job.cases(0).files().at(file).sha256())
        .Read(0, SIZE_MAX)
        .value();
  }

  std::string RefusalOfCoco(const std::string& part, const std::string& other) {
    dir_.Write("coco.json", absl::StrReplaceAll(kCocoFile, {{part, other}}));
    return ErrorOf(TryPlan("yolo", "coco.json"));
  }

  TempDir dir_;
};

TEST_F(AnnotationsTest, AYoloModelGetsBarsUnlessTheSuiteSaysOtherwise) {
  ASSERT_OK_AND_ASSIGN(const plan::Plan plan, TryPlan("yolo", "labels"));
  constexpr size_t kRow = size_t{32} * 3;
  const std::string bar(12 * kRow, 114);
  EXPECT_EQ(Sent(plan, "model_input0"), bar + std::string(8 * kRow, 0) + bar);
  const auto id_with = [&](const std::string& keys) {
    return TryPlan("yolo", "labels", keys).value().job.cases(0).id();
  };
  EXPECT_EQ(id_with(""), id_with("resize = 'letterbox'"));
  EXPECT_NE(id_with(""), id_with("resize = 'stretch'"));
  EXPECT_THAT(Sent(plan, "labels"), HasSubstr("[12,0,8,32]"));
  EXPECT_EQ(Sent(TryPlan("yolo", "labels", "resize = 'stretch'").value(),
                 "model_input0"),
            std::string(32 * kRow, 0));
}

TEST_F(AnnotationsTest, AHeadIsToldByItsGridAndItsLabels) {
  const auto head = [&](const networks::Dims& output) {
    dir_.Write("yolo.onnx", Onnx({{"x", {1, 3, 160, 160}}}, {"y", output}));
    return Sent(TryPlan("yolo", "coco.json", "first_label = 5").value(),
                "plan");
  };
  EXPECT_THAT(head({1, 84, 525}),
              HasSubstr(R"(false,"transposed":true,"fields":84)"));
  EXPECT_THAT(head({1, 525, 84}),
              HasSubstr(R"(false,"transposed":false,"fields":84)"));
  EXPECT_THAT(head({1, 1575, 85}),
              HasSubstr(R"(true,"transposed":false,"fields":85)"));
  EXPECT_THAT(head({1, 7, 1575}),
              HasSubstr(R"(true,"transposed":true,"fields":7)"));
  EXPECT_THAT(head({1, 6, -1}),
              HasSubstr(R"(false,"transposed":true,"fields":6)"));
  EXPECT_THAT(head({1, 300, 6}), HasSubstr(R"("kind":"chosen")"));
}

TEST_F(AnnotationsTest, LabelsThatDoNotFitTheModelAreRefused) {
  EXPECT_THAT(ErrorOf(TryPlan("yolo", "masks")),
              HasSubstr("masks has masks, but"));
  EXPECT_THAT(ErrorOf(TryPlan("segmenter", "labels")),
              HasSubstr("labels has boxes, but"));
  EXPECT_THAT(ErrorOf(TryPlan("yolo", "labels", "resize = 'crop'")),
              HasSubstr("a crop hides"));
  EXPECT_THAT(ErrorOf(TryPlan("yolo", "labels", "expect = { mean_iou = 1 }")),
              HasSubstr("needs a segmenter"));
  WriteModel("wide.onnx", {1, 12, 21});
  EXPECT_THAT(
      ErrorOf(TryPlan("wide", "coco.json")),
      HasSubstr("lists 2 classes, but wide.onnx has 8; give `class_names`"));
  dir_.Write("labels/a.txt", "2 0.5 0.5 0.5 1");
  EXPECT_THAT(ErrorOf(TryPlan("yolo", "labels")), HasSubstr("whose last is 1"));
  dir_.Write("masks/a.png", Png(4, 8, PngColours::kGrey, "\1\2\3\xff"));
  EXPECT_THAT(ErrorOf(TryPlan("segmenter", "masks")),
              HasSubstr("masks/a.png has the label 3"));
  EXPECT_TRUE(TryPlan("segmenter", "masks", "first_label = 1").ok());
}

TEST_F(AnnotationsTest, LabelsThatDoNotFitTheImagesAreRefused) {
  EXPECT_THAT(RefusalOfCoco("a.bmp", "b.bmp"),
              HasSubstr("does not list the image a.bmp"));
  EXPECT_THAT(RefusalOfCoco(": 4", ": 8"), HasSubstr("is 8x1, but it is 4x1"));
  EXPECT_THAT(RefusalOfCoco("1, 0, 2, 1", "0.2, 0, 0.5, 1"),
              HasSubstr("fractions"));
  EXPECT_THAT(RefusalOfCoco("\"bbox", "\"caption"),
              HasSubstr("without a \"category_id\""));
  EXPECT_THAT(RefusalOfCoco("_id\": 5", "_id\": 6"),
              HasSubstr("the category 6"));
  EXPECT_THAT(RefusalOfCoco("_id\": 9", "_id\": 8"), HasSubstr("has no box"));
  dir_.Write("labels/a.txt", "\n1 2 0.5 2 1");
  EXPECT_THAT(ErrorOf(TryPlan("yolo", "labels")), HasSubstr("a.txt, line 2"));
  dir_.Write("masks/a.png", Png(2, 8, PngColours::kGrey, "\1\2"));
  EXPECT_THAT(ErrorOf(TryPlan("segmenter", "masks")),
              HasSubstr("is 2x1, but a.bmp is 4x1"));
  dir_.Write("masks/a.png", Png(4, 8, PngColours::kRgb, "rgbrgbrgbrgb"));
  EXPECT_THAT(ErrorOf(TryPlan("segmenter", "masks")),
              HasSubstr("it holds colours"));
  dir_.Write("images/0.bmp", Bmp({0}));
  dir_.Write("images/1.bmp", Bmp({0}));
  dir_.Write("labels/a.txt", "");
  EXPECT_THAT(ErrorOf(TryPlan("yolo", "labels")),
              HasSubstr("no file for 2 of 3"));
  EXPECT_THAT(ErrorOf(TryPlan("segmenter", "masks")),
              HasSubstr("0.bmp has no mask"));
  EXPECT_THAT(ErrorOf(TryPlan("yolo", "images")),
              HasSubstr("has no labels for"));
}

TEST(Masks, GiveTheirStoredNumbersAtEveryDepth) {
  const auto labels = [](char depth, PngColours colours,
                         const std::string& row) {
    return annotations::ParseMask(Png(4, depth, colours, row), "m",
                                  {"a", {1, 4, 3}})
        .value()
        .labels;
  };
  const std::string counting = Stored("u1", {0, 1, 2, 3});
  EXPECT_EQ(labels(2, PngColours::kGrey, "\x1b"), counting);
  EXPECT_EQ(labels(2, PngColours::kPalette, "\x1b"), counting);
  EXPECT_EQ(labels(8, PngColours::kPalette, counting), counting);
  EXPECT_EQ(
      labels(16, PngColours::kGrey, Stored("u1", {0, 0, 0, 7, 0, 255, 9, 9})),
      Stored("u1", {0, 7, 255, 255}));
}

TEST(YoloText, ReadsAsPeopleSaveIt) {
  for (const char* text : {"3 0.5 0.25 0.5 0.25",
                           "\xef\xbb\xbf"
                           "3\t0,5\t0,25\t0,5\t0,25\r\n\r\n",
                           "# made by hand\n3.0e+00,.5,.25,.5,.25",
                           "3 .25 .125 .75 .125 .5 .375"}) {
    const std::vector<annotations::Box> boxes =
        annotations::ParseYoloText(text, "t", {80, 40, 3}).value();
    ASSERT_EQ(boxes.size(), 1) << text;
    EXPECT_THAT(boxes[0], ::testing::FieldsAre(3, 10, 10, 20, 20, false))
        << text;
  }
}

TEST(CocoJson, BoxesOnTheStoredPixelsAreTurnedWithThePicture) {
  const auto box = [](int orientation) {
    return annotations::ParseCocoJson(
               absl::StrReplaceAll(kCocoFile,
                                   {{"1, 0, 2, 1", "0, 0, 3, 0.25"}}),
               "c", {{"a.bmp", {4, 1, 3}, orientation}})
        .value()
        .pictures[0]
        .boxes[0];
  };
  EXPECT_THAT(box(6), ::testing::FieldsAre(5, 0.75, 0, 0.25, 3, false));
  EXPECT_THAT(box(8), ::testing::FieldsAre(5, 0, 1, 0.25, 3, false));
}

TEST(Numbering, FollowsTheCustomOfTheUsualModels) {
  const google::protobuf::Struct none;
  const auto classes = [&](int64_t label, std::map<int64_t, std::string> names,
                           const annotations::DetectorClasses& detector) {
    const int64_t first = names.empty() ? 0 : 1;
    return annotations::ChooseNumbering(
               {"l", {{.boxes = {{label}}}}, std::move(names), first}, detector,
               catalog::Params(none), "")
        .value()
        .classes;
  };
  const annotations::DetectorClasses yolo{"m", 80, false, true};
  const annotations::DetectorClasses ssd{"m", 91, true};
  EXPECT_THAT(classes(18, {{18, "dog"}}, yolo), ElementsAre(Pair(18, 16)));
  EXPECT_THAT(classes(1, {{1, "Sofa"}}, yolo), ElementsAre(Pair(1, 57)));
  EXPECT_THAT(classes(16, {}, yolo), ElementsAre(Pair(16, 16)));
  EXPECT_THAT(classes(18, {{18, "dog"}}, ssd), ElementsAre(Pair(18, 17)));
  EXPECT_THAT(classes(79, {}, ssd), ElementsAre(Pair(79, 89)));
  EXPECT_THAT(classes(16, {}, {"m", 21, true}), ElementsAre(Pair(16, 16)));
  EXPECT_THAT(classes(2, {{1, "cat"}, {2, "dog"}}, {"m", 3, true}),
              ElementsAre(Pair(2, 1)));
}

TEST(Spool, KeepsLargeContentOutOfMemory) {
  cases::PlanFiles files;
  cases::Spool spool;
  std::string whole;
  for (const char letter : {'a', 'b', 'c'}) {
    const std::string piece(700'000, letter);
    whole += piece;
    ASSERT_TRUE(spool.Append(piece).ok());
  }
  std::move(spool).AddTo(files);
  const cases::PlanFile& file = files.at(pki::Sha256Of(whole));
  EXPECT_EQ(file.content, "");
  EXPECT_TRUE(file.Read(5, SIZE_MAX).value() == whole.substr(5));
}

}  // namespace
}  // namespace boardbench
