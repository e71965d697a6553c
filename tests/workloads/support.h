// Running a workload in the test's own process, or in a real runner.
#ifndef BOARDBENCH_TESTS_WORKLOADS_SUPPORT_H_
#define BOARDBENCH_TESTS_WORKLOADS_SUPPORT_H_

#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "common/json/json_lines.h"
#include "common/pki/sha256.h"
#include "proto/runner.pb.h"
#include "tests/support/support.h"
#include "workloads/backends/cpu/task.h"
#include "workloads/catalog/catalog.h"
#include "workloads/catalog/dataset.h"

namespace boardbench {

#if defined(BOARDBENCH_SANITIZED)
inline constexpr bool kSanitized = true;
#else
inline constexpr bool kSanitized = false;
#endif

inline constexpr char kRunner[] = BOARDBENCH_BIN_DIR "/boardbench-runner";

using Numbers = std::map<std::string, double>;

struct Case {
  std::string workload;
  Numbers numbers;
};

// One of each workload, at sizes that leave every loop a remainder.
inline std::vector<Case> SmallCases() {
  return {{"bandwidth", {{"n", 1003}}},
          {"linreg", {{"rows", 531}, {"features", 3}, {"steps", 50}}},
          {"matmul", {{"n", 71}}},
          {"mlp_kfold",
           {{"rows", 23},
            {"width", 19},
            {"folds", 2},
            {"batch", 7},
            {"epochs", 3}}},
          {"peak_flops", {{"n", 1003}, {"steps", 100}}},
          {"vector_add", {{"n", 1003}}}};
}

inline std::string Describe(const Case& one) {
  return one.workload + " " + testing::PrintToString(one.numbers);
}

inline v1::RoundRequest RequestFor(const Case& one) {
  v1::RoundRequest request;
  request.set_workload(one.workload);
  request.set_backend("cpu");
  for (const auto& [name, number] : one.numbers) {
    (*request.mutable_params()->mutable_fields())[name] =
        catalog::NumberValue(number);
  }
  return request;
}

inline void SetText(v1::RoundRequest& request, const std::string& name,
                    const std::string& text) {
  (*request.mutable_params()->mutable_fields())[name] =
      catalog::TextValue(text);
}

inline google::protobuf::Struct Completed(const v1::RoundRequest& request) {
  return catalog::CompleteParams(
             *catalog::FindWorkload(request.workload()).value(), "cpu",
             request.params())
      .value();
}

inline Numbers WithDefaults(const Case& one) {
  Numbers numbers;
  const google::protobuf::Struct params = Completed(RequestFor(one));
  for (const auto& [name, value] : params.fields()) {
    if (value.has_number_value()) numbers[name] = value.number_value();
  }
  return numbers;
}

inline std::unique_ptr<problem::Problem> ProblemFor(
    Case one, catalog::Dataset table = {}) {
  if (table.rows() == 0)
    return problem::MakeProblem(one.workload, {WithDefaults(one)});
  one.numbers["rows"] = table.rows();
  one.numbers["features"] = table.features;
  return problem::MakeProblem(one.workload, {WithDefaults(one), &table});
}

inline std::string DigestOf(const problem::Problem& problem) {
  pki::Sha256 hash;
  for (const auto input : problem.Inputs()) hash.UpdateValues(input);
  return hash.Finish();
}

struct CpuChoice {
  cpu::Isa isa = cpu::SupportedIsas().back();
  int threads = 1;
  cpu::Caches caches;
};

inline std::vector<float> Solve(const std::string& workload,
                                const problem::Problem& problem,
                                const CpuChoice& choice = {}) {
  cpu::Cpu cpu(choice.isa, choice.caches, choice.threads);
  const auto task = cpu::MakeCpuTask(workload, problem, cpu);
  task->Repeat(1);
  return {task->output().begin(), task->output().end()};
}

inline problem::CheckResult SolveAndCheck(const Case& one,
                                          const catalog::Dataset& table = {},
                                          const CpuChoice& choice = {}) {
  const auto problem = ProblemFor(one, table);
  return problem->Check(Solve(one.workload, *problem, choice),
                        problem->Reference());
}

struct Finished {
  int exit_code = -1;
  std::string output;
};

// Runs a shell command with a socket as descriptor `fd`, sends it `input`, and
// collects what comes back.
inline Finished Converse(const std::string& command, int fd = STDOUT_FILENO,
                         const std::string& input = "") {
  int ends[2];
  EXPECT_EQ(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends), 0);
  const os::Fd near(ends[0]);
  os::Fd far(ends[1]);
  EXPECT_OK(os::WriteAll(near.get(), input, "the socket"));
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, far.get(), fd);
  const char* arguments[] = {"sh", "-c", command.c_str(), nullptr};
  pid_t child = 0;
  EXPECT_EQ(posix_spawnp(&child, "sh", &actions, nullptr,
                         const_cast<char**>(arguments), environ),
            0);
  posix_spawn_file_actions_destroy(&actions);
  far.Close();

  Finished finished;
  char chunk[4096];
  for (ssize_t size = 0; (size = read(near.get(), chunk, sizeof chunk)) > 0;) {
    finished.output.append(chunk, size);
  }
  int status = 0;
  waitpid(child, &status, 0);
  if (WIFEXITED(status)) finished.exit_code = WEXITSTATUS(status);
  return finished;
}

inline bool Installed(const std::string& program) {
  return Converse("command -v " + program).exit_code == 0;
}

// `prefix` is shell text that goes before the runner's path.
inline v1::RoundReport AskRunner(const std::string& line,
                                 const std::string& prefix = "") {
  const Finished finished =
      Converse(prefix + " '" + kRunner + "'", json::kRunnerChannelFd, line);
  EXPECT_EQ(finished.exit_code, 0);
  v1::RoundReport report;
  EXPECT_OK(json::ParseJsonLine(finished.output, report));
  return report;
}

inline v1::RoundReport AskRunner(const v1::RoundRequest& request,
                                 const std::string& prefix = "") {
  return AskRunner(json::ToJsonLine(request).value(), prefix);
}

}  // namespace boardbench

#endif  // BOARDBENCH_TESTS_WORKLOADS_SUPPORT_H_
