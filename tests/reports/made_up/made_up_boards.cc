#include "tests/reports/made_up/made_up_boards.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "absl/strings/str_cat.h"
#include "common/pki/sha256.h"
#include "tests/reports/made_up/made_up_language.h"

namespace boardbench {
namespace {

constexpr std::array<BoardModel, 4> kModels = {{
    {"alpha", 100, 8e9, 2e11, 2e10, 1400, 6},
    {"beta", 400, 2e10, 8e11, 5e10, 1900, 12},
    {"gamma", 60, 1e10, 0, 4e9, 1800, 0},
    {"delta", 700, 7e10, 0, 3e10, 3600, 35},
}};
constexpr double kLaunchSeconds = 3e-5;

void AddClassifier(const v1::Case& spec, int block, v1::Round& round) {
  constexpr int kInputs = 200;
  const bool quantised = spec.task().precision() == "int8";
  (*round.mutable_metrics())["accuracy"] = quantised ? 0.9 : 0.92;
  for (int i = 0; block == 0 && i < kInputs; ++i) {
    round.add_predictions((i + (quantised && i % 50 == 0 ? 1 : 0)) % 10);
  }
}

void AddAnswer(const v1::Case& spec, const BoardModel& board,
               v1::Round& round) {
  MakeUpAnswer(round);
  const double bits = spec.task().language().bits_per_weight();
  if (round.block() == 0)
    MakeUpGuesses(bits < 8 ? 14 : bits < 16 ? 2 : 0, bits < 8 ? 3 : 0, round);
  if (board.gpu_flops > 0) (*round.mutable_counters())["layers_on_gpu"] = 20;
  if (board.watts == 0)
    (*round.mutable_caveats())["vector_instructions"] =
        "this build of llama-server does not use the CPU's dotprod";
}

}  // namespace

MadeUpBoard::MadeUpBoard(int index, int fleet_size, uint64_t seed)
    : model_(kModels[index % kModels.size()]),
      name_(absl::StrCat(model_.name, "-", index / kModels.size() + 1)),
      slow_mode_(fleet_size >= 12 && index == 8),
      throttles_(fleet_size >= 12 && index == 5),
      random_(seed * 100'003 + index) {}

v1::JobStarted MadeUpBoard::Start() const {
  v1::JobStarted started;
  started.set_agent_version("0.1.0");
  v1::DeviceFacts& facts = *started.mutable_facts();
  facts.set_board(absl::StrCat("Made-up ", model_.name));
  facts.set_hostname(name_);
  facts.set_architecture("aarch64");
  facts.set_cpu("made-up cores");
  facts.set_cpus_present(4);
  facts.set_cpus_online(slow_mode_ ? 2 : 4);
  facts.set_cpus_usable(facts.cpus_online());
  facts.set_memory_bytes(uint64_t{4} << 30);
  facts.set_kernel("5.10.0");
  facts.set_governor("schedutil");
  if (model_.gpu_flops > 0) {
    facts.set_gpu("made-up GPU");
    facts.set_power_mode(slow_mode_ ? "5W" : "MAXN");
    facts.set_power_mode_id(slow_mode_ ? 1 : 0);
    facts.set_fastest_power_mode("MAXN");
    facts.set_fastest_power_mode_id(0);
  }
  started.mutable_checkup()->mutable_reading()->set_max_temp_c(throttles_ ? 78
                                                                          : 41);
  return started;
}

// Around 1. The standard distributions differ from one library to the next.
double MadeUpBoard::Noise(double spread) {
  const auto unit = static_cast<double>(random_() >> 11) * 0x1p-53;
  return 1 + spread * (2 * unit - 1);
}

double MadeUpBoard::OperationSeconds(const v1::Case& spec) const {
  const bool gpu = spec.backend() == "cuda" ||
                   (spec.task().has_language() && model_.gpu_flops > 0);
  const double ideal_s = std::max(
      spec.work().flops() / (gpu ? model_.gpu_flops : model_.cpu_flops),
      spec.work().bytes() / model_.bytes_per_s * (gpu ? 1 : 2));
  const bool probe =
      spec.workload() == "bandwidth" || spec.workload() == "peak_flops";
  return (ideal_s * (probe ? 1 : 1.25) + (gpu ? kLaunchSeconds : 0)) *
         (slow_mode_ ? 1.6 : 1) * (is_throttled() ? 1.3 : 1);
}

void MadeUpBoard::AddPhases(const v1::Case& spec, double operation_s,
                            v1::Round& round) {
  auto& phases = *round.mutable_phases_s();
  const bool gpu = spec.backend() == "cuda";
  phases["start"] = (spec.has_task() ? 0.3 : 0.004) * Noise(0.1);
  phases["init"] = (gpu ? 0.25 : 0.0005) * Noise(0.1);
  phases["setup"] = (spec.has_task() ? 0.04 : 0.0001) * Noise(0.1);
  phases["first"] = 1.5 * operation_s * Noise(0.1);
  round.set_inputs_s((1e-5 + spec.work().bytes() / 2e9) * Noise(0.1));
  if (!gpu) {
    (*round.mutable_details())["isa"] = "neon";
    (*round.mutable_details())["threads"] = "1";
    return;
  }
  phases["upload"] = (5e-5 + spec.work().bytes() / 4e9) * Noise(0.1);
  phases["download"] = phases["upload"] / 2;
  auto& counters = *round.mutable_counters();
  counters["launches"] = counters["syncs"] = 1;
  counters["gpu_s"] = std::max(operation_s - kLaunchSeconds, 1e-6);
  counters["launch_s"] = kLaunchSeconds * Noise(0.1);
}

void MadeUpBoard::AddTelemetry(double from_s, double to_s,
                               v1::Telemetry& telemetry) {
  v1::PowerTrace& sensor = *telemetry.mutable_sensor();
  for (const double along : {-0.1, 0.05, 0.5, 0.95}) {
    v1::Reading& reading = *telemetry.add_readings();
    reading.set_at_s(std::lerp(from_s, to_s, along));
    reading.set_cpu_mhz(model_.mhz * (slow_mode_ || is_throttled() ? 0.65 : 1));
    reading.set_cpu_load(0.25 * Noise(0.1));
    reading.set_max_temp_c((throttles_ ? 80 : 42) + 0.5 * block_);
    reading.set_throttled(is_throttled());
    if (model_.watts == 0) continue;
    reading.set_power_w(std::round(1000 * model_.watts * Noise(0.03)) / 1000);
    sensor.add_at_s(reading.at_s());
    sensor.add_watts(reading.power_w());
  }
  if (model_.watts == 0) {
    sensor.mutable_source()->set_missing("the device has no power sensor");
  } else {
    sensor.mutable_source()->set_scope("module");
    sensor.mutable_source()->add_rails("VDD_IN");
  }
  if (!is_throttled()) return;
  telemetry.set_throttled_at_s(from_s);
  v1::Mark& mark = *telemetry.add_marks();
  mark.set_kind(v1::Mark::THROTTLED);
  mark.set_detail("too hot");
}

v1::Round MadeUpBoard::RunRound(const v1::Case& spec, int block,
                                double round_s) {
  block_ = block;
  const double operation_s = OperationSeconds(spec) * Noise(0.03);
  // As the agent samples: in batches of 200 µs, five times at least.
  const double batch = std::ceil(200e-6 / operation_s);
  const double samples =
      std::clamp(round_s / (batch * operation_s), 5.0, 1000.0);
  v1::Round round;
  round.set_case_id(spec.id());
  round.set_block(block);
  round.set_boot_id("00000000-0000-4000-8000-000000000000");
  round.set_batch(static_cast<uint64_t>(batch));
  const auto sample = [&](double time_s) {
    return std::round(time_s * batch * 1e9) / 1e9 / batch;
  };
  round.add_warmup_s(sample(1.4 * operation_s));
  double total_s = round.warmup_s(0) * batch;
  for (int i = 0; i < samples; ++i) {
    round.add_samples_s(
        sample(operation_s * Noise(0.05) * (i % 23 == 22 ? 1.5 : 1)));
    total_s += round.samples_s(i) * batch;
  }
  AddPhases(spec, operation_s, round);
  round.set_sampling_at_s(now_s_ + 0.3);
  now_s_ += 0.3 + total_s;
  round.set_charged_s(0.3 + total_s);
  round.set_peak_memory_bytes(static_cast<uint64_t>(1e7 + spec.work().bytes()));
  round.set_input_digest(
      pki::Sha256Of(spec.group().empty() ? spec.id() : spec.group()));
  round.set_verified(true);
  if (spec.task().has_language()) {
    AddAnswer(spec, model_, round);
    now_s_ = round.sampling_at_s() +
             round.samples_s(0) * static_cast<double>(round.batch());
  } else if (spec.has_task()) {
    AddClassifier(spec, block, round);
  }
  AddTelemetry(round.sampling_at_s(), now_s_, *round.mutable_telemetry());
  return round;
}

}  // namespace boardbench
