// What is read from a model's graph, and how its inputs are chosen by that.

#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "coordinator/inputs/networks/model.h"
#include "coordinator/plan/plan.h"
#include "coordinator/suite/model_suite.h"
#include "tests/support/model_files.h"
#include "tests/support/support.h"

namespace boardbench::model_files::onnx {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::EndsWith;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

// It takes x, and gives y.
networks::Model Parsed(const std::string& nodes, const std::string& more = "") {
  return networks::ParseModel(
             Model(Input("x", kFloat, "1,8") + nodes + Output("y")) + more, "m")
      .value();
}

std::string Branches(const std::string& nodes) {
  return Subgraph("then_branch", nodes + Output("t")) +
         Subgraph("else_branch", Output("x"));
}

// Its body passes the condition on, and makes `next` from `state`.
std::string Body(const std::string& nodes) {
  return Subgraph("body", Input("i", kInt64, "") + Input("go", kBool, "") +
                              Input("state", kFloat, "") + nodes +
                              Output("go") + Output("next"));
}

TEST(ModelGraphs, RandomOperatorsCountIfTheyReachAnOutput) {
  const auto random = [](const std::string& nodes,
                         const std::string& more = "") {
    return Parsed(Integer("no", 0) + Integer("yes", 1) + nodes, more)
        .random_operators;
  };
  EXPECT_THAT(random(Node("RandomNormalLike x > r") + Node("Add x r > y")),
              ElementsAre("RandomNormalLike"));
  EXPECT_THAT(random(Node("If yes > y", Branches(Node("Bernoulli x > t")))),
              ElementsAre("Bernoulli"));
  EXPECT_THAT(random(Node("Loop yes yes x > y", Body(Node("Own state > next"))),
                     Function("Own", Node("Multinomial x > y"))),
              ElementsAre("Multinomial"));
  EXPECT_THAT(random(Node("Dropout x yes yes > y")), ElementsAre("Dropout"));
  for (const std::string& nodes :
       {Node("Dropout x > y"), Node("Dropout x yes no > y"),
        Node("Dropout x no yes > y"),
        Node("RandomUniform > r") + Node("Relu x > y"),
        Node("RandomUniform > r") + Node("Shape r > s") +
            Node("Expand x s > y")})
    EXPECT_THAT(random(nodes), IsEmpty());
  EXPECT_THAT(networks::ParseModel(Ort("Bernoulli"), "m")->random_operators,
              ElementsAre("Bernoulli"));
  EXPECT_THAT(networks::ParseModel(LiteRt({1}, {1}, "FlexMultinomial"), "m")
                  ->random_operators,
              ElementsAre("FlexMultinomial"));
}

TEST(ModelGraphs, AnOutputIsSelectedOnlyByAChoiceAmongRoundedValues) {
  const auto selected = [](const std::string& nodes) {
    return Parsed(nodes).outputs.back().selected_by;
  };
  EXPECT_EQ(selected(Node("ArgMax x > i") + Node("Gather x i > y")), "ArgMax");
  EXPECT_EQ(selected(Node("If x > y", Branches(Node("TopK x > v t")))), "TopK");
  EXPECT_EQ(selected(Node("NonZero x > i") + Node("Shape i > y")), "NonZero");
  EXPECT_EQ(selected(Node("LinearClassifier x > y scores")), "ArgMax");
  EXPECT_EQ(selected(Node("LinearClassifier x > label y")), "");
  EXPECT_EQ(selected(Node("ArgMax x > i") + Output("i") + Node("Relu x > y")),
            "");
  // How PyTorch once wrote arange, and how CLIP finds the last token.
  EXPECT_EQ(selected(Node("Shape x > s") + Node("ConstantOfShape s > c") +
                     Node("NonZero c > i") + Node("Add x i > y")),
            "");
  EXPECT_EQ(selected(Input("ids", kInt64, "1,8") + Node("ArgMax ids > i") +
                     Node("Gather x i > y")),
            "");
}

TEST(ModelGraphs, AnInputSteersIfItsValuesDecideASizeACountOrABranch) {
  const auto steers = [](const std::string& sizes, const std::string& nodes) {
    const auto steering =
        Parsed(Input("n", kInt64, sizes) + Weights("table", {99, 8}) + nodes)
            .inputs[1]
            .steering;
    return steering ? steering->step : "";
  };
  EXPECT_EQ(steers("1", Node("Add n n > m") + Node("Slice x zero m > y")),
            "Slice");
  EXPECT_EQ(
      steers("", Node("Loop n yes x > y", Body(Node("Relu state > next")))),
      "Loop");
  EXPECT_EQ(
      steers("", Node("Loop ten yes n > y", Body(Node("Tile x state > next")))),
      "Tile");
  EXPECT_EQ(steers("", Node("Equal n rate > e") +
                           Node("If e > y", Branches(Node("Relu x > t")))),
            "If");
  EXPECT_EQ(steers("2", Node("Shape n > s") + Node("Expand x s > y")), "");
  EXPECT_EQ(
      steers("1,8", Node("Gather table n > e") + Node("Range zero e > y")), "");
  EXPECT_EQ(steers("1,8", Node("Mul x n > m") + Node("MatMul m table > e") +
                              Node("Range zero e > y")),
            "");
}

TEST(ModelGraphs, WeightsInSubgraphsAreFoundAndEndlessCallsRefused) {
  const std::string outside =
      Field(2, kFloat) + Field(13, Field(1, "location") + Field(2, "w.bin"));
  EXPECT_THAT(Parsed(Node("If x > y", Branches(Weights("t", {99}, outside))))
                  .weight_files,
              ElementsAre("w.bin"));
  EXPECT_THAT(
      ErrorOf(networks::ParseModel(
          Model(Input("x", kFloat, "1") + Node("Own x > y") + Output("y")) +
              Function("Own", Node("Own x > y")),
          "m")),
      HasSubstr("recursion"));
}

class ModelInputsTest : public ::testing::Test {
 protected:
  using Keys = std::vector<std::string>;

