#include "workloads/native/linreg/cpu.h"

#include <algorithm>
#include <cmath>

#include "workloads/backends/cpu/task.h"

namespace boardbench::linreg {
namespace {

// At each step the threads share out the rows.
class Task final : public cpu::CpuTask {
 public:
  Task(const Regression& problem, cpu::Cpu& cpu)
      : CpuTask(problem, cpu),
        problem_(problem),
        kernel_(cpu::SelectKernel<Kernel>(cpu.isa)),
        // Threads share no cache line.
        sums_stride_((problem.unknowns() + 15) / 16 * 16),
        sums_(sums_stride_ * cpu.pool.size()) {
    for (int part = 0; part < cpu.pool.size(); ++part) {
      shares_.push_back(cpu::Share(problem.rows, 16, part, cpu.pool.size()));
    }
  }

 private:
  void Run() override {
    const size_t unknowns = problem_.unknowns();
    float* state = mutable_output();
    std::fill_n(state, kBlocks * unknowns, 0.0F);
    std::fill_n(state, problem_.features, kFirstWeight);
    state[problem_.features] = kFirstBias;

    double beta1_power = 1;
    double beta2_power = 1;
    for (size_t step = 0; step < problem_.steps; ++step) {
      pool().Run([this, state](int part) {
        kernel_.gradient(problem_, shares_[part], state,
                         &sums_[part * sums_stride_]);
      });
      for (size_t part = 1; part < shares_.size(); ++part) {
        for (size_t j = 0; j < unknowns; ++j) {
          sums_[j] += sums_[part * sums_stride_ + j];
        }
      }
      beta1_power *= kBeta1;
      beta2_power *= kBeta2;
      const double rate = problem_.learning_rate * std::sqrt(1 - beta2_power) /
                          (1 - beta1_power);
      kernel_.update(unknowns, sums_.data(), static_cast<float>(rate), state);
    }
  }

  const Regression& problem_;
  const Kernel kernel_;
  const size_t sums_stride_;
  std::vector<double, problem::KernelAllocator<double>> sums_;
  std::vector<cpu::Range> shares_;
};

const bool kTaskRegistered = cpu::RegisterCpuTask<Task, Regression>("linreg");

}  // namespace
}  // namespace boardbench::linreg
