#include "workloads/backends/cpu/task.h"

#include <algorithm>
#include <cmath>

#include "workloads/backends/cpu/subnormals.h"

namespace boardbench::cpu {

std::map<std::string, CpuTaskFactory>& CpuTaskFactories() {
  static auto* const factories = new std::map<std::string, CpuTaskFactory>;
  return *factories;
}

CpuTask::CpuTask(const problem::Problem& problem, Cpu& cpu)
    : pool_(cpu.pool),
      output_(problem.OutputSize()),
      details_{{"isa", std::string(IsaName(cpu.isa))},
               {"threads", std::to_string(cpu.pool.size())}} {}

void CpuTask::Repeat(uint64_t count) {
  const FlushSubnormals flush;
  for (uint64_t done = 0; done < count; ++done) Run();
}

void CpuTask::SpoilOutput() { std::fill(output_.begin(), output_.end(), NAN); }

std::unique_ptr<CpuTask> MakeCpuTask(const std::string& workload,
                                     const problem::Problem& problem,
                                     Cpu& cpu) {
  return CpuTaskFactories().at(workload)(problem, cpu);
}

}  // namespace boardbench::cpu
