// What the agent notices of a board between rounds, with and without telemetry.

#include <atomic>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <variant>

#include "agent/telemetry/recorder.h"
#include "agent/telemetry/watched_rounds.h"
#include "tests/support/support.h"

namespace boardbench {
namespace {

using ::testing::HasSubstr;

constexpr char kGpu[] = "sys/class/devfreq/57000000.gpu/";
constexpr char kSecondCluster[] = "sys/devices/system/cpu/cpu1/cpufreq/";
constexpr char kZone[] = "sys/class/thermal/thermal_zone0/";

struct RoundsWithEffects : rounds::RoundRunner {
  rounds::RoundResult Run(const v1::Case& /*job_case*/,
                          const os::Path& /*cache_dir*/,
                          const process::Interrupt& /*interrupt*/) override {
    if (during) std::exchange(during, nullptr)();
    return v1::Round();
  }
  void EndCase(v1::CaseFinished& /*end*/) override { ++cases_ended; }

  // Happens in the next round.
  std::function<void()> during;
  int cases_ended = 0;
};

// The parameter is whether telemetry is recorded.
class ConditionsTest : public ::testing::TestWithParam<bool> {
 protected:
  ConditionsTest() {
    Set("sys/devices/system/cpu/online", "0-1");
    for (const std::string cpu :
         {"sys/devices/system/cpu/cpu0/cpufreq/", kSecondCluster}) {
      Set(cpu + "scaling_min_freq", "100");
      Set(cpu + "scaling_max_freq", "900");
      Set(cpu + "scaling_governor", "schedutil");
    }
    Set(kGpu + std::string("min_freq"), "70");
    Set(kGpu + std::string("max_freq"), "800");
    Set(kZone + std::string("type"), "CPU-therm");
    Set(kZone + std::string("temp"), "40000");
    Set("etc/nvpmodel.conf",
        "< POWER_MODEL ID=0 NAME=MAXN >\n< POWER_MODEL ID=1 NAME=5W >\n");
    Set("var/lib/nvpmodel/status", "pmode:0000");
  }

  void Set(const std::string& file, const std::string& text) {
    root_.Write(file, text);
  }

  rounds::RoundResult Round() {
    return rounds_.Run(case_, root_.path(), process::Interrupt());
  }

  std::string MarksOfRound(v1::Mark::Kind kind) {
    const rounds::RoundResult result = Round();
    std::string details;
    for (const v1::Mark& mark :
         std::get<v1::Round>(result).telemetry().marks()) {
      if (mark.kind() == kind) details += mark.detail();
    }
    return details;
  }

  std::string ChangesAfter(const std::string& file, const std::string& text) {
    EXPECT_EQ(MarksOfRound(v1::Mark::CONDITIONS_CHANGED), "");
    inner_.during = [&] { Set(file, text); };
    return MarksOfRound(v1::Mark::CONDITIONS_CHANGED);
  }

