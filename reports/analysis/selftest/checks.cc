#include "reports/analysis/selftest/checks.h"

#include <algorithm>
#include <utility>

#include "absl/algorithm/container.h"
#include "absl/functional/function_ref.h"
#include "common/stats/interval.h"
#include "reports/analysis/measure/ailments.h"
#include "reports/analysis/measure/round_keys.h"
#include "reports/analysis/measure/work.h"
#include "workloads/catalog/catalog.h"

namespace boardbench::selftest {
namespace {

// A loop of multiply-adds comes close to the peak, and none can pass it.
constexpr Band kArithmeticBand{0.75, 1.05};
// The cores of a small board are too few to fill its bus.
constexpr Band kBandwidthBand{0.2, 1};
// As Coral's own benchmark allows.
constexpr Band kEdgeTpuBand{0.7, 1.3};
constexpr double kLeastWarmingC = 1;
constexpr double kLeastPowerRatio = 1.1;
constexpr double kLeastLoad = 0.5;

bool Sets(const v1::Case& spec, const char* param) {
  return spec.params().fields().contains(param);
}

bool IsPlain(const v1::Case& spec) {
  return !Sets(spec, "power_mode") && !Sets(spec, "clocks");
}

bool IsLoad(const v1::Case& spec) { return spec.settings().has_duration_s(); }

Check Judged(Check check, bool held) {
  check.outcome = held ? Outcome::kHeld : Outcome::kFailed;
  return check;
}

Check NotTried(Check check, Ground why) {
  check.outcome = Outcome::kNotTried;
  check.ground = why;
  return check;
}

std::vector<std::string> AllBackends() {
  std::vector<std::string> names;
  for (const catalog::WorkloadSpec& workload : catalog::AllWorkloads()) {
    for (const std::string& name : workload.backends) {
      if (workload.role != catalog::WorkloadRole::kCommand &&
          !absl::c_linear_search(names, name))
        names.push_back(name);
    }
  }
  return names;
}

class DeviceChecks {
 public:
  DeviceChecks(const model::Report& report, size_t device)
      : report_(report),
        index_(device),
        device_(report.devices[device]),
        facts_(device_.facts.value_or(v1::DeviceFacts())) {}

  std::vector<Check> All() const {
    std::vector<Check> checks;
    for (const std::string& name : AllBackends())
      checks.push_back(Backend(name));
    checks.insert(checks.end(),
                  {Temperature(), CpuLoad(), GpuLoad(), Power(), PowerMode(),
                   Pinning(), Peak(Subject::kCpuPeak), Peak(Subject::kGpuPeak),
                   Bandwidth(), EdgeTpuTime()});
    return checks;
  }

 private:
  using Filter = absl::FunctionRef<bool(const v1::Case&)>;

  std::vector<size_t> Results(Filter wanted) const {
    std::vector<size_t> found;
    for (size_t i = 0; i < report_.cases.size(); ++i) {
      const size_t result = report_.IndexOf(index_, i);
      if (!report_.results[result].not_run && wanted(report_.cases[i].spec))
        found.push_back(result);
    }
    return found;
  }

  // With the quickest such result that is ok. Without one it is settled: its
  // ground is then no longer kTest.
  Check Begin(Subject subject, Filter wanted) const {
    const std::vector<size_t> results = Results(wanted);
    if (results.empty()) return {.subject = subject, .ground = Ground::kNoCase};
    const size_t best = std::ranges::min(results, {}, [&](size_t i) {
      const bool ok = report_.results[i].status == v1::CASE_OK;
      return std::pair(!ok, ok ? report_.MeasurementAt(i).time.value : 0);
    });
    const v1::CaseStatus status = report_.results[best].status;
    return {.subject = subject,
            .outcome =
                model::IsBroken(status) ? Outcome::kFailed : Outcome::kNotTried,
            .ground = status == v1::CASE_OK ? Ground::kTest : Ground::kStatus,
            .result = best};
  }

  Check BeginLoad(Subject subject) const {
    return Begin(subject, [&](const v1::Case& spec) {
      return IsLoad(spec) &&
             Sets(spec, "gpu") == (subject == Subject::kGpuLoad);
    });
  }

  const model::Measurement& Measured(const Check& check) const {
    return report_.MeasurementAt(*check.result);
  }

