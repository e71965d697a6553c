// Suites that the command line gives.

#include <filesystem>
#include <string>
#include <vector>

#include "common/base/param_text.h"
#include "coordinator/plan/plan.h"
#include "coordinator/suite/command_suite.h"
#include "coordinator/suite/model_suite.h"
#include "tests/support/support.h"

namespace boardbench {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;
using ::testing::StartsWith;

absl::StatusOr<suite::Suite> SuiteSetting(
    const std::vector<std::string>& keys) {
  return suite::CommandSuite({.arguments = {"true"}, .keys = keys});
}

std::vector<std::string> LabelsAndIds(const suite::Suite& suite) {
  const plan::Plan plan = plan::MakePlan(suite).value();
  std::vector<std::string> cases;
  for (const v1::Case& job_case : plan.job.cases())
    cases.push_back(job_case.label() + " " + job_case.id());
  return cases;
}

TEST(FlagCaseTest, ItsTextIsASuiteFileWithTheSameCasesInTheSameOrder) {
  ASSERT_OK_AND_ASSIGN(
      const suite::Suite suite,
      suite::CommandSuite(
          {.arguments = {"echo", "a \"b\"\n", "{z}{a}"},
           .metrics = {"my.loss=loss (\\S+)"},
           .time = "took (.*)",
           .keys = {"env.Z=[1,2]",
                    "params={z={from=1.0,to=2,times=1.5}, a=[0.1,1e30]}",
                    "env.A=['x', false]", "timeout=1h", "name = mine"}}));
  EXPECT_THAT(suite.text, HasSubstr("a = [0.1, 1e+30]"));
  const std::vector<std::string> cases = LabelsAndIds(suite);
  ASSERT_EQ(cases.size(), 16U);
  EXPECT_THAT(cases[1], StartsWith("mine"));
  EXPECT_THAT(cases[1], HasSubstr("a=1e+30"));
  EXPECT_EQ(LabelsAndIds(suite::ParseSuite(suite.text, "s.toml", ".").value()),
            cases);
}

TEST(FlagCaseTest, AVariableGetsItsValueAsItWasTyped) {
  const auto text = [](const std::string& entry) {
    return SuiteSetting({entry}).value().text;
  };
  EXPECT_THAT(text("env.PYTHON=3.10"), HasSubstr("\"3.10\""));
  EXPECT_THAT(text("env.MASK=0x10"), HasSubstr("\"0x10\""));
  EXPECT_THAT(text("env.THREADS=4"), HasSubstr("THREADS = 4"));
  EXPECT_THAT(text("env.GONE=false"), HasSubstr("GONE = false"));
  EXPECT_THAT(ErrorOf(SuiteSetting({"a.b=1\n[env]"})), HasSubstr("KEY=VALUE"));
}

// Of each case: its arguments, variables and parameters.
std::vector<std::string> Given(const suite::Suite& suite) {
  const plan::Plan plan = plan::MakePlan(suite).value();
  std::vector<std::string> given;
  for (const v1::Case& job_case : plan.job.cases()) {
    std::string& text = given.emplace_back();
    for (const char* key : {"command", "env", "params"}) {
      const auto& fields = job_case.params().fields();
      if (fields.contains(key)) text += ParamLiteral(fields.at(key));
    }
  }
  return given;
}

absl::StatusOr<suite::Suite> CommandFile(const std::string& lines) {
  return suite::ParseSuite("[[case]]\nworkload = 'command'\n" + lines, "s.toml",
                           ".");
}

TEST(TypedNumbersTest, ACommandGetsTheDigitsThatWereWritten) {
  EXPECT_THAT(
      Given(CommandFile("command = ['echo', 'größe 1.0', 3.10, 4, 1e3]\n"
                        "env = { A = [12.0, 3.1], B = 9007199254740993 }")
                .value()),
      ElementsAre(R"(["echo", "größe 1.0", "3.10", 4, 1000])"
                  R"({A = "12.0", B = "9007199254740993"})",
                  R"(["echo", "größe 1.0", "3.10", 4, 1000])"
                  R"({A = 3.1, B = "9007199254740993"})"));
  const suite::Suite set =
      SuiteSetting({"env.B=[3.1]", "env.A=[3.10]"}).value();
  EXPECT_THAT(Given(set), ElementsAre(HasSubstr(R"(A = "3.10", B = 3.1)")));
  EXPECT_EQ(Given(suite::ParseSuite(set.text, "s.toml", ".").value()),
            Given(set));
}

TEST(TypedNumbersTest, AParameterThatMayBeAVersionIsRefused) {
  const std::string echo = "command = ['echo', '{v}']\nparams.v = ";
  EXPECT_EQ(ErrorOf(CommandFile(echo + "[3.9, 3.10]")),
            "s.toml:4: params.v = 3.10 would reach the command as 3.1; write "
            "that, or \"3.10\" in quotes");
  EXPECT_THAT(ErrorOf(SuiteSetting({"params.v=3.10"})),
              StartsWith("--set params.v: params.v = 3.10 would"));
  EXPECT_THAT(Given(CommandFile(echo + "[0.10, 2.0]").value()),
              ElementsAre(HasSubstr("{v = 0.1}"), HasSubstr("{v = 2}")));
  EXPECT_EQ(Given(CommandFile(echo + "{from=1.50, to=3}").value()).size(), 2U);
}

TEST(FlagCaseTest, AnErrorNamesItsFlag) {
  const auto error = [](const std::vector<std::string>& keys) {
    return ErrorOf(SuiteSetting(keys));
  };
  EXPECT_THAT(error({"runs=1", "timeuot=1h"}),
              StartsWith("--set timeuot: unknown key"));
  EXPECT_THAT(error({"timeout=1"}),
              StartsWith("--set timeout: timeout must be"));
  EXPECT_THAT(error({"env.A=1", "env.B=[]"}), StartsWith("--set env.B: "));
  EXPECT_THAT(error({"env.A=[1"}),
              StartsWith("--set env.A: this is not valid TOML"));
  EXPECT_EQ(error({"runs=1", "runs=2"}),
            "--set runs: runs is given already, by --set runs");
  EXPECT_THAT(error({"env={A=1}", "env.B=2"}), HasSubstr("given already"));
  for (const char* entry : {"runs", "=1", "#=1", "runs=1\ntimeout='1h'"})
    EXPECT_THAT(error({entry}), StartsWith("--set needs KEY=VALUE")) << entry;
  EXPECT_THAT(
      ErrorOf(suite::CommandSuite({.arguments = {"true"}, .metrics = {"a=("}})),
      StartsWith("--metric a: "));
  EXPECT_THAT(
      ErrorOf(suite::CommandSuite({.arguments = {"true"}, .time = "took ("})),
      StartsWith("--time: "));
  EXPECT_THAT(ErrorOf(suite::CommandSuite(
                  {.arguments = {"true"}, .outputs = {"../x"}})),
              StartsWith("--output: "));
}

TEST(FlagCaseTest, NeitherTheTextNorTheFlagsKeepASecret) {
  ASSERT_OK_AND_ASSIGN(
      const suite::Suite suite,
      SuiteSetting({"env.A_KEY=hunter2abc", "env.PASSWORD=90210555",
                    "setup=['true', '--token', 90210777]",
                    "runs=1 # hunter2abc", "timeout=1h"}));
  EXPECT_THAT(suite.set_flags,
              ElementsAre("env.A_KEY=\"{secret:A_KEY}\"",
                          "env.PASSWORD=\"{secret:PASSWORD}\"",
                          "setup=[\"true\", \"--token\", \"{secret:TOKEN}\"]",
                          "runs=1", "timeout=1h"));
  EXPECT_EQ(suite.secrets, (Secrets{{"A_KEY", "hunter2abc"},
                                    {"PASSWORD", "90210555"},
                                    {"TOKEN", "90210777"}}));
  for (const auto& [name, value] : suite.secrets)
    EXPECT_THAT(suite.text, Not(HasSubstr(value)));
}

// `resume` reads that text in the model's folder.
TEST(FlagCaseTest, AModelsTextFindsTheInputsOfTheWorkingFolder) {
  ASSERT_OK_AND_ASSIGN(
      const suite::Suite suite,
      suite::MakeModelSuite("elsewhere/net.onnx", {"input=cat.bmp"}));
  EXPECT_THAT(
      suite.text,
      HasSubstr("input = \"" + std::filesystem::absolute("cat.bmp").string()));
  EXPECT_THAT(suite.set_flags, ElementsAre("input=cat.bmp"));
}

}  // namespace
}  // namespace boardbench
