// From models, inputs and labels to what a device is sent.

#include <limits>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "coordinator/inputs/networks/model.h"
#include "coordinator/inputs/samples/array_file.h"
#include "coordinator/inputs/samples/image.h"
#include "coordinator/inputs/samples/labels.h"
#include "coordinator/plan/plan.h"
#include "coordinator/suite/model_suite.h"
#include "coordinator/suite/suite.h"
#include "tests/support/model_files.h"
#include "tests/support/support.h"

namespace boardbench {
namespace {

using model_files::Bmp;
using model_files::Ir;
using model_files::LiteRt;
using model_files::Npy;
using model_files::Onnx;
using model_files::Stored;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

class InferenceTest : public ::testing::Test {
 protected:
  InferenceTest() {
    dir_.Write("net.tflite", LiteRt({1, 2, 2, 3}, {1, 1001}));
    dir_.Write("net_edgetpu.tflite",
               LiteRt({1, 2, 2, 3}, {1, 1001}, "edgetpu-custom-op"));
    dir_.Write("net.onnx", Onnx({{"x", {-1, 3, 2, 2}}}, {"y", {-1, 1000}}));
  }

  absl::StatusOr<plan::Plan> TryPlan(const std::string& keys) {
    ASSIGN_OR_RETURN(
        const suite::Suite suite,
        suite::ParseSuite("[[case]]\nworkload = 'inference'\n" + keys, "s.toml",
                          dir_.path()));
    return plan::MakePlan(suite);
  }

  v1::Case First(const std::string& keys) {
    return TryPlan(keys).value().job.cases(0);
  }

  std::string Sent(const std::string& keys, const std::string& file) {
    const plan::Plan plan = TryPlan(keys).value();
    const v1::FileRef& sent = plan.job.cases(0).files().at(file);
    return plan.files.at(sent.sha256()).Read(0, sent.size_bytes()).value();
  }

  std::vector<std::string> Backends(const std::string& keys) {
    const plan::Plan plan = TryPlan(keys).value();
    std::vector<std::string> found;
    for (const v1::Case& each : plan.job.cases())
      found.push_back(each.backend());
    return found;
  }

  std::string Refusal(const std::string& keys) {
    return std::string(TryPlan(keys).status().message());
  }

