// probe WORKLOAD THREADS [NAME VALUE]...: runs a workload once without the
// runner, so without protobuf. Prints the instruction set, or with a `dtype`
// the instruction, and the verdict on one line, and then the inputs' bytes.
#include <cctype>
#include <cstdio>
#include <string>

#include "workloads/backends/cpu/task.h"

int main(int argc, char** argv) {
  if (argc < 3) return 2;
  boardbench::problem::ProblemParams params;
  for (int i = 3; i + 1 < argc; i += 2) {
    if (std::isalpha(argv[i + 1][0]) != 0) {
      params.words[argv[i]] = argv[i + 1];
    } else {
      params.numbers[argv[i]] = std::stod(argv[i + 1]);
    }
  }
  const auto problem = boardbench::problem::MakeProblem(argv[1], params);
  boardbench::cpu::Cpu cpu(boardbench::cpu::SupportedIsas().back(), {},
                           std::stoi(argv[2]));
  cpu.stands_for_best = !params.words.contains("isa");
  const auto task = boardbench::cpu::MakeCpuTask(argv[1], *problem, cpu);
  if (!task->refusal().empty()) return std::puts(task->refusal().c_str()) < 0;
  task->Repeat(1);
  const auto verdict = problem->Check(task->output(), problem->Reference());
  std::printf("%s %s\n",
              task->details()
                  .at(params.words.contains("dtype") ? "instruction" : "isa")
                  .c_str(),
              verdict.verified() ? "verified" : verdict.reason.c_str());
  for (const auto input : problem->Inputs()) {
    std::fwrite(input.data(), 1, input.size_bytes(), stdout);
  }
  return 0;
}