  Check Backend(const std::string& name) const {
    const auto is_its = [&](const v1::Case& spec) {
      return spec.backend() == name && IsPlain(spec);
    };
    Check check = Begin(Subject::kBackend, is_its);
    check.backend = name;
    for (const size_t index : Results(is_its)) {
      const model::Result& result = report_.results[index];
      const bool ok = result.status == v1::CASE_OK;
      if (ok && result.measurement->verified) {
        ++check.measured;
      } else if (result.status != v1::CASE_UNSUPPORTED) {
        check.result = index;
        check.ground = ok ? Ground::kUnverified : Ground::kStatus;
        if (model::IsBroken(result.status)) return Judged(check, false);
      }
    }
    return check.ground == Ground::kTest ? Judged(check, true) : check;
  }

  // From the job's coolest moment, as other cases may have warmed the board.
  Check Temperature() const {
    Check check = BeginLoad(Subject::kTemperature);
    if (check.ground != Ground::kTest) return check;
    const std::optional<double> hottest = Measured(check).board.max_temp_c;
    if (!hottest) return NotTried(check, Ground::kNoSensor);
    check.measured = check.against = *hottest;
    const auto add = [&](const v1::Reading& reading) {
      if (reading.has_max_temp_c())
        check.against = std::min(check.against, reading.max_temp_c());
    };
    add(device_.checkup.reading());
    for (const size_t index : Results(IsPlain)) {
      const auto rounds = report_.results[index].rounds.Borrow();
      for (const v1::Round& round : *rounds)
        absl::c_for_each(round.telemetry().readings(), add);
    }
    return Judged(check, check.measured >= check.against + kLeastWarmingC);
  }

  Check CpuLoad() const {
    Check check = BeginLoad(Subject::kCpuLoad);
    if (check.ground != Ground::kTest) return check;
    std::vector<double> loads;
    const auto rounds = report_.results[*check.result].rounds.Borrow();
    for (const v1::Round& round : *rounds) {
      for (const v1::Reading& reading : round.telemetry().readings()) {
        if (reading.has_cpu_load()) loads.push_back(reading.cpu_load());
      }
    }
    if (loads.empty() || facts_.cpus_online() == 0)
      return NotTried(check, Ground::kNoSensor);
    check.measured = stats::Median(loads);
    check.against =
        std::min(1.0, 1.0 * facts_.cpus_usable() / facts_.cpus_online());
    return Judged(check, check.measured >= kLeastLoad * check.against);
  }

  Check GpuLoad() const {
    Check check = BeginLoad(Subject::kGpuLoad);
    if (check.ground != Ground::kTest) return check;
    const std::optional<double> load = Measured(check).board.gpu_load;
    if (!load) return NotTried(check, Ground::kNoSensor);
    check.measured = *load;
    // A gated GPU may give no reading.
    if (const Check rest = BeginLoad(Subject::kCpuLoad);
        rest.ground == Ground::kTest)
      check.against = Measured(rest).board.gpu_load.value_or(0);
    return Judged(check, *load >= kLeastLoad && *load > check.against);
  }

  Check Power() const {
    Check check = BeginLoad(Subject::kPower);
    if (check.ground != Ground::kTest) return check;
    const model::Rare<model::Energy>& energy = Measured(check).board.energy;
    const auto rounds = report_.results[*check.result].rounds.Borrow();
    const auto& watts = rounds->back().telemetry().sensor().watts();
    // A sensor that reads nothing gives no energy.
    if (!energy && !watts.empty() && std::ranges::max(watts) == 0)
      return Judged(check, false);
    if (!energy || !energy->idle_w) return NotTried(check, Ground::kNoSensor);
    check.measured = energy->watts.value;
    check.against = *energy->idle_w;
    return Judged(check, check.measured >= kLeastPowerRatio * check.against);
  }

  // The power service reads every change back, and so does the agent.
  Check Condition(Subject subject, const char* param) const {
    Check check =
        Begin(subject, [&](const v1::Case& spec) { return Sets(spec, param); });
    if (check.ground != Ground::kTest) return check;
    if (!device_.not_restored.empty()) check.ground = Ground::kNotRestored;
    return Judged(check, device_.not_restored.empty());
  }

  Check PowerMode() const {
    Check check = Condition(Subject::kPowerMode, "power_mode");
    if (check.outcome != Outcome::kHeld) return check;
    if (!measure::ModeDoubtOf(Measured(check)).empty()) {
      check.ground = Ground::kModeNotInForce;
      return Judged(check, false);
    }
    // Its rounds are shuffled among the others, so those show the way back.
    for (const size_t index : Results([](const v1::Case&) { return true; })) {
      if (report_.results[index].status != v1::CASE_OK) continue;
      const bool in_own_mode =
          measure::PowerModeOf(report_.MeasurementAt(index)) ==
          facts_.power_mode();
      if (in_own_mode != (index == check.result)) continue;
      check.result = index;
      return Judged(check, false);
    }
    return check;
  }

