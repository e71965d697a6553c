// The files that describe a board, and those that its agents share.

#include <fcntl.h>

#include <cmath>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_split.h"
#include "agent/board/facts.h"
#include "agent/board/power_modes.h"
#include "agent/board/sensors.h"
#include "common/base/limits.h"
#include "common/os/resources.h"
#include "common/rpc/board_line.h"
#include "tests/fuzz/target.h"
#include "workloads/backends/cpu/caches.h"

namespace boardbench {
namespace {

using TreeFile = std::pair<const char*, const char*>;

// An input holds a tree's files, parted by form feeds.
os::Path WriteTree(const os::Path& root, std::span<const TreeFile> tree,
                   const std::string& bytes) {
  std::vector<std::string> contents = absl::StrSplit(bytes, '\f');
  contents.resize(tree.size());
  for (size_t i = 0; i < tree.size(); ++i)
    ScratchFile(root / tree[i].first, contents[i]);
  return ScratchFolder() / root;
}

template <const auto& kTree>
std::vector<std::string> TreeSamples() {
  std::string all;
  for (const auto& [path, content] : kTree) all.append(content).push_back('\f');
  return {all};
}

constexpr TreeFile kBoardFiles[] = {
    {"proc/device-tree/model", "NVIDIA Jetson Nano Developer Kit"},
    {"proc/device-tree/compatible", "nvidia,p3448 nvidia,tegra210"},
    {"proc/cpuinfo",
     "processor\t: 0\nFeatures\t: fp asimd\nCPU part\t: 0xd07\n"},
    {"proc/meminfo", "MemTotal: 4059240 kB\nMemAvailable: 2000000 kB\n"},
    {"etc/nv_tegra_release", "# R32 (release), REVISION: 7.1, GCID: 1\n"},
    {"etc/os-release", "ID=ubuntu\nPRETTY_NAME=\"Ubuntu 18.04\"\n"},
    {"etc/nvpmodel.conf",
     "< POWER_MODEL ID=0 NAME=MAXN >\nCPU_ONLINE CORE_0 1\nGPU MAX_FREQ -1\n< "
     "POWER_MODEL ID=1 NAME=5W >\nCPU_A57 MAX_FREQ 918000\n"},
    {"var/lib/nvpmodel/status", "pmode:0001 fmode:quiet"},
    {"var/lib/dpkg/status",
     "Package: libnvinfer-bin\nStatus: install ok installed\nVersion: "
     "8.2.1-1+cuda10.2\n\n"},
    {"sys/devices/system/cpu/online", "0-1,3\n"}};

bool CheckBoardFiles(const std::string& bytes) {
  const board::BoardFiles files(WriteTree("board", kBoardFiles, bytes));
  const std::string facts = board::ReadFacts(files).SerializeAsString();
  v1::DeviceFacts sent;
  Require(facts.size() < kMaxEventBytes && sent.ParseFromString(facts),
          "the facts can be sent");
  return board::ReadPowerModes(files).size() == 2;
}

constexpr TreeFile kSensorFiles[] = {
    {"proc/stat", "cpu  10 0 20 300 4 0 1 2 0 0\ncpu0 1\n"},
    {"proc/vmstat", "pswpin 3\npswpout 4\n"},
    {"sys/devices/system/cpu/online", "0\n"},
    {"sys/devices/system/cpu/cpu0/cpufreq/scaling_cur_freq", "1479000\n"},
    {"sys/class/thermal/thermal_zone0/type", "CPU-therm\n"},
    {"sys/class/thermal/thermal_zone0/temp", "41500\n"},
    {"sys/class/thermal/cooling_device0/type", "cpu-balanced\n"},
    {"sys/class/thermal/cooling_device0/cur_state", "1\n"},
    {"sys/devices/platform/soc/soc:firmware/get_throttled", "50005\n"},
    {"sys/bus/i2c/drivers/ina3221/7-0040/hwmon/hwmon0/in1_label", "VDD_IN\n"},
    {"sys/bus/i2c/drivers/ina3221/7-0040/hwmon/hwmon0/in1_input", "5000\n"},
    {"sys/bus/i2c/drivers/ina3221/7-0040/hwmon/hwmon0/curr1_input", "800\n"},
    {"sys/class/powercap/intel-rapl:0/name", "package-0\n"},
    {"sys/class/powercap/intel-rapl:0/energy_uj", "123456\n"}};

bool CheckSensors(const std::string& bytes) {
  const board::Sensors sound(
      board::BoardFiles(
          WriteTree("sensors", kSensorFiles, TreeSamples<kSensorFiles>()[0])),
      MonotonicClock());
  const board::Snapshot before = sound.Read();
  const board::Sensors found(
      board::BoardFiles(WriteTree("sensors", kSensorFiles, bytes)),
      MonotonicClock());
  sound.Read(board::Sensors::Moment::kBetweenRounds);
  const board::Snapshot now = found.Read();
  for (const v1::Reading& reading :
       {sound.Interpret(before, sound.Read()), found.Interpret(now, now)}) {
    // The coordinator would fail the whole device.
    for (const double figure :
         std::initializer_list<double>{reading.cpu_mhz(), reading.cpu_load(),
                                       reading.max_temp_c(), reading.power_w()})
      Require(std::isfinite(figure), "readings are finite");
  }
  return found.Interpret(now, now).has_power_w() && now.thermal.max_temp_c;
}

constexpr TreeFile kResourceFiles[] = {
    {"proc/self/cgroup", "0::/lab\n4:cpu,cpuacct:/\n"},
    {"proc/meminfo", "MemTotal: 4059240 kB\nMemAvailable: 2000000 kB\n"},
    {"sys/fs/cgroup/lab/cpu.max", "150000 100000\n"},
    {"sys/fs/cgroup/cpu/cpu.cfs_quota_us", "-1\n"},
    {"sys/fs/cgroup/lab/memory.max", "1000000\n"},
    {"sys/fs/cgroup/lab/memory.current", "500000\n"},
    {"sys/fs/cgroup/lab/memory.stat", "inactive_file 1000\nactive_file 2\n"},
    {"sys/devices/system/cpu/cpu0/cache/index0/level", "2\n"},
    {"sys/devices/system/cpu/cpu0/cache/index0/size", "2048K\n"},
    {"sys/devices/system/cpu/cpu0/cache/index0/type", "Unified\n"},
    {"sys/devices/system/cpu/cpu0/cache/index0/shared_cpu_map", "00,0f\n"}};

bool CheckResources(const std::string& bytes) {
  const os::Path root = WriteTree("resources", kResourceFiles, bytes);
  Require(os::UsableCpus(root) >= 1, "there is a CPU");
  const cpu::Caches caches = cpu::ReadCaches(root);
  Require(caches.level2_bytes > 0 && caches.level2_sharers > 0,
          "kernels can divide by the caches' sizes");
  return os::AvailableMemoryBytes(root) && os::MemoryLimitBytes(root) &&
         os::CpuQuota(root);
}

v1::QueuedJob RunningJob() {
  v1::QueuedJob job;
  job.set_owner("ann@laptop");
  job.set_state(v1::Progress::RUNNING);
  job.set_deadline_in_s(60);
  return job;
}

// Any user of the host may write to it.
bool CheckBoardLine(const std::string& bytes) {
  const os::Path lock = ScratchFolder() / "lock";
  const os::Path line = ScratchFile("lock.line", "");
  const rpc::BoardTicket first(lock, MonotonicClock());
  const rpc::BoardTicket second(lock, MonotonicClock());
  Require(os::WriteAll(os::OpenFile(line, O_WRONLY).value().get(), bytes, line)
              .ok(),
          "the line can be written");
  const size_t jobs = rpc::ReadBoardLine(lock, MonotonicClock()).size();
  Require(jobs <= 2 && second.Ahead().size() <= 2,
          "only living agents are in the line");
  return jobs > 0;
}

std::vector<std::string> BoardLineSamples() {
  const os::Path line = ScratchFile("sample.line", "");
  const rpc::BoardTicket ticket(ScratchFolder() / "sample", MonotonicClock());
  ticket.Show(RunningJob());
  return {os::ReadFile(line).value()};
}

const bool kBoardTargets =
    RegisterFuzzTarget("board_files",
                       {TreeSamples<kBoardFiles>, CheckBoardFiles}) &&
    RegisterFuzzTarget("sensors", {TreeSamples<kSensorFiles>, CheckSensors}) &&
    RegisterFuzzTarget("resources",
                       {TreeSamples<kResourceFiles>, CheckResources}) &&
    RegisterFuzzTarget("board_line", {BoardLineSamples, CheckBoardLine});

}  // namespace
}  // namespace boardbench