  TempDir dir_;
};

TEST_F(InferenceTest, OpenVinoTakesOthersFormatsOnlyIfAsked) {
  dir_.Write("net.xml", Ir("MatMul", "Const", "FP32"));
  dir_.Write("net.bin", "weights");
  EXPECT_THAT(Backends("model = 'net.xml'"), ElementsAre("openvino"));
  EXPECT_THAT(Backends("model = 'net.tflite'\nthreads = 2"),
              ElementsAre("litert"));
  for (const std::string asking :
       {"processor = 'gpu'", "threads = { openvino = 2 }"}) {
    EXPECT_THAT(Backends("model = 'net.tflite'\n" + asking),
                ElementsAre("litert", "openvino"));
  }
  EXPECT_THAT(Refusal("model = 'net.xml'\nbackend = 'litert'"),
              HasSubstr("is an OpenVINO IR model, which litert cannot run; "
                        "choose the back end openvino"));
}

TEST_F(InferenceTest, AnIrIsReadAndGoesWithItsWeights) {
  dir_.Write("net.xml", Ir("MatMul", "Const", "FP16"));
  EXPECT_THAT(Refusal("model = 'net.xml'"), HasSubstr("net.bin"));
  dir_.Write("net.bin", "weights");
  const v1::Task task = First("model = 'net.xml'\nbatch = 3").task();
  EXPECT_EQ(absl::StrCat(task.precision(), " ", task.batch(), " of ",
                         task.input_shape(), " to ", task.output_shape()),
            "fp16 3 of 8 to 2");
  EXPECT_EQ(Sent("model = 'net.xml'", "model_weights0"), "weights");
}

TEST(IrTest, ItsGraphIsFollowedAsOnnxsIs) {
  const auto read = [](const std::string& step, const std::string& gives) {
    return networks::ParseModel(Ir(step, "Parameter", "I64", gives), "m")
        .value();
  };
  const networks::Model plain = read("Gather", "FP32");
  EXPECT_EQ(plain.inputs[0].name + plain.inputs[1].name + plain.outputs[0].name,
            "xwy");
  EXPECT_FALSE(plain.inputs[1].steering);
  EXPECT_TRUE(read("Broadcast", "FP32").inputs[1].steering);
  EXPECT_EQ(read("MatrixNms", "FP32").outputs[0].selected_by,
            "NonMaxSuppression");
  EXPECT_THAT(read("RandomUniform", "FP32").random_operators,
              ElementsAre("RandomUniform"));
  EXPECT_TRUE(read("ReadValue", "FP32").keeps_state);
  EXPECT_EQ(read("FakeQuantize", "FP32").precision, "int8");
  EXPECT_TRUE(read("FakeQuantize", "I8").outputs[0].is_real());
}

TEST(IrTest, ADamagedOneIsRefused) {
  const std::string sound = Ir("MatMul", "Const", "FP32");
  std::string deep = "<net version='11'>";
  for (int i = 0; i < 100'000; ++i) deep += "<a>";
  for (const std::string& bytes :
       {sound.substr(0, sound.size() / 2), deep,
        absl::StrReplaceAll(sound, {{"from-port=\"2\"", "from-port=\"9\""}}),
        absl::StrReplaceAll(sound, {{"to-port=\"1\"", "to-port=\"9\""}})}) {
    EXPECT_THAT(
        std::string(networks::ParseModel(bytes, "m").status().message()),
        HasSubstr("it is damaged"));
  }
}

TEST_F(InferenceTest, OutputsOfUnknownScaleAreSetBesideNoOthers) {
  dir_.Write("net.xml", Ir("FakeQuantize", "Const", "FP32", "I8"));
  dir_.Write("net.bin", "weights");
  dir_.Write("floats.onnx", Onnx({{"x", {-1, 8}}}, {"y", {-1, 2}}));
  EXPECT_TRUE(TryPlan("model = 'net.xml'").ok());
  for (const char* keys : {"model = 'net.xml'\nreference = 'floats.onnx'",
                           "model = 'floats.onnx'\nreference = 'net.xml'"})
    EXPECT_THAT(Refusal(keys),
                HasSubstr("net.xml does not say what its 8-bit"));
}

TEST_F(InferenceTest, AnUnreadModelHasItsOriginalsEndsOrThoseOfShape) {
  dir_.Write("net.hef", "compiled");
  const std::string hailo = "model = 'net.hef'\nbackend = 'hailo'\n";
  EXPECT_THAT(Refusal(hailo), HasSubstr("only its runtime can read net.hef"));
  const v1::Case shaped = First(hailo + "shape = '2x3x4x5'\ndtype = 'int8'");
  EXPECT_EQ(absl::StrCat(shaped.task().precision(), " ", shaped.task().batch(),
                         " of ", shaped.task().input_shape()),
            "int8 2 of 4x5x3");
  EXPECT_FALSE(shaped.files().contains("reference"));

  const std::string table =
      "model = { litert = 'net.tflite', onnxruntime = 'net.onnx', hailo = "
      "'net.hef' }\n";
  EXPECT_THAT(Backends(table), ElementsAre("litert", "onnxruntime", "hailo"));
  for (const std::string& keys :
       {hailo + "reference = 'net.onnx'", table + "backend = 'hailo'"}) {
    EXPECT_EQ(Sent(keys, "model"), "compiled");
    EXPECT_EQ(First(keys).files().at("reference").sha256(),
              First("model = 'net.onnx'").task().model_sha256());
    EXPECT_EQ(First(keys).task().classes(), 1000);
  }
}

TEST_F(InferenceTest, AnUnreadModelsWeightsGoWithIt) {
  dir_.Write("net.param", "layers");
  dir_.Write("net.bin", "usual");
  dir_.Write("other.weights", "named");
  const std::string keys =
      "model = 'net.param'\nbackend = 'ncnn'\nshape = '1x8'\n";
  EXPECT_EQ(Sent(keys, "model_weights0"), "usual");
  EXPECT_EQ(Sent(keys + "weights = 'other.weights'", "model_weights0"),
            "named");
  EXPECT_THAT(Refusal(keys + "weights = 'absent'"), HasSubstr("absent"));
}

TEST_F(InferenceTest, AnOutsideRuntimesNameIsNoPathAndNoSlip) {
  for (const char* name :
       {"../x", "/tmp/x", "a/b", "x.py", "_x", "X", "cuda"}) {
    EXPECT_THAT(
        Refusal(absl::StrCat("model = 'net.onnx'\nbackend = '", name, "'")),
        HasSubstr("has no back end"));
  }
  for (const char* keys : {"model = 'net.onnx'\nbackend = 'openvnio'",
                           "model = { openvnio = 'net.onnx' }"})
    EXPECT_THAT(Refusal(keys), HasSubstr("did you mean \"openvino\"?"));
  EXPECT_THAT(
      Refusal("model = 'net.onnx'\nbackend = 'ncnn'\nthreads = { ncn = 2 }"),
      HasSubstr("did you mean \"ncnn\"?"));
}

TEST_F(InferenceTest, ACaseGoesToTheBackEndsThatTakeItsModel) {
  ASSERT_OK_AND_ASSIGN(
      const plan::Plan plan,
      TryPlan("model = ['net.tflite', 'net_edgetpu.tflite', 'net.onnx']"));
  std::vector<std::string> found;
  for (const v1::Case& each : plan.job.cases())
    found.push_back(each.backend() + " " +
                    catalog::Params(each.params()).Text("model"));
  EXPECT_THAT(found,
              ElementsAre("litert net.tflite", "edgetpu net_edgetpu.tflite",
                          "onnxruntime net.onnx", "tensorrt net.onnx"));
}

TEST_F(InferenceTest, TheFormsOfATableAreOneTaskWithOneFileOfPixels) {
  dir_.Write("a.bmp", Bmp({10, 200, 30}));
  ASSERT_OK_AND_ASSIGN(
      const plan::Plan plan,
      TryPlan("model = { edgetpu = 'net_edgetpu.tflite', tensorrt = 'net.onnx' "
              "}\ninput = 'a.bmp'\ndtype = { tensorrt = 'fp16' }"));
  ASSERT_EQ(plan.job.cases_size(), 2);
  const v1::Case& tpu = plan.job.cases(0);
  const v1::Case& gpu = plan.job.cases(1);
  EXPECT_EQ(tpu.files().at("model_input0").sha256(),
            gpu.files().at("model_input0").sha256());
  EXPECT_EQ(tpu.files().at("reference").sha256(),
            First("model = 'net.tflite'").task().model_sha256());
  for (const v1::Case* each : {&tpu, &gpu}) {
    EXPECT_EQ(each->task().name(), "net");
    EXPECT_EQ(each->task().input_shape(), "2x2x3");
    EXPECT_EQ(each->task().classes(), 1000);
  }
  EXPECT_EQ(tpu.task().network(), gpu.task().network());
  EXPECT_EQ(tpu.task().precision() + gpu.task().precision(), "int8fp16");
}

TEST_F(InferenceTest, AModelHasOneCaseIdWhereverItLies) {
  const os::Path copy = dir_.Write("copy/net.tflite", LiteRt({1, 5}, {1, 2}));
  const auto id = [](const os::Path& model) {
    return plan::MakePlan(suite::MakeModelSuite(model, {}).value())
        .value()
        .job.cases(0)
        .id();
  };
  EXPECT_EQ(id(copy), id(dir_.path() / "net.tflite"));
}

TEST_F(InferenceTest, RandomInputFollowsItsSeed) {
  // The top bytes of MT19937's first numbers for the seed 1.
  EXPECT_EQ(Sent("model = 'net.tflite'", "model_input0").substr(0, 3),
            Stored("u1", {106, 255, 184}));
  EXPECT_NE(Sent("model = 'net.tflite'\nseed = 2", "model_input0"),
            Sent("model = 'net.tflite'", "model_input0"));
}

TEST_F(InferenceTest, ValuesFollowTheLayoutAndQuantisationOfTheInput) {
  dir_.Write("v.npy", Npy("f8", {2, 2, 3}, {0.5, -1, 9, 0.25}));
  EXPECT_EQ(Sent("model = 'net.tflite'\ninput = 'v.npy'", "model_input0")
                .substr(0, 5),
            Stored("u1", {192, 0, 255, 160, 128}));
  EXPECT_EQ(Sent("model = 'net.onnx'\ninput = 'v.npy'", "model_input0"),
            Stored("f4", {0.5, 0.25, 0, 0, -1, 0, 0, 0, 9, 0, 0, 0}));
}

TEST_F(InferenceTest, DynamicSizesComeFromTheSuiteOrTheInput) {
  dir_.Write("free.onnx", Onnx({{"x:0", {-1, 3, -1, -1}}}, {"y", {-1, 2}}));
  dir_.Write("a.bmp", Bmp({1, 2, 3, 4, 5}));
  const v1::Task chosen =
      First("model = 'free.onnx'\nshape = 'x:0:4x3x8x6'").task();
  EXPECT_EQ(chosen.input_shape(), "8x6x3");
  EXPECT_EQ(chosen.batch(), 4);
  EXPECT_EQ(First("model = 'free.onnx'\ninput = 'a.bmp'").task().input_shape(),
            "1x5x3");
  EXPECT_THAT(ErrorOf(TryPlan("model = 'free.onnx'")),
              HasSubstr("dynamic shape 1x3x?x?"));
}

TEST_F(InferenceTest, LabelsCountABackgroundOnlyIfEveryModelOfTheTaskHasOne) {
  dir_.Write("a.bmp", Bmp({1}));
  dir_.Write("l.txt", "285\n");
  const auto first_label = [&](const std::string& model) {
    const v1::Case made =
        First("input = 'a.bmp'\nlabels = 'l.txt'\nmodel = " + model);
    return catalog::Params(made.params()).Integer("first_label");
  };
  EXPECT_EQ(first_label("'net.tflite'"), 1);
  EXPECT_EQ(first_label("{ litert = 'net.tflite', tensorrt = 'net.onnx' }"), 0);
}

TEST_F(InferenceTest, TheFirstFewOfAFolderComeFromEveryClass) {
  dir_.Write("two.onnx", Onnx({{"x", {1, 1, 1, 1}}}, {"y", {1, 2}}));
  for (const char* name : {"cat/1.bmp", "cat/2.BMP", "dog/1.bmp", "dog/2"})
    dir_.Write(os::Path("pets") / name, Bmp({1}));
  dir_.Write("pets/cat/._1.bmp", "not an image");
  const std::string keys = "model = 'two.onnx'\ninput = 'pets'\ncount = 3\n";
  EXPECT_EQ(Sent(keys, "labels"), Stored("i4", {0, 1, 0}));
  dir_.Write("names.txt", "dog\ncat\n");
  EXPECT_EQ(Sent(keys + "labels = 'names.txt'", "labels"),
            Stored("i4", {1, 0, 1}));
}

TEST_F(InferenceTest, MistakesAreExplained) {
  dir_.Write("fixed.onnx", Onnx({{"a", {1, 4}}, {"b", {1, 4}}}, {"y", {1, 4}}));
  dir_.Write("qdq.onnx",
             Onnx({{"x", {1, 4}}}, {"y", {1, 4}}, "DequantizeLinear"));
  dir_.Write("lfs.onnx", "version https://git-lfs.github.com/spec/v1\n");
  dir_.Write("a.bmp", Bmp({1}));
  dir_.Write("v.npy", Npy("f4", {2, 2, 3}));
  dir_.Write("only/a.npy", Npy("f4", {4}));
  dir_.Write("two.txt", "1\n2\n");
  dir_.Write("high.txt", "1000\n");
  const std::pair<const char*, const char*> mistakes[] = {
      {"'absent.onnx'", "No such file"},
      {"'lfs.onnx'", "git lfs pull"},
      {"'net.onnx'\nbackend = 'litert'", "is an ONNX model"},
      {"{ edgetpu = 'net.tflite' }", "no Edge TPU operator"},
      {"'net_edgetpu.tflite'\nbackend = 'litert'", "compiled for an Edge TPU"},
      {"'net_edgetpu.tflite'\nbatch = 2", "one input at a time"},
      {"'net_edgetpu.tflite'\ntpu = 'usb:'", "as in \"usb:1\""},
      {"'net.tflite'\ndtype = 'fp16'", "in its own int8"},
      {"'qdq.onnx'\nbackend = 'tensorrt'\ndtype = 'fp16'", "in its own int8"},
      {"'net.onnx'\ndla = 0\ndtype = 'fp32'", "DLA has no fp32"},
      {"'net.onnx'\nshape = '1x3x4x4'", "has the shape ?x3x2x2"},
      {"'net.onnx'\nshape = '2x3x2x2'\nbatch = 3", "different batches"},
      {"'fixed.onnx'\nbatch = 2", "fixed batch of 1"},
      {"'fixed.onnx'\ninput = 'a.bmp'", "has 2 inputs"},
      {"'fixed.onnx'\ninput = 'only'", "has no b.npy"},
      {"'qdq.onnx'\ninput = 'a.bmp'", "not that of an image"},
      {"'net.onnx'\ninput = 'v.npy'\nnormalize = 'unit'", "only pixels"},
      {"'net.onnx'\nmean = '1, 2'", "for 2 channels"},
      {"'net.onnx'\nreference = 'v.npy'", "has 1000 for each input"},
      {"'net.onnx'\nreference = 'qdq.onnx'", "takes 1 of 4"},
      {"'net.onnx'\ninput = 'a.bmp'\nlabels = 'two.txt'",
       "has 2 labels, but a.bmp has 1 input"},
      {"'net.onnx'\ninput = 'a.bmp'\nlabels = 'high.txt'", "are 0 to 999"},
  };
  for (const auto& [keys, phrase] : mistakes)
    EXPECT_THAT(ErrorOf(TryPlan(absl::StrCat("model = ", keys))),
                HasSubstr(phrase))
        << keys;
}

TEST(Models, AnOnnxModelCutAnywhereIsRefused) {
  const std::string whole = Onnx({{"x", {1, 4}}}, {"y", {1, 4}});
  EXPECT_OK(networks::ParseModel(whole, "m"));
  for (size_t size = 0; size < whole.size(); ++size)
    EXPECT_FALSE(networks::ParseModel(whole.substr(0, size), "m").ok()) << size;
}

TEST(Models, RealOnesHaveTheirPublishedEndsAndAreRefusedWhenCut) {
  if (!os::Exists(SharedData("tflite")))
    GTEST_SKIP() << "../shared/data is missing";
  const std::pair<const char*, const char*> models[] = {
      {"tflite/mobilenet_v2_1.0_224_quant.tflite",
       "int8 uint8 1x224x224x3 1x1001"},
      {"tflite/keras_lstm_mnist_ptq_edgetpu.tflite", "int8 uint8 1x28x28 1x10"},
      {"tflite/pretrainedResnet.tflite", "fp32 float32 ?x32x32x3 ?x10"},
      {"tflite/ad01_int8.tflite", "int8 int8 ?x640 ?x640"},
      {"onnx/mnist-8.onnx", "fp32 float32 1x1x28x28 1x10"}};
  for (const auto& [name, ends] : models) {
    ASSERT_OK_AND_ASSIGN(const std::string bytes,
                         os::ReadFile(SharedData(name)));
    ASSERT_OK_AND_ASSIGN(const networks::Model model,
                         networks::ParseModel(bytes, name));
    ASSERT_EQ(model.inputs.size(), 1);
    EXPECT_EQ(absl::StrCat(model.precision, " ", model.inputs[0].type->name,
                           " ", networks::DimsText(model.inputs[0].dims), " ",
                           networks::DimsText(model.outputs[0].dims)),
              ends);
    for (const size_t size :
         {bytes.size() / 100, bytes.size() / 2, bytes.size() - 100})
      EXPECT_THAT(ErrorOf(networks::ParseModel(bytes.substr(0, size), name)),
                  HasSubstr("truncated"))
          << name << " " << size;
  }
}

TEST(ElementTypes, HalvesRoundToNearestAndIntegersStopAtTheirEnds) {
  constexpr double kEndless = std::numeric_limits<double>::infinity();
  EXPECT_EQ(
      Stored("f2", {1, -2, 0.1, 65504, 65520, 6e-8, 0, 2047.9}),
      Stored("u2", {0x3c00, 0xc000, 0x2e66, 0x7bff, 0x7c00, 1, 0, 0x6800}));
  EXPECT_EQ(networks::NumPyType('f', 2)->Read(Stored("u2", {0xb555}).data()),
            -0.333251953125);
  EXPECT_EQ(Stored("i1", {-300, 300, 2.5, -kEndless}), "\x80\x7f\x02\x80");
  EXPECT_GT(networks::NumPyType('i', 8)->Read(Stored("i8", {kEndless}).data()),
            9e18);
}

TEST(Arrays, IdxIsBigEndianAndAShortFileIsRefused) {
  const std::string idx("\0\0\x0b\x01\0\0\0\x02\x01\x02\xff\xfe", 12);
  ASSERT_OK_AND_ASSIGN(const samples::Array array,
                       samples::ParseArray(idx, "a"));
  EXPECT_THAT((std::vector{array.At(0), array.At(1)}), ElementsAre(258, -2));
  EXPECT_THAT(ErrorOf(samples::ParseArray(idx.substr(0, 11), "a")),
              HasSubstr("truncated"));
}

TEST(Images, KeepTheirPixelsUnlessResizedAndAreRefusedWhenCut) {
  const std::string image = Bmp({0, 100, 200, 50, 255});
  EXPECT_EQ(samples::DecodeImage(image, "i", {1, 5, 1}, samples::Fit::kStretch)
                .value(),
            Stored("u1", {0, 100, 200, 50, 255}));
  EXPECT_EQ(
      samples::DecodeImage(image, "i", {1, 1, 3}, samples::Fit::kCrop).value(),
      Stored("u1", {200, 200, 200}));
  EXPECT_EQ(samples::DecodeImage(Bmp({0, 200}), "i", {1, 4, 1},
                                 samples::Fit::kStretch)
                .value(),
            Stored("u1", {0, 50, 150, 200}));
  // Weights of 3:3:1 and 1:3:3, as in Pillow.
  EXPECT_EQ(samples::DecodeImage(Bmp({0, 70, 140, 210}), "i", {1, 2, 1},
                                 samples::Fit::kStretch)
                .value(),
            Stored("u1", {50, 160}));
  EXPECT_THAT(
      ErrorOf(samples::MeasureImage(image.substr(0, image.size() - 4), "i")),
      HasSubstr("truncated"));
}

TEST(LabelFiles, AreReadAsPeopleSaveThem) {
  const auto read = [](const std::string& bytes) {
    return samples::ParseLabels(bytes, "l", {"b c.jpg", "sub/a.png"}).value();
  };
  EXPECT_THAT(read("\xef\xbb\xbflabel\r\n7\r\n2.0e+00\r\n").of_inputs,
              ElementsAre(7, 2));
  EXPECT_THAT(read("a.png 7\nabsent.png 1\n./b c.jpg\t2\n").of_inputs,
              ElementsAre(2, 7));
  EXPECT_THAT(read("file;class\n\"b c.jpg\";dog\nsub/a.png;cat\n").of_inputs,
              ElementsAre(1, 0));
  EXPECT_THAT(read(Npy("f4", {2, 3}, {0, 0, 1, 1, 0, 0})).of_inputs,
              ElementsAre(2, 0));
  EXPECT_THAT(
      read("\"file\" \"label\"\n\"9\" \"a.png\" 7\n\"4\" \"b c.jpg\" 2\n")
          .of_inputs,
      ElementsAre(2, 7));
  EXPECT_THAT(read("target\nclutter\n").class_names,
              ElementsAre("target", "clutter"));
  EXPECT_THAT(read("0  cat\n1  big dog\n").class_names,
              ElementsAre("cat", "big dog"));
  EXPECT_THAT(ErrorOf(samples::ParseLabels("1\nx\n2\n", "l", {})),
              HasSubstr("\"x\" among its class numbers"));
}

TEST(LabelFiles, ATableReadsTheSameHoweverItWasSaved) {
  const std::vector<os::Path> images = {"img1.png", "img10.png", "img2.png"};
  for (const std::string table :
       {"file,label\nimg2.png,5\nimg10.png,0\nimg1.png,7\n",
        "label,file\n5,img2.png\n0,img10.png\n7,img1.png\n",
        ",file,label\n0,img2.png,5\n1,img10.png,0\n2,img1.png,7\n",
        "file,width,Label,split,\nimg2.png,3,5,test,\nimg10.png,4,0,val,\nimg1."
        "png,9,7,test,\n",
        "file,class_name,class_id\nimg2.png,dog,5\nimg10.png,ant,0\nimg1.png,"
        "cat,7\n",
        "My "
        "set,,\n,,\n,file,digit\n,img2.png,5.0\n,img10.png,0.0\n,img1.png,7."
        "0\n,,\n",
        "\"file\",\"label\"\n\"1\",\"img2.png\",5\n\"2\",\"img10.png\","
        "0\n\"3\",\"img1.png\",7\n",
        "file,label,n\nname,0-9,px\nimg2.png,5,1\nimg10.png,0,3\nimg1.png,7,"
        "2\n",
        "id,label\nimg2,5\nimg10,0\nimg1,7\n",
        "0,img2.png,5\n1,img10.png,0\n2,img1.png,7\n",
        "5,set\\img2.png\n0,set\\img10.png\n7,/home/set/img1.png"}) {
    for (const char* delimiter : {",", ";", "\t", ", "}) {
      const std::string text =
          absl::StrReplaceAll(table, {{",", delimiter}, {"\n", "\r\n"}});
      const absl::StatusOr<samples::Labels> read =
          samples::ParseLabels(text, "l", images);
      EXPECT_THAT(read.value_or(samples::Labels()).of_inputs,
                  ElementsAre(7, 0, 5))
          << text << ErrorOf(read);
    }
  }
  for (const char* table :
       {",label\n0,7\n1,0\n2,5\n", ",0\n0,7\n1,0\n2,5\n", "1;7\n2;0\n3;5\n",
        "label,split\n7,test\n0,val\n5,test\n", "7,\n0,\n5,\n",
        "digit\n7\n0\n5"}) {
    const absl::StatusOr<samples::Labels> read =
        samples::ParseLabels(table, "l", {});
    EXPECT_THAT(read.value_or(samples::Labels()).of_inputs,
                ElementsAre(7, 0, 5))
        << table << ErrorOf(read);
  }
  for (const char* names :
       {"cat, tabby\nbig dog\n", "\"cat, tabby\"\nbig dog\n",
        "index,name\n0,\"cat, tabby\"\n1,big dog\n",
        "id;label\n0;cat, tabby\n1;big dog\n"}) {
    EXPECT_THAT(samples::ParseLabels(names, "l", {})
                    .value_or(samples::Labels())
                    .class_names,
                ElementsAre("cat, tabby", "big dog"))
        << names;
  }
}

TEST(LabelFiles, WhatCouldBeReadTwoWaysIsRefused) {
  const auto error = [](const std::string& bytes,
                        const std::vector<os::Path>& images) {
    return ErrorOf(samples::ParseLabels(bytes, "l", images));
  };
  EXPECT_THAT(error("0\n1\n", {"img10.png", "img2.png"}),
              HasSubstr("img10.png may come before img2.png"));
  EXPECT_THAT(error(Npy("i4", {2}, {0, 1}), {"B.png", "a.png"}),
              HasSubstr("order is ambiguous"));
  EXPECT_EQ(error("0\n1\n", {"img02.png", "img10.png"}), "");
  EXPECT_THAT(error("a.png,3,5\nb.png,7,2\n", {"a.png", "b.png"}),
              HasSubstr("several columns"));
  EXPECT_THAT(error("a.png,3\na.png,4\n", {"a.png"}),
              HasSubstr("ambiguous about a.png"));
  EXPECT_THAT(error("a.png,3\n", {"x/a.png", "y/a.png"}),
              HasSubstr("ambiguous about x/a.png"));
  EXPECT_THAT(error("a.png,cat\nb.png,NA\n", {"a.png", "b.png"}),
              HasSubstr("\"NA\" among its class names"));
  EXPECT_THAT(error("label\ndog\ncat\n", {"a.png", "b.png"}),
              HasSubstr("may name the classes"));
  EXPECT_THAT(error("index,label\n2,7\n0,0\n1,5\n", {}),
              HasSubstr("another order"));
  EXPECT_THAT(error("file,label\na.png,\nb.png,1\n", {"a.png", "b.png"}),
              HasSubstr("no label for a.png"));
}

TEST(LabelFiles, OneOfCommentsAloneLabelsNoInput) {
  EXPECT_TRUE(
      samples::ParseLabels("#0 cat\n", "l", {"a.png"})->of_inputs.empty());
}

}  // namespace

}  // namespace boardbench
