// Our own kernels on one thread, timed by Google Benchmark.
#include <benchmark/benchmark.h>

#include "workloads/backends/cpu/task.h"

namespace boardbench {
namespace {

void Matmul256(benchmark::State& state) {
  static const auto problem =
      problem::MakeProblem("matmul", {.numbers = {{"n", 256}}});
  static cpu::Cpu cpu(cpu::SupportedIsas().back(), cpu::ReadCaches("/"), 1);
  static const auto task = cpu::MakeCpuTask("matmul", *problem, cpu);
  for ([[maybe_unused]] const auto iteration : state) task->Repeat(1);
}
BENCHMARK(Matmul256)->UseRealTime();

}  // namespace
}  // namespace boardbench

int main(int argc, char** argv) {
  benchmark::Initialize(&argc, argv);
  if (benchmark::ReportUnrecognizedArguments(argc, argv)) return 1;
  benchmark::RunSpecifiedBenchmarks();
  benchmark::Shutdown();
}
