#include "workloads/probes/peak_flops/cpu.h"

#include <algorithm>
#include <bit>
#include <type_traits>

#include "workloads/backends/cpu/range_queue.h"
#include "workloads/backends/cpu/task.h"
#include "workloads/probes/peak_flops/narrow.h"
#include "workloads/probes/peak_flops/problem.h"

namespace boardbench::peak_flops {
namespace {

class Task final : public cpu::CpuTask {
 public:
  Task(const Chains& chains, cpu::Cpu& cpu)
      : CpuTask(chains, cpu),
        chains_(chains),
        kernel_(cpu::SelectKernel<Kernel>(cpu.isa)) {
    SetDetail("instruction", cpu.isa == cpu::Isa::kNeon   ? "fmla"
                             : cpu.isa == cpu::Isa::kSse2 ? "mulps+addps"
                                                          : "vfmadd");
  }

 private:
  void Run() override {
    queue_.Fill(chains_.starts.size(), kernel_.group, pool().size());
    pool().Run([this](int /*part*/) {
      for (cpu::Range range; (range = queue_.Take()).size() > 0;) {
        kernel_.advance(chains_.starts.data() + range.begin,
                        mutable_output() + range.begin, range.size(),
                        chains_.steps);
      }
    });
  }

  cpu::RangeQueue queue_;
  const Chains& chains_;
  const Kernel kernel_;
};

// The chains of fp16, whose values are all positive and normal.
struct HalfChains {
  using Value = uint16_t;
  static constexpr int kFewerDigits = 13;
  static constexpr uint32_t kLessBias = (127 - 15) << 10;

  static Value FromFloat(float value) {
    return (std::bit_cast<uint32_t>(value) >> kFewerDigits) - kLessBias;
  }
  static float ToFloat(Value half) {
    return std::bit_cast<float>((half + kLessBias) << kFewerDigits);
  }
  static Operands OperandsOf(const NarrowKernel& /*kernel*/) {
    return {FromFloat(kHalfRate) * 0x00010001U};
  }
};

struct IntegerChains {
  using Value = int32_t;

  static Value FromFloat(float value) { return static_cast<Value>(value); }
  static float ToFloat(Value sum) { return static_cast<float>(sum); }
  static Operands OperandsOf(const NarrowKernel& kernel) {
    const auto repeated = [&](int8_t value) {
      return kernel.widened ? static_cast<uint16_t>(value) * 0x00010001U
                            : static_cast<uint8_t>(value) * 0x01010101U;
    };
    return {repeated(kActivation), repeated(kWeight)};
  }
};

// Its chains are whole groups in their own type, and become floats untimed.
template <typename Type>
class NarrowTask final : public cpu::CpuTask {
 public:
  using Value = typename Type::Value;

  NarrowTask(const Chains& chains, cpu::Cpu& cpu, const NarrowKernel& kernel)
      : CpuTask(chains, cpu),
        chains_(chains),
        kernel_(kernel),
        operands_(Type::OperandsOf(kernel)),
        group_(kernel.group_bytes / sizeof(Value)),
        groups_((chains.starts.size() + group_ - 1) / group_),
        starts_(groups_ * group_),
        ends_(starts_.size()) {
    std::ranges::transform(chains.starts, starts_.begin(), Type::FromFloat);
    SetDetail("instruction", std::string(kernel.instruction));
  }

  // No chain ends on 0 in fp16, nor above its start in int8.
  void SpoilOutput() override {
    std::ranges::fill(ends_, std::is_signed_v<Value> ? 0x7fff : 0);
  }

  std::span<const float> output() override {
    std::transform(ends_.begin(), ends_.begin() + chains_.starts.size(),
                   mutable_output(), Type::ToFloat);
    return CpuTask::output();
  }

 private:
  void Run() override {
    queue_.Fill(groups_, 1, pool().size());
    pool().Run([this](int /*part*/) {
      const size_t turns = chains_.steps / kernel_.steps_in_turn;
      const size_t odd_steps = chains_.steps % kernel_.steps_in_turn;
      for (cpu::Range range; (range = queue_.Take()).size() > 0;) {
        for (size_t group = range.begin; group < range.end; ++group) {
          Value* const ends = ends_.data() + group * group_;
          kernel_.advance(starts_.data() + group * group_, ends, turns,
                          operands_);
          // Only a dot product leaves any.
          for (size_t step = 0; step < odd_steps; ++step) {
            for (size_t i = 0; i < group_; ++i)
              ends[i] += static_cast<Value>(kActivation * kWeight);
          }
        }
      }
    });
  }

  cpu::RangeQueue queue_;
  const Chains& chains_;
  const NarrowKernel kernel_;
  const Operands operands_;
  const size_t group_;
  const size_t groups_;
  std::vector<Value, problem::KernelAllocator<Value>> starts_;
  std::vector<Value, problem::KernelAllocator<Value>> ends_;
};

std::unique_ptr<cpu::CpuTask> MakeTask(const problem::Problem& problem,
                                       cpu::Cpu& cpu) {
  const auto& chains = dynamic_cast<const Chains&>(problem);
  if (chains.dtype == Dtype::kFp32) return std::make_unique<Task>(chains, cpu);
  const auto refused = [&](const std::string& reason) {
    auto task = std::make_unique<Task>(chains, cpu);
    task->Refuse(reason);
    return task;
  };
  const std::string isa(cpu::IsaName(cpu.isa));
  const std::optional<NarrowKernel> kernel =
      FindNarrowKernel(chains.dtype, cpu.isa);
  if (!kernel) {
    return refused(
        "this CPU has no fp16 arithmetic with " + isa +
        ", for which it needs " +
        (cpu.isa == cpu::Isa::kNeon ? "asimdhp" : "AVX512-FP16") +
        "; runtimes compute such a model in fp32, so use dtype = \"fp32\"");
  }
  if (const std::string unit(FasterUnit(chains.dtype));
      cpu.stands_for_best && !unit.empty()) {
    return refused("this CPU has " + unit +
                   ", which runtimes may use and the probe does " +
                   "not, so it would not find the peak; for that of " +
                   std::string(kernel->instruction) + " alone, set isa = \"" +
                   isa + "\"");
  }
  if (chains.dtype == Dtype::kFp16)
    return std::make_unique<NarrowTask<HalfChains>>(chains, cpu, *kernel);
  return std::make_unique<NarrowTask<IntegerChains>>(chains, cpu, *kernel);
}

const bool kTaskRegistered =
    cpu::CpuTaskFactories().emplace("peak_flops", MakeTask).second;

}  // namespace
}  // namespace boardbench::peak_flops