  TempDir root_;
  FakeClock clock_;
  // Told of each file before it is read.
  std::function<void(const os::Path&)> on_read_ = [](const os::Path&) {};
  board::BoardFiles files_{
      root_.path(),
      [this](const os::Path& file) {
        on_read_(file);
        return board::BoardFiles::ReadDirectly(root_.path() / file);
      },
      clock_};
  RoundsWithEffects inner_;
  power::PowerClient power_{std::nullopt, files_};
  board::HeatGauge heat_{files_, clock_};
  telemetry::WatchedRounds rounds_{inner_, files_, power_,
                                   heat_,  clock_, GetParam()};
  v1::Case case_;
};

TEST_P(ConditionsTest, AProbeOfArithmeticHasThePeakThatItsRoundWasAllowed) {
  Set("sys/devices/system/cpu/online", "1");
  Set("proc/cpuinfo", "processor: 1\nCPU implementer: 0x41\nCPU part: 0xd07\n");
  const auto allow = [&](const char* khz) {
    Set(kSecondCluster + std::string("scaling_max_freq"), khz);
  };
  const auto peak = [&] {
    v1::Round round = std::get<v1::Round>(Round());
    return (*round.mutable_counters())["data_sheet_gflops"];
  };
  EXPECT_EQ(peak(), 0);
  case_.set_workload("peak_flops");
  (*case_.mutable_params()->mutable_fields())["dtype"].set_string_value("fp32");
  allow("500000");
  EXPECT_EQ(peak(), 4);
  inner_.during = [&] { allow("1500000"); };
  EXPECT_EQ(peak(), 12);
  inner_.during = [&] { allow("500000"); };
  EXPECT_EQ(peak(), 12);
  EXPECT_EQ(peak(), 4);
}

TEST_P(ConditionsTest, AChangeToOneClockAloneIsMarked) {
  EXPECT_EQ(ChangesAfter(kGpu + std::string("min_freq"), "800"),
            "GPU clock from free to pinned");
  EXPECT_EQ(
      ChangesAfter(kSecondCluster + std::string("scaling_max_freq"), "100"),
      "cpu1 clock from free to pinned");
  EXPECT_EQ(ChangesAfter(kSecondCluster + std::string("scaling_governor"),
                         "powersave"),
            "governor from schedutil to powersave, schedutil");
  EXPECT_EQ(ChangesAfter("sys/devices/system/cpu/cpu0/cpufreq/scaling_min_freq",
                         "900"),
            "clocks from free to pinned");
  EXPECT_EQ(ChangesAfter(kGpu + std::string("min_freq"), "70"),
            "clocks from pinned to free");
}

TEST_P(ConditionsTest, ACaseWhoseModeSlipsFailsAndIsTidiedUpAfter) {
  (*case_.mutable_params()->mutable_fields())["power_mode"].set_string_value(
      "MAXN");
  EXPECT_EQ(std::get<v1::Round>(Round()).details().at("power_mode"), "MAXN");
  inner_.during = [&] { Set("var/lib/nvpmodel/status", "pmode:0001"); };
  EXPECT_THAT(std::get<v1::CaseFinished>(Round()).reason(),
              HasSubstr("power mode from MAXN to 5W"));
  EXPECT_EQ(inner_.cases_ended, 1);
}

TEST_P(ConditionsTest, ARoundWaitsForTheBoardToCool) {
  const std::string temperature = kZone + std::string("temp");
  Round();
  case_.mutable_settings()->set_cool_to_c(50);
  Set(temperature, "70000");
  std::atomic<int> reads = 0;
  on_read_ = [&](const os::Path& file) {
    if (file == temperature && ++reads == 2) Set(temperature, "49000");
  };
  inner_.during = [&] {
    EXPECT_EQ(os::ReadFile(root_.path() / temperature).value(), "49000");
  };
  EXPECT_EQ(std::get<v1::Round>(Round()).telemetry().readings().empty(),
            !GetParam());

  Set(temperature, "garbled");
  EXPECT_EQ(MarksOfRound(v1::Mark::NOT_COOLED), "no temperature can be read");
}

INSTANTIATE_TEST_SUITE_P(, ConditionsTest, ::testing::Bool());

class EnergySearchTest : public ConditionsTest {
 protected:
  EnergySearchTest() {
    case_.mutable_settings()->set_energy(true);
    on_read_ = [this](const os::Path& file) {
      searches_ += file == kZone + std::string("type");
    };
    // It cuts the wait for idle power short.
    hurry_.Raise();
  }

  v1::PowerSource SourceAfter(int rounds) {
    rounds::RoundResult result;
    for (int i = 0; i < rounds; ++i)
      result = rounds_.Run(case_, root_.path(), hurry_);
    return std::get<v1::Round>(result).telemetry().sensor().source();
  }

  std::atomic<int> searches_ = 0;
  process::Interrupt hurry_;
};

TEST_P(EnergySearchTest, ABoardWithNoSensorIsSearchedOnce) {
  EXPECT_THAT(SourceAfter(20).missing(), HasSubstr("no power sensor"));
  EXPECT_EQ(searches_, 1);
}

TEST_P(EnergySearchTest, ASensorThatFailsIsTriedEverMoreSeldomUntilItAnswers) {
  const std::string rail = "sys/bus/i2c/drivers/ina3221x/6-0040/iio:device0/";
  Set(rail + "rail_name_0", "POM_5V_IN");
  Set(rail + "in_power0_input", "garbled");
  EXPECT_THAT(SourceAfter(12).missing(), HasSubstr("cannot be read"));
  EXPECT_EQ(searches_, 5);
  Set(rail + "in_power0_input", "3200");
  EXPECT_EQ(SourceAfter(30).scope(), "module");
  EXPECT_EQ(searches_, 6);
}

INSTANTIATE_TEST_SUITE_P(, EnergySearchTest, ::testing::Values(true));

TEST(GpuUseTest, IsTheMeanLoadWithoutThatOfSetup) {
  v1::Round round;
  round.set_charged_s(2.5);
  double at_s = 100;
  for (const double load : {1.0, 1.0, 0.0, 0.0, 0.75}) {
    v1::Reading& reading = *round.mutable_telemetry()->add_readings();
    reading.set_at_s(++at_s);
    reading.set_gpu_load(load);
  }
  telemetry::AddGpuUse(round);
  EXPECT_EQ(round.metrics().at("gpu_load"), 0.25);
  EXPECT_EQ(round.counters().at("gpu_readings"), 3);
  EXPECT_EQ(round.details().at("gpu_use"), "busy");
  round.mutable_telemetry()->mutable_readings(4)->clear_gpu_load();
  telemetry::AddGpuUse(round);
  EXPECT_EQ(round.details().at("gpu_use"), "idle");
}

}  // namespace
}  // namespace boardbench
