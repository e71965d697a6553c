// What the constructed boards in tests/e2e cannot show: files that block or are
// forbidden even to root, and the arithmetic of readings.

#include <atomic>
#include <future>

#include "agent/board/sensors.h"
#include "agent/telemetry/recorder.h"
#include "agent/telemetry/watched_rounds.h"
#include "common/stats/power_trace.h"
#include "reports/analysis/measure/board_state.h"
#include "reports/wording/board_text.h"
#include "tests/support/support.h"

namespace boardbench {
namespace {

using ::testing::HasSubstr;

void AddRaplZone(const TempDir& root, const std::string& zone, const char* name,
                 const char* microjoules) {
  const os::Path folder = "sys/class/powercap/intel-rapl:" + zone;
  root.Write(folder / "name", name);
  root.Write(folder / "energy_uj", microjoules);
  root.Write(folder / "max_energy_range_uj", "100000000");
}

TEST(SensorsTest, RaplSumsPackagesAloneAndSurvivesAWrap) {
  const TempDir root;
  const auto set = [&](const char* first, const char* others) {
    AddRaplZone(root, "0", "package-0", first);
    AddRaplZone(root, "1", "package-1", others);
    AddRaplZone(root, "0:0", "core", others);
    AddRaplZone(root, "2", "psys", others);
  };
  set("90000000", "1000000");
  FakeClock clock;
  const board::Sensors sensors(board::BoardFiles(root.path()), clock);
  const board::Snapshot before = sensors.Read();
  EXPECT_FALSE(sensors.Interpret(before, before).has_power_w());
  set("20000000", "11000000");
  clock.Advance(Seconds(2));
  EXPECT_NEAR(sensors.Interpret(before, sensors.Read()).power_w(),
              (30 + 10) / 2.0, 1e-9);
  EXPECT_EQ(sensors.power().source().scope(), "cpu_package");
}

TEST(SensorsTest, SwappingIsCountedUnlessThereIsNoSwapSpace) {
  const TempDir root;
  root.Write("proc/vmstat", "pswpin 3\npswpout 4\n");
  const auto pages = [&] {
    return board::Sensors(board::BoardFiles(root.path()), MonotonicClock())
        .Read(board::Sensors::Moment::kBetweenRounds)
        .swapped_pages;
  };
  EXPECT_EQ(pages(), 7);
  root.Write("proc/swaps", "Filename Type\n/dev/zram0 partition\n");
  EXPECT_EQ(pages(), 7);
  root.Write("proc/swaps", "Filename Type\n");
  EXPECT_EQ(pages(), std::nullopt);
}

TEST(SensorsTest, AForbiddenSensorIsNotMeasuredAndSaysHowToAllowIt) {
  const TempDir root;
  AddRaplZone(root, "0", "package-0", "5");
  const board::BoardFiles files(
      root.path(), [&](const os::Path& file) -> absl::StatusOr<std::string> {
        if (file.filename() == "energy_uj")
          return absl::PermissionDeniedError("");
        return board::BoardFiles::ReadDirectly(root.path() / file);
      });
  EXPECT_THAT(board::PowerSensor(files).source().missing(),
              HasSubstr("--allow-sensors"));
}

TEST(SensorsTest, AFileThatBlocksIsAskedOnlyOnceAndStallsNoRound) {
  const TempDir root;
  for (const std::string zone : {"0", "1"}) {
    root.Write("sys/class/thermal/thermal_zone" + zone + "/type", "CPU-therm");
    root.Write("sys/class/thermal/thermal_zone" + zone + "/temp", "41500");
  }
  std::promise<void> release;
  // Time passes only in the read that blocks, whose thread outlives the test.
  struct StallClock : Clock {
    Instant Now() const override { return After({}, Seconds(asked.load())); }
    std::atomic<int> asked = 0;
  };
  const auto clock = std::make_shared<StallClock>();
  const board::BoardFiles files(
      root.path(),
      [clock, base = root.path(),
       released = release.get_future().share()](const os::Path& file) {
        if (file == "sys/class/thermal/thermal_zone0/temp") {
          ++clock->asked;
          released.wait();
        }
        return board::BoardFiles::ReadDirectly(base / file);
      },
      *clock);
  struct InstantRounds : rounds::RoundRunner {
    rounds::RoundResult Run(const v1::Case& /*job_case*/,
                            const os::Path& /*cache_dir*/,
                            const process::Interrupt& /*interrupt*/) override {
      return v1::Round();
    }
  } instant;
  power::PowerClient power(std::nullopt, files);
  board::HeatGauge heat(files, *clock);
  telemetry::WatchedRounds rounds(instant, files, power, heat, *clock,
                                  /*record=*/true);
  for (int i = 0; i < 2; ++i) {
    const rounds::RoundResult result =
        rounds.Run({}, root.path(), process::Interrupt());
    EXPECT_EQ(std::get<v1::Round>(result).telemetry().readings(0).max_temp_c(),
              41.5);
  }
  EXPECT_EQ(clock->asked, 1);
  release.set_value();
}

TEST(PowerSensorTest, OfTwoFamiliesSensorsTheWiderIsRead) {
  const TempDir root;
  AddRaplZone(root, "0", "package-0", "5");
  const os::Path monitor = "sys/bus/i2c/drivers/ina3221x/6-0040/iio:device0";
  root.Write(monitor / "rail_name_0", "VDD_IN");
  root.Write(monitor / "in_power0_input", "3200");
  const board::BoardFiles files(root.path());
  const board::PowerSensor sensor(files);
  EXPECT_EQ(sensor.source().scope(), "module");
  EXPECT_DOUBLE_EQ(sensor.Watts({}, sensor.Read(files), {}).value(), 3.2);
}

TEST(PowerSensorTest, OnlyPowerSensorsMayBeReadWithRoot) {
  EXPECT_TRUE(
      board::IsPowerSensorFile("sys/class/powercap/intel-rapl:0/energy_uj"));
  EXPECT_TRUE(board::IsPowerSensorFile(
      "sys/bus/i2c/drivers/ina3221x/6-0040/iio:device0/rail_name_0"));
  for (const char* other :
       {"etc/shadow", "/sys/class/powercap/intel-rapl:0/energy_uj",
        "sys/bus/i2c/drivers/ina3221x/6-0040/iio:device0/../../x/"
        "rail_name_0"}) {
    EXPECT_FALSE(board::IsPowerSensorFile(other)) << other;
  }
}

TEST(MarksTest, OnlyTimeAndMemoryThatOthersTookCount) {
  const auto details = [](double busy_s, double stolen_s,
                          double swapped_pages) {
    const board::Snapshot first{.cpu_times = board::CpuTimes{}};
    const board::Snapshot last{
        .at = After(first.at, Seconds(2)),
        .cpu_times =
            board::CpuTimes{Seconds(busy_s), Seconds(stolen_s), Seconds(8)}};
    std::string text;
    for (const v1::Mark& mark : telemetry::DisturbanceMarks(
             first, last, /*own=*/Seconds(4), swapped_pages)) {
      text += mark.detail();
    }
    return text;
  };
  EXPECT_EQ(details(4.1, 0.1, 8), "");
  EXPECT_EQ(details(6, 0, 0), "other processes took 1.0 cores");
  EXPECT_EQ(details(4, 3, 0), "the hypervisor took 1.5 cores");
  EXPECT_EQ(details(4, 0, 5000), "5000 pages swapped");
}

// 2 W plus 1 W for each second, read ten times a second.
v1::PowerTrace Ramp(int seconds) {
  v1::PowerTrace trace;
  for (int i = 0; i <= 10 * seconds; ++i) {
    trace.add_at_s(i / 10.0);
    trace.add_watts(2 + i / 10.0);
  }
  return trace;
}

TEST(EnergyTest, CoversTheSteadySamplesAndNotTheWarmUp) {
  v1::Round round;
  round.set_sampling_at_s(1);
  round.set_batch(4);
  round.add_warmup_s(0.5);
  for (const double sample : {0.125, 0.125, 0.5}) round.add_samples_s(sample);
  *round.mutable_telemetry()->mutable_sensor() = Ramp(10);
  round.mutable_telemetry()->mutable_sensor()->set_idle_w(2);
  // From 3 s to 6 s: 19.5 J for 12 operations, of which 6 J are idle.
  const model::Energy energy =
      measure::SummarizeBoard({&round, 1}, false).energy.copy().value();
  EXPECT_NEAR(energy.watts.value, 6.5, 1e-9);
  EXPECT_NEAR(energy.joules.value, 19.5 / 12, 1e-9);
  EXPECT_NEAR(energy.joules_above_idle.value(), 13.5 / 12, 1e-9);

  round.set_batch(1);
  round.mutable_samples_s()->Truncate(1);
  EXPECT_THAT(
      wording::EnergyMissingText(measure::SummarizeBoard({&round, 1}, false)),
      HasSubstr("set energy = true"));
}

TEST(EnergyTest, ALongTraceIsCondensedWithoutLosingEnergy) {
  v1::PowerTrace trace = Ramp(1000);
  stats::Condense(trace);
  EXPECT_LE(trace.watts_size(), 1001);
  EXPECT_NEAR(stats::MeanWatts(trace, 0, 1000).value(), 502, 1e-6);
}

TEST(SustainedTest, ComparesTheFirstMinuteWithTheLastEvenIfOneWasCalledWarmUp) {
  v1::Round round;
  round.set_sampling_at_s(100);
  for (int i = 0; i < 120; ++i) round.add_warmup_s(1);
  for (int i = 0; i < 240; ++i) round.add_samples_s(2);
  round.mutable_telemetry()->set_throttled_at_s(220);
  const model::Sustained sustained =
      measure::SummarizeBoard({&round, 1}, true).sustained.copy().value();
  EXPECT_EQ(sustained.length, Seconds(600));
  EXPECT_EQ(sustained.window, Seconds(60));
  EXPECT_EQ(sustained.first, Seconds(1));
  EXPECT_EQ(sustained.last, Seconds(2));
  EXPECT_EQ(sustained.until_throttling, Seconds(120));
}

}  // namespace

}  // namespace boardbench
