// A problem, set up to be solved on the CPU.
#ifndef BOARDBENCH_WORKLOADS_BACKENDS_CPU_TASK_H_
#define BOARDBENCH_WORKLOADS_BACKENDS_CPU_TASK_H_

#include <cstdint>
#include <map>
#include <memory>
#include <span>
#include <string>

#include "workloads/backends/cpu/caches.h"
#include "workloads/backends/cpu/isa.h"
#include "workloads/backends/cpu/thread_pool.h"
#include "workloads/problem/buffer.h"
#include "workloads/problem/problem.h"

namespace boardbench::cpu {

struct Cpu {
  Cpu(Isa chosen_isa, const Caches& its_caches, int threads)
      : isa(chosen_isa), caches(its_caches), pool(threads) {}

  Isa isa;
  Caches caches;
  ThreadPool pool;
  // The case did not name `isa`, so it means the best that the CPU can do.
  bool stands_for_best = false;
};

class CpuTask {
 public:
  // `problem` and `cpu` must outlive the task.
  CpuTask(const problem::Problem& problem, Cpu& cpu);
  virtual ~CpuTask() = default;

  // Does the whole operation `count` times. Allocates nothing.
  void Repeat(uint64_t count);
  // Fills the output with what no check passes.
  virtual void SpoilOutput();

  virtual std::span<const float> output() { return output_; }
  // What really runs, such as "isa": "avx2".
  const std::map<std::string, std::string>& details() const { return details_; }

  // For a task that this CPU cannot do: the cause and the remedy. It is then
  // never run.
  void Refuse(const std::string& reason) { refusal_ = reason; }
  const std::string& refusal() const { return refusal_; }

 protected:
  ThreadPool& pool() { return pool_; }
  float* mutable_output() { return output_.data(); }
  void SetDetail(const std::string& name, const std::string& value) {
    details_[name] = value;
  }

 private:
  virtual void Run() = 0;

  ThreadPool& pool_;
  problem::Floats output_;
  std::map<std::string, std::string> details_;
  std::string refusal_;
};

using CpuTaskFactory = std::unique_ptr<CpuTask> (*)(const problem::Problem&,
                                                    Cpu&);

// By workload.
std::map<std::string, CpuTaskFactory>& CpuTaskFactories();

// Call from a namespace-scope initializer in the workload's cpu.cc. `P` is the
// workload's problem.
template <typename Task, typename P>
bool RegisterCpuTask(const std::string& workload) {
  const CpuTaskFactory make = [](const problem::Problem& problem,
                                 Cpu& cpu) -> std::unique_ptr<CpuTask> {
    return std::make_unique<Task>(dynamic_cast<const P&>(problem), cpu);
  };
  return CpuTaskFactories().emplace(workload, make).second;
}

// For a registered workload and its problem. May throw std::bad_alloc.
std::unique_ptr<CpuTask> MakeCpuTask(const std::string& workload,
                                     const problem::Problem& problem, Cpu& cpu);

}  // namespace boardbench::cpu

#endif  // BOARDBENCH_WORKLOADS_BACKENDS_CPU_TASK_H_