  void Use(const std::string& graph) {
    dir_.Write("m.onnx", Model(graph + Output("y")));
  }

  absl::StatusOr<plan::Plan> TryPlan(const Keys& keys) {
    ASSIGN_OR_RETURN(const suite::Suite suite,
                     suite::MakeModelSuite(dir_.path() / "m.onnx", keys));
    return plan::MakePlan(suite);
  }
  std::string Error(const Keys& keys = {}) { return ErrorOf(TryPlan(keys)); }
  std::string Shapes(const Keys& keys = {}) {
    const v1::Task task = TryPlan(keys).value().job.cases(0).task();
    return absl::StrCat(task.batch(), " of ", task.input_shape());
  }
  std::string Sent(const std::string& file, const Keys& keys = {}) {
    const plan::Plan plan = TryPlan(keys).value();
    return plan.files.at(plan.job.cases(0).files().at(file).sha256()).content;
  }
  std::string InputKey(const std::string& name, const std::string& content) {
    return "input=" + dir_.Write(name, content).string();
  }

  TempDir dir_;
};

TEST_F(ModelInputsTest, OneNameHasOneSize) {
  Use(Input("a", kFloat, "2,batch,8") + Input("b", kInt64, "batch,tokens") +
      Input("c", kInt64, "batch,tokens + 1") + Input("d", kInt64, "tokens"));
  EXPECT_THAT(Error(), EndsWith("as in --set sizes.tokens=64"));
  EXPECT_EQ(Shapes({"sizes.tokens=5"}), "1 of 2x1x8, 5, 6, 5");
  EXPECT_EQ(Shapes({"shape=b:3x5"}), "3 of 2x3x8, 5, 6, 5");
  EXPECT_EQ(Shapes({"sizes={tokens=5,batch=3}"}), "3 of 2x3x8, 5, 6, 5");
  EXPECT_EQ(Shapes({"sizes.tokens=5", "batch=3"}), "3 of 2x3x8, 5, 6, 5");
  EXPECT_THAT(Error({"sizes.token=5"}), HasSubstr("did you mean \"tokens\""));
  EXPECT_THAT(Error({"sizes.tokens=5", "shape=b:1x6"}),
              HasSubstr("differ on \"tokens\""));
  EXPECT_THAT(Error({"sizes.batch=2", "batch=3"}),
              HasSubstr("different batches"));
  Use(Input("x", kFloat, "n,3,n,n"));
  EXPECT_EQ(Shapes({InputKey("a.bmp", Bmp({1, 2}))}), "1 of 1x2x3");
}

TEST_F(ModelInputsTest, SizesThatTheGraphImpliesNeedNotBeGiven) {
  Use(Input("x", kFloat, "?,?") + Weights("w", {6, 12}) + Node("Relu x > r") +
      Node("Gemm r w > y", Integers("transB", {1})));
  EXPECT_EQ(Shapes(), "1 of 12");
  Use(Input("x", kFloat, "n,5,7,c") + Weights("w", {8, 3, 1, 1}) +
      Node("Transpose x > t", Integers("perm", {0, 3, 1, 2})) +
      Node("Conv t w > y"));
  EXPECT_EQ(Shapes(), "1 of 5x7x3");
  Use(Input("a", kFloat, "1,9") + Input("b", kFloat, "1,?") +
      Node("Add a b > y"));
  EXPECT_EQ(Shapes(), "1 of 9, 9");
  Use(Input("x", kFloat, "?,?") +
      Node("TreeEnsembleRegressor x > y",
           Field(7, "ai.onnx.ml") + Integers("nodes_featureids", {0, 6, 2})));
  EXPECT_EQ(Shapes(), "1 of 7");
}

TEST_F(ModelInputsTest, OneMessageHasEveryFlagThatIsNeeded) {
  Use(Input("sound", kFloat, "?,?") + Input("state", kFloat, "2,?,16") +
      Input("words", kText, "1") + Input("ids", kInt64, "1,it's long") +
      Input("sr", kInt64, "") + Integer("rate", 16000) +
      Node("Equal sr rate > e") + Node("If e > y"));
  EXPECT_THAT(
      Error(),
      EndsWith(R"(as in --set input=lines.txt --set 'sizes."it'\''s long"=64' )"
               "--set shape=sound:1x512,state:2x1x16 --set values.sr=16000"));
  EXPECT_EQ(
      Sent("model_input4", {InputKey("l.txt", "a"), "sizes.\"it's long\"=64",
                            "shape=sound:1x512,state:2x1x16"}),
      Stored("i8", {16000}));
}

TEST_F(ModelInputsTest, ValuesFixAnInputBesideAFileForTheOther) {
  Use(Input("box", kInt64, "batch,2") + Input("image", kFloat, "batch,1,1,2"));
  const std::string image = InputKey("a.bmp", Bmp({9, 7}));
  EXPECT_EQ(Sent("model_input1", {image, "values.box=3"}),
            Stored("u1", {9, 7}));
  EXPECT_EQ(Sent("model_input0", {image, "values.box=3"}),
            Stored("i8", {3, 3}));
  EXPECT_EQ(Sent("model_input0", {"values.box=[4,5]"}), Stored("i8", {4, 5}));
  EXPECT_EQ(Sent("model_input0", {"batch=2", "values.box=[[4,5],[6,7]]"}),
            Stored("i8", {4, 5, 6, 7}));
  const std::pair<const char*, const char*> mistakes[] = {
      {"values.bx=1", "did you mean \"box\""},
      {"values.box=[1,2,3]", "has 3 values"},
      {"values.box=[[1,2],[3]]", "different lengths"},
      {"values.box=[]", "empty list"},
      {"values.box=1.5", "cannot take"},
      {"values.box=wide", "takes numbers"},
      {"values.box.1=2", "needs quotes"}};
  for (const auto& [key, phrase] : mistakes)
    EXPECT_THAT(Error({key}), HasSubstr(phrase)) << key;
}

TEST_F(ModelInputsTest, MadeUpValuesAreOnesThatTheGraphTakes) {
  Use(Input("ids", kInt64, "1,n") + Input("lengths", kInt64, "1") +
      Input("kinds", kInt64, "1,n") + Input("form", kInt64, "3") +
      Input("speed", kFloat, "1") + Weights("table", {1, 32}) +
      Node("Gather table kinds > e") + Node("Range lengths speed > r") +
      Node("Reshape e form > y"));
  const Keys keys = {"sizes.n=6"};
  EXPECT_EQ(Sent("model_input1", keys), Stored("i8", {6}));
  EXPECT_EQ(Sent("model_input2", keys), Stored("i8", {0, 0, 0, 0, 0, 0}));
  EXPECT_EQ(Sent("model_input3", keys), Stored("i8", {1, 1, -1}));
  EXPECT_EQ(Sent("model_input4", keys), Stored("f4", {1}));
  EXPECT_THAT(Sent("plan", keys),
              HasSubstr("--set values.lengths=6 --set 'values.form=[1,1,-1]' "
                        "--set values.speed=1"));
}

TEST_F(ModelInputsTest, EachTextTakesTheNextLineHoweverTheFileWasSaved) {
  Use(Input("words", kText, "batch,2"));
  using std::string_literals::operator""s;
  for (const std::string& lines : {"a\nb c\n\xc3\xa9\n"s,
                                   "\xef\xbb\xbf"
                                   "a\r\n\r\nb c\r\n\xc3\xa9"s,
                                   "a\nb c\n\xe9\n \n"s})
    EXPECT_EQ(Sent("model_input0", {InputKey("l.txt", lines)}),
              "a\0b c\0\xc3\xa9\0a\0\xff"s);
  EXPECT_EQ(Sent("model_input0", {"values.words=hi"}), "hi\0hi\0"s);
  EXPECT_THAT(Error({InputKey("l.txt", "\n")}), HasSubstr("has no text"));
  Use(Input("x", kFloat, "1,2"));
  EXPECT_THAT(Error({InputKey("l.txt", "1\n")}), HasSubstr("cannot use"));
}

TEST_F(ModelInputsTest, ASignatureIsTheDefaultTheOnlyOneOrAskedFor) {
  const auto use = [&](const std::vector<std::string>& signatures) {
    dir_.Write("m.onnx", LiteRt({1, 2}, {1, 2}, "other", signatures));
  };
  use({"decode", "serving_default"});
  EXPECT_THAT(Sent("plan"),
              HasSubstr(R"("signature":"serving_default","subgraph":1)"));
  EXPECT_THAT(Sent("plan", {"signature=decode"}),
              HasSubstr(R"("signature":"decode","subgraph":0)"));
  EXPECT_THAT(Error({"signature=decod"}), HasSubstr("did you mean \"decode\""));
  use({"only"});
  EXPECT_EQ(Sent("model_input0", {"values.pixels=[0.5,-1]"}),
            Stored("u1", {192, 0}));
  use({"encode", "decode"});
  EXPECT_THAT(Error(), AllOf(HasSubstr("encode, decode"),
                             EndsWith("--set signature=encode")));
}

}  // namespace
}  // namespace boardbench::model_files::onnx