  Check Pinning() const {
    const Check check = Condition(Subject::kPinning, "clocks");
    return check.outcome == Outcome::kHeld && facts_.clocks_pinned()
               ? NotTried(check, Ground::kPinnedAlready)
               : check;
  }

  Check AgainstSheet(Check check, double published, Band band) const {
    check.against = published;
    check.band = band;
    if (!(published > 0)) {
      const bool of_mode = check.subject != Subject::kCpuPeak &&
                           measure::IsInLowPowerMode(facts_);
      return NotTried(check,
                      of_mode ? Ground::kLowMode : Ground::kNothingPublished);
    }
    const double share = check.measured / published;
    const bool slow = check.subject == Subject::kEdgeTpuTime ? share > band.high
                                                             : share < band.low;
    const auto& marks = Measured(check).board.marks;
    if (slow && marks.contains(v1::Mark::THROTTLED))
      return NotTried(check, Ground::kThrottled);
    const auto disturbed = marks.find(v1::Mark::DISTURBED);
    if (slow && disturbed != marks.end() &&
        2 * disturbed->second.rounds >=
            report_.results[*check.result].round_medians.size())
      return NotTried(check, Ground::kDisturbed);
    if (slow && check.subject == Subject::kCpuPeak &&
        facts_.cpus_usable() < facts_.cpus_online())
      return NotTried(check, Ground::kFewerCores);
    // Coral measured under that governor, which cannot explain twice the time.
    if (slow && check.subject == Subject::kEdgeTpuTime && share < 2 &&
        !facts_.clocks_pinned() && facts_.governor() != "performance")
      return NotTried(check, Ground::kGovernor);
    return Judged(check, share >= band.low && share <= band.high);
  }

  Check Peak(Subject subject) const {
    const bool on_gpu = subject == Subject::kGpuPeak;
    Check check = Begin(subject, [&](const v1::Case& spec) {
      return measure::IsFp32Peak(spec) && !IsLoad(spec) &&
             Sets(spec, "gpu") == on_gpu;
    });
    if (check.ground != Ground::kTest) return check;
    check.measured = report_.CaseAt(*check.result).work().flops() /
                     Measured(check).time.value / 1e9;
    const v1::DataSheet& sheet = facts_.data_sheet();
    const double at_start = on_gpu ? sheet.gpu_gflops() : sheet.cpu_gflops();
    return AgainstSheet(
        check, measure::DataSheetGflopsOf(Measured(check)).value_or(at_start),
        kArithmeticBand);
  }

  // A board's GPU shares its memory, and draws more from it.
  Check Bandwidth() const {
    Check check = Begin(Subject::kBandwidth, [](const v1::Case& spec) {
      return catalog::RoleOf(spec) == catalog::WorkloadRole::kBandwidthProbe;
    });
    if (check.ground != Ground::kTest) return check;
    check.measured = report_.CaseAt(*check.result).work().bytes() /
                     Measured(check).time.value / 1e9;
    return AgainstSheet(check, facts_.data_sheet().memory_gb_per_s(),
                        kBandwidthBand);
  }

  Check EdgeTpuTime() const {
    Check check = Begin(Subject::kEdgeTpuTime, [](const v1::Case& spec) {
      return measure::ParamOf(spec, "model").ends_with("_edgetpu.tflite");
    });
    if (check.ground != Ground::kTest) return check;
    check.measured = Measured(check).time.value;
    return AgainstSheet(check, facts_.data_sheet().edgetpu_mobilenet_s(),
                        kEdgeTpuBand);
  }

  const model::Report& report_;
  size_t index_;
  const model::ReportedDevice& device_;
  v1::DeviceFacts facts_;
};

}  // namespace

std::vector<Check> ChecksOf(const model::Report& report, size_t device) {
  if (!report.runs[report.devices[device].run].plan.selftest()) return {};
  return DeviceChecks(report, device).All();
}

bool AnyFailed(const model::Report& report) {
  for (size_t device = 0; device < report.devices.size(); ++device) {
    for (const Check& check : ChecksOf(report, device)) {
      if (check.outcome == Outcome::kFailed) return true;
    }
  }
  return false;
}

}  // namespace boardbench::selftest
