// Lists, tables, durations and `against` in suites, and the cases of commands.

#include <filesystem>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "common/base/param_text.h"
#include "coordinator/config/toml_file.h"
#include "coordinator/plan/device_job.h"
#include "coordinator/plan/plan.h"
#include "coordinator/suite/command_suite.h"
#include "coordinator/suite/sweep.h"
#include "tests/support/support.h"

namespace boardbench {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

std::string Command(const std::string& name, const std::string& keys,
                    const std::string& command = "['true']") {
  return absl::StrCat("[[case]]\nname = '", name,
                      "'\nworkload = 'command'\ncommand = ", command, "\n",
                      keys, "\n");
}

std::string Matmul(const std::string& name, const std::string& keys) {
  return absl::StrCat("[[case]]\nname = '", name,
                      "'\nworkload = 'matmul'\nbackend = 'cpu'\n", keys, "\n");
}

std::vector<std::string> LabelsOf(const v1::Job& job) {
  std::vector<std::string> labels;
  for (const v1::Case& job_case : job.cases())
    labels.push_back(job_case.label());
  return labels;
}

std::string Param(const v1::Case& job_case, const std::string& name) {
  return ParamLiteral(catalog::Params(job_case.params()).Find(name));
}

class CommandPlanTest : public ::testing::Test {
 protected:
  absl::StatusOr<plan::Plan> TryPlan(const std::string& text) {
    ASSIGN_OR_RETURN(const suite::Suite suite,
                     suite::ParseSuite(text, "s.toml", dir_.path()));
    return plan::MakePlan(suite);
  }
  v1::Job JobOf(const std::string& text) { return TryPlan(text).value().job; }
  std::set<std::string> FilesOf(const std::string& text) {
    const v1::Job job = JobOf(text);
    std::set<std::string> names;
    for (const auto& file : job.cases(0).files()) names.insert(file.first);
    return names;
  }

