#include "agent/board/sensors.h"

#include <unistd.h>

#include <algorithm>
#include <vector>

#include "agent/board/family.h"

namespace boardbench::board {
namespace {

// Reading every core of a server would cost more than it tells.
constexpr size_t kMostCpuClocks = 8;

std::vector<const ClockDomain*> WatchedCpus(const ClockDomains& clocks) {
  const size_t stride = clocks.cpus.size() / (kMostCpuClocks + 1) + 1;
  std::vector<const ClockDomain*> watched;
  for (size_t i = 0; i < clocks.cpus.size(); i += stride)
    watched.push_back(&clocks.cpus[i]);
  return watched;
}

std::optional<double> Mhz(const BoardFiles& files, const ClockDomain& domain) {
  const double mhz =
      files.Number(domain.current).value_or(0) * domain.mhz_per_unit;
  return mhz > 0 ? std::optional(mhz) : std::nullopt;
}

std::optional<CpuTimes> ReadCpuTimes(const BoardFiles& files) {
  enum Column { kUser = 1, kIdle = 4, kIoWait = 5, kSteal = 8 };
  const std::vector<std::string> words = Words(files.Text("proc/stat"));
  if (words.size() <= kSteal || words[0] != "cpu") return std::nullopt;
  CpuTimes times;
  for (int column = kUser; column <= kSteal; ++column) {
    const std::optional<double> ticks = ParseNumber(words[column]);
    if (!ticks) return std::nullopt;
    const Seconds time(*ticks / static_cast<double>(sysconf(_SC_CLK_TCK)));
    times.total += time;
    if (column == kSteal) {
      times.stolen = time;
    } else if (column != kIdle && column != kIoWait) {
      times.busy += time;
    }
  }
  return times;
}

void ReadClocks(const BoardFiles& files, const ClockDomains& clocks,
                Snapshot& read) {
  for (const ClockDomain* cpu : WatchedCpus(clocks))
    KeepMost(read.cpu_mhz, Mhz(files, *cpu));
  if (!clocks.gpu) return;
  read.gpu_mhz = Mhz(files, *clocks.gpu);
  const double per_mille =
      files.Number(clocks.gpu->current.parent_path() / "device/load")
          .value_or(-1);
  if (per_mille >= 0 && per_mille <= 1000) read.gpu_load = per_mille / 1000;
}

// Without swap space the list has only its heading, and the counters, which are
// slow to read, stand still.
bool MaySwap(const BoardFiles& files) {
  return std::ranges::count(files.Read("proc/swaps").value_or(""), '\n') != 1;
}

std::optional<double> ReadSwappedPages(const BoardFiles& files) {
  const std::string text = files.Read("proc/vmstat").value_or("");
  double pages = 0;
  for (const std::string key : {"pswpin ", "pswpout "}) {
    const size_t at = text.find(key);
    if (at == std::string::npos) return std::nullopt;
    const size_t value = at + key.size();
    pages += ParseNumber(text.substr(value, text.find('\n', at) - value))
                 .value_or(0);
  }
  return pages;
}

std::string ReadConditions(const BoardFiles& files,
                           const ClockDomains& clocks) {
  std::vector<os::Path> paths = {"sys/devices/system/cpu/online"};
  for (const Family& family : Families()) {
    if (family.power_tools) paths.emplace_back(family.power_tools->status_file);
  }
  for (const ClockDomain* cpu : WatchedCpus(clocks)) {
    paths.insert(paths.end(),
                 {cpu->minimum, cpu->maximum,
                  cpu->minimum.parent_path() / "scaling_governor"});
  }
  if (clocks.gpu)
    paths.insert(paths.end(), {clocks.gpu->minimum, clocks.gpu->maximum});
  std::string text;
  for (const os::Path& path : paths) text += files.Text(path) + '\n';
  return text;
}

}  // namespace

Sensors::Sensors(const BoardFiles& files, const Clock& clock)
    : files_(files),
      clock_(clock),
      found_(files.WithoutStalling([](const BoardFiles& board) {
        return std::make_shared<const Found>(
            Found{FindClockDomains(board), ThermalSensors(board),
                  PowerSensor(board), MaySwap(board)});
      })) {}

Snapshot Sensors::Read(Moment moment) const {
  Snapshot snapshot =
      files_.WithoutStalling([found = found_, moment](const BoardFiles& files) {
        Snapshot read;
        if (moment == Moment::kBetweenRounds) {
          if (found->may_swap) read.swapped_pages = ReadSwappedPages(files);
          read.conditions = ReadConditions(files, found->clocks);
        } else {
          ReadClocks(files, found->clocks, read);
        }
        read.thermal = found->thermal.Read(files);
        read.cpu_times = ReadCpuTimes(files);
        // Last, and so nearest to the time stamp.
        if (moment == Moment::kAny || !found->power.is_slow())
          read.rails = found->power.Read(files);
        return read;
      });
  snapshot.at = clock_.Now();
  return snapshot;
}

std::string Sensors::Conditions() const {
  return files_.WithoutStalling([found = found_](const BoardFiles& files) {
    return ReadConditions(files, found->clocks);
  });
}

v1::Reading Sensors::Interpret(const Snapshot& before,
                               const Snapshot& now) const {
  v1::Reading reading = HeatReading(before, now);
  if (now.cpu_mhz) reading.set_cpu_mhz(*now.cpu_mhz);
  if (now.gpu_mhz) reading.set_gpu_mhz(*now.gpu_mhz);
  if (now.gpu_load) reading.set_gpu_load(*now.gpu_load);
  if (before.cpu_times && now.cpu_times &&
      now.cpu_times->total > before.cpu_times->total) {
    reading.set_cpu_load(
        std::clamp((now.cpu_times->busy - before.cpu_times->busy) /
                       (now.cpu_times->total - before.cpu_times->total),
                   0.0, 1.0));
  }
  if (const auto watts =
          power().Watts(before.rails, now.rails, now.at - before.at)) {
    reading.set_power_w(*watts);
  }
  return reading;
}

v1::Reading HeatReading(const Snapshot& before, const Snapshot& now) {
  v1::Reading reading;
  reading.set_at_s(SecondsSinceBoot(now.at));
  if (now.thermal.max_temp_c) reading.set_max_temp_c(*now.thermal.max_temp_c);
  const bool throttled = !ThrottleCauses(before, now).empty();
  if (throttled ||
      (now.thermal.throttling_known && !now.thermal.throttling_hidden))
    reading.set_throttled(throttled);
  return reading;
}

std::set<std::string> ThrottleCauses(const Snapshot& before,
                                     const Snapshot& now) {
  std::set<std::string> causes(now.thermal.limiters.begin(),
                               now.thermal.limiters.end());
  for (const auto& [cause, count] : now.thermal.events) {
    const auto earlier = before.thermal.events.find(cause);
    if (earlier != before.thermal.events.end() && count > earlier->second)
      causes.insert(cause);
  }
  return causes;
}

}  // namespace boardbench::board
