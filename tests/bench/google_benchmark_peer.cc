// The kernel of matmul at n = 256 on one thread, timed by Google Benchmark.
#include <benchmark/benchmark.h>

#include "workloads/cpu/task.h"

namespace boardbench {
namespace {

void Matmul256(benchmark::State& state) {
  static const auto problem = MakeProblem("matmul", {.numbers = {{"n", 256}}});
  static Cpu cpu(SupportedIsas().back(), ReadCaches("/"), 1);
  static const auto task = MakeCpuTask("matmul", *problem, cpu);
  for ([[maybe_unused]] const auto iteration : state) task->Repeat(1);
}
BENCHMARK(Matmul256)->UseRealTime();

}  // namespace
}  // namespace boardbench

BENCHMARK_MAIN();