  TempDir dir_;
};

TEST_F(CommandPlanTest, AListIsOneValueAndAListOfListsSweeps) {
  EXPECT_EQ(
      Param(JobOf(Command("c", "", "['sleep', 0.5]")).cases(0), "command"),
      "[\"sleep\", 0.5]");
  EXPECT_EQ(Param(JobOf(Command("c", "", "'true'")).cases(0), "command"),
            "[\"true\"]");
  EXPECT_THAT(LabelsOf(JobOf(Command("c", "", "[['a', 'x'], ['b']]"))),
              ElementsAre("c command=[a x]", "c command=[b]"));
}

TEST_F(CommandPlanTest, UnitsOutputsAndDevicesKeepACasesId) {
  EXPECT_EQ(
      JobOf(Command("c", "metrics.m = 'x'")).cases(0).id(),
      JobOf(Command(
                "c",
                "metrics.m = { pattern = 'x', unit = 'W', better = 'lower' }\n"
                "outputs = 'log'\non = 'pi'"))
          .cases(0)
          .id());
  EXPECT_THAT(
      ErrorOf(TryPlan(Command("c", "on = 'a'") + Command("c", "on = 'b'"))),
      HasSubstr("repeats a case"));
  const std::pair<const char*, const char*> mistakes[] = {
      {"outputs = '../x'", "inside the scratch folder"},
      {"outputs = '**/*.json'", "name the folder"},
      {"outputs = '/etc/passwd'", "inside the scratch folder"},
      {"metrics.m = { file = '../x' }", "inside the scratch folder"},
      {"metrics.m = { pattern = 'x', file = 'y' }", "either a `pattern`"},
      {"metrics.m = { pattern = 'x', beter = 'lower' }",
       "did you mean \"better\""},
      {"metrics.m = { pattern = 'x', better = 'more' }",
       "\"higher\" or \"lower\""},
      {"metrics.m = { pattern = 'x', unit = 'fps' }\ntime = 'm'",
       "needs the unit s"},
      {"files = 'bin/{arch}/x'", "stands for `uname -m`"}};
  for (const auto& [keys, phrase] : mistakes)
    EXPECT_THAT(ErrorOf(TryPlan(Command("c", keys))), HasSubstr(phrase))
        << keys;
}

TEST_F(CommandPlanTest, AParameterFillsInAMetricsFileButNotItsPattern) {
  const v1::Job job = JobOf(Command(
      "c", "params.n = 2\nmetrics = { a = { file = '{n}.csv' }, b = 'x{n}' }"));
  EXPECT_EQ(Param(job.cases(0), "metrics"),
            R"({a = {file = "2.csv"}, b = "x{n}"})");
}

TEST_F(CommandPlanTest, EachDeviceGetsTheFilesOfItsArchitecture) {
  dir_.Write("x86_64/bench", "one");
  dir_.Write("aarch64/bench", "other");
  const v1::Job job =
      JobOf(Command("c", "files = [{ from = '{arch}/bench', to = 'bench' }]",
                    "['./bench', '{arch}', '${arch}']"));
  const v1::Case arm = plan::JobFor(job, {.name = "pi"}, "aarch64").cases(0);
  EXPECT_EQ(Param(arm, "command"), R"(["./bench", "aarch64", "${arch}"])");
  ASSERT_EQ(arm.files().size(), 1);
  EXPECT_EQ(arm.files().at("bench").size_bytes(), 5);
  EXPECT_TRUE(
      plan::JobFor(job, {.name = "old"}, "armv7l").cases(0).files().empty());
}

TEST_F(CommandPlanTest, ATablesEntriesSweepInTheOrderWritten) {
  const v1::Job job =
      JobOf(Command("c", "env = { Z = [1, 2], SAME = 'x', A = ['', false] }"));
  EXPECT_THAT(LabelsOf(job), ElementsAre("c A=\"\" Z=1", "c A unset Z=1",
                                         "c A=\"\" Z=2", "c A unset Z=2"));
  EXPECT_NE(job.cases(0).group(), "");
  EXPECT_EQ(job.cases(0).group(), job.cases(3).group());
  EXPECT_EQ(JobOf(Command("c", "env = [{ A = 1, B = 1 }, { A = 2, B = 2 }]"))
                .cases_size(),
            2);
  EXPECT_EQ(JobOf(Command("c", "env = { A = 1, B = 2 }")).cases(0).id(),
            JobOf(Command("c", "env = { B = 2, A = 1 }")).cases(0).id());
}

TEST_F(CommandPlanTest, ParametersReplaceOnlyTheirOwnMarks) {
  const v1::Job job =
      JobOf(Command("c", "params = { n = { from = 2, to = 8 } }\nenv.N = '{n}'",
                    "['awk', '{print {n}}']"));
  EXPECT_THAT(LabelsOf(job), ElementsAre("c n=2", "c n=4", "c n=8"));
  EXPECT_EQ(Param(job.cases(2), "command"), "[\"awk\", \"{print 8}\"]");
  EXPECT_EQ(Param(job.cases(2), "env"), "{N = \"8\"}");
  EXPECT_EQ(job.cases(0).group(), "");
}

TEST_F(CommandPlanTest, MistakesAreRefusedWithTheirPlace) {
  const std::pair<const char*, const char*> mistakes[] = {
      {"env = 'A=1'", "as in env = { NAME = VALUE }"},
      {"env.A = true", "false to unset it"},
      {"env.A = []", "env.A is an empty list"},
      {"setup = []", "setup names no program"},
      {"params.n = 1", "nothing uses the parameter {n}"},
      {"metrics.a = '(?<=x)1'", "not a valid regular expression"},
      {"metrics.loss = 'x'\ntime = 'los'", "did you mean \"loss\""},
      {"expect.loss = 1", "not in `metrics`"},
      {"metrics.a = 'x'\nexpect.a = { min = 2, max = 1 }", "expect a number"},
      {"tolerance = -1", "from 0 up"},
      {"files = ['../secret']", "outside the scratch folder"},
      {"files = ['*.py']", "there is no"},
      {"executables = ['a']", "unknown key"}};
  for (const auto& [keys, message] : mistakes) {
    const std::string error = ErrorOf(TryPlan(Command("c", keys)));
    EXPECT_THAT(error, HasSubstr(message));
    EXPECT_THAT(error, ::testing::StartsWith("s.toml:"));
  }
}

TEST_F(CommandPlanTest, FilesAreThoseListedOrElseThoseNamed) {
  for (const char* name :
       {"a.py", "b.py", "in.csv", "lib/x", "lib/.git/y", "python3/z"})
    dir_.Write(name, name);
  std::filesystem::create_directory_symlink(dir_.path() / "lib",
                                            dir_.path() / "lib/loop");
  const std::string command =
      "['python3', './a.py', '--data=in.csv', '/bin/sh', 'fast']";
  EXPECT_THAT(FilesOf(Command("c", "", command)),
              ElementsAre("a.py", "in.csv"));
  EXPECT_THAT(
      FilesOf(Command(
          "c", "files = ['*.py', 'lib/', { from = 'in.csv', to = 'd/e' }]",
          command)),
      ElementsAre("a.py", "b.py", "d/e", "lib/x"));
  const v1::Case before = JobOf(Command("c", "", "['./a.py']")).cases(0);
  EXPECT_EQ(Param(before, "executables"), "[\"a.py\"]");
  dir_.Write("a.py", "changed");
  EXPECT_EQ(JobOf(Command("c", "", "['./a.py']")).cases(0).id(), before.id());
}

TEST_F(CommandPlanTest, CpuVsGpuPairsEachCommandAndProbesInItsConditions) {
  const suite::Suite suite =
      suite::ParseSuite(
          Command("c", "clocks = 'max'\nenv.CUDA_VISIBLE_DEVICES = '1'"),
          "s.toml", ".")
          .value();
  const v1::Job job =
      plan::MakePlan(suite::PairCpuWithGpu(suite).value()).value().job;
  ASSERT_EQ(job.cases_size(), 4);
  EXPECT_EQ(job.cases(0).label(), "c CUDA_VISIBLE_DEVICES=\"\"");
  EXPECT_EQ(job.cases(1).label(), "c CUDA_VISIBLE_DEVICES=1");
  EXPECT_EQ(job.cases(0).group(), job.cases(1).group());
  EXPECT_EQ(job.cases(3).workload(), "launch");
  EXPECT_EQ(Param(job.cases(3), "clocks"), "\"max\"");
}

TEST_F(CommandPlanTest, AScriptFromElsewhereIsSentUnderItsOwnName) {
  const os::Path script = dir_.Write("train.py", "");
  const v1::Job job =
      plan::MakePlan(
          suite::CommandSuite({.arguments = {"/bin/sh", script}}).value())
          .value()
          .job;
  EXPECT_EQ(Param(job.cases(0), "command"), "[\"/bin/sh\", \"./train.py\"]");
  EXPECT_EQ(job.cases(0).files_size(), 1);
  EXPECT_TRUE(job.cases(0).files().contains("train.py"));
}

TEST_F(CommandPlanTest, AgainstPairsEachPointWithItsOldSelfWhichComesFirst) {
  const v1::Job job = JobOf(
      Command("new", "against = 'old'\nparams.n = [1, 2]", "['b', '{n}']") +
      Command("old", "params.n = [1, 2]", "['a', '{n}']"));
  EXPECT_THAT(LabelsOf(job),
              ElementsAre("old n=1", "new n=1", "old n=2", "new n=2"));
  for (const int old : {0, 2}) {
    EXPECT_EQ(job.cases(old + 1).against_case_id(), job.cases(old).id());
    EXPECT_EQ(job.cases(old + 1).group(), job.cases(old).group());
  }
  EXPECT_NE(job.cases(0).group(), job.cases(2).group());
}

TEST_F(CommandPlanTest, AnAgainstThatCannotBePairedIsRefused) {
  const std::string old = Matmul("old", "n = [8, 16]");
  const std::pair<std::string, const char*> mistakes[] = {
      {old + Matmul("new", "against = 'olt'"), "did you mean \"old\""},
      {Matmul("new", "against = 'new'"), "that is this case"},
      {old + Command("new", "against = 'old'"), "another workload"},
      {old + Matmul("new", "against = 'old'\nn = [8, 32]"),
       "n=32 matches no point"},
      {old + Matmul("new", "against = 'old'\nn = 64"),
       "matches several points"},
      {old + Matmul("new", "against = 'old'\nn = 8\nbudget = '1s'"),
       "the same budget"},
      {Matmul("a", "against = 'b'") + Matmul("b", "against = 'a'"),
       "in a circle"}};
  for (const auto& [text, message] : mistakes)
    EXPECT_THAT(ErrorOf(TryPlan(text)), HasSubstr(message));
}

TEST(DurationSweepTest, TimesNeedAUnitAndBecomeSeconds) {
  const catalog::ParamSpec param =
      catalog::DurationParam("pause", "", Seconds(0.001), Seconds(60));
  const auto read = [&](const std::string& value) {
    const config::TomlFile file =
        config::TomlFile::Parse("pause = " + value, "s.toml").value();
    return suite::ReadSweep(file, *file.root().get("pause"), param, {});
  };
  const suite::Sweep sweep = read("['33ms', '1m']").value();
  ASSERT_EQ(sweep.values.size(), 2);
  EXPECT_DOUBLE_EQ(sweep.values[0].number_value(), 0.033);
  EXPECT_EQ(sweep.values[1].number_value(), 60);
  EXPECT_EQ(catalog::DurationText(sweep.values[0].number_value()), "33ms");
  for (const char* wrong : {"33", "'33'", "'2m'", "'soon'"}) {
    EXPECT_THAT(ErrorOf(read(wrong)), HasSubstr("s.toml:1: pause must be"))
        << wrong;
  }
}

}  // namespace
}  // namespace boardbench
