// Clusters of constructed processors, and where cases are put on them.
#include <map>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "agent/rounds/placement.h"
#include "agent/rounds/reference_kernel.h"
#include "common/os/affinity.h"
#include "common/os/clusters.h"
#include "tests/support/support.h"
#include "workloads/catalog/params.h"

namespace boardbench {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

using ChipFiles = std::map<std::string, std::string>;

// A figure of 0 has no file.
struct LikeCores {
  std::string cpus;
  int part = 0;
  int mhz = 0;
  int capacity = 0;
  int implementer = 0x41;
};

std::string CpuFile(int cpu, const char* name) {
  return absl::StrCat("sys/devices/system/cpu/cpu", cpu, "/", name);
}

ChipFiles ArmChip(const std::vector<LikeCores>& all) {
  ChipFiles files;
  Cpus online;
  for (const LikeCores& like : all) {
    for (const int cpu : ParseCpuList(like.cpus).value_or(Cpus())) {
      online.insert(cpu);
      absl::StrAppendFormat(&files["proc/cpuinfo"],
                            "processor\t: %d\nCPU implementer\t: 0x%02x\n"
                            "CPU part\t: 0x%03x\n\n",
                            cpu, like.implementer, like.part);
      for (const char* name :
           {"cpufreq/cpuinfo_max_freq", "cpufreq/scaling_max_freq"}) {
        if (like.mhz > 0)
          files[CpuFile(cpu, name)] = absl::StrCat(like.mhz, "000\n");
      }
      if (like.capacity > 0)
        files[CpuFile(cpu, "cpu_capacity")] = absl::StrCat(like.capacity, "\n");
    }
  }
  files["sys/devices/system/cpu/online"] = CpuListText(online) + "\n";
  return files;
}

// Each CPU's core and top clock.
ChipFiles X86Chip(const std::vector<std::pair<int, int>>& cpus) {
  ChipFiles files;
  for (int cpu = 0; cpu < std::ssize(cpus); ++cpu) {
    absl::StrAppend(&files["proc/cpuinfo"], "processor\t: ", cpu,
                    "\nmodel name\t: Some x86\nphysical id\t: 0\ncore id\t\t: ",
                    cpus[cpu].first, "\n\n");
    files[CpuFile(cpu, "cpufreq/cpuinfo_max_freq")] =
        absl::StrCat(cpus[cpu].second, "000\n");
  }
  return files;
}

ChipFiles Rk3399() {
  return ArmChip({{"0-3", 0xd03, 1416, 381}, {"4-5", 0xd08, 1800, 1024}});
}

ChipFiles Rk3588() {
  return ArmChip({{"0-3", 0xd05, 1800, 414},
                  {"4-5", 0xd0b, 2256, 982},
                  {"6-7", 0xd0b, 2352, 1024}});
}

ChipFiles Tx2() {
  return ArmChip({{"0,3-5", 0xd07, 2035}, {"1-2", 0x003, 2035, 0, 0x4e}});
}

ChipFiles HybridIntel() {
  ChipFiles files = X86Chip({{0, 4700},
                             {0, 4700},
                             {4, 4900},
                             {4, 4900},
                             {8, 3600},
                             {9, 3600},
                             {10, 3600},
                             {11, 3600}});
  files["sys/devices/cpu_core/cpus"] = "0-3\n";
  files["sys/devices/cpu_atom/cpus"] = "4-7\n";
  return files;
}

os::Processor ProcessorOf(ChipFiles files) {
  return os::ReadProcessor([&](const os::Path& file) { return files[file]; });
}

std::vector<std::string> ClusterCpus(const ChipFiles& files) {
  std::vector<std::string> lists;
  for (const os::Cluster& cluster : ProcessorOf(files).clusters)
    lists.push_back(CpuListText(cluster.cpus));
  return lists;
}

TEST(CpuListTest, ReadsAndWritesTheKernelsForm) {
  EXPECT_EQ(ParseCpuList("7,0,2-4\n"), Cpus({0, 2, 3, 4, 7}));
  EXPECT_EQ(CpuListText({0, 2, 3, 4, 7, 8}), "0,2-4,7-8");
  for (const char* bad : {"", "\n", "4-", "-4", "7-4", "1,,2", "1-2-3", "1024"})
    EXPECT_EQ(ParseCpuList(bad), std::nullopt) << bad;
}

TEST(ClustersTest, AnRk3588sTwoPairsAreOneCluster) {
  const os::Processor processor = ProcessorOf(Rk3588());
  EXPECT_EQ(processor.name, "4 Cortex-A76 + 4 Cortex-A55");
  EXPECT_THAT(ClusterCpus(Rk3588()), ElementsAre("4-7", "0-3"));
  EXPECT_EQ(processor.clusters[0].max_mhz, 2352);
}

TEST(ClustersTest, OneKindAtTwoClocksIsTwoClusters) {
  const ChipFiles s912 = ArmChip({{"0-3", 0xd03, 1512}, {"4-7", 0xd03, 1000}});
  EXPECT_EQ(ProcessorOf(s912).name,
            "4 Cortex-A53 at 1.5 GHz + 4 Cortex-A53 at 1.0 GHz");
  EXPECT_THAT(ClusterCpus(s912), ElementsAre("0-3", "4-7"));
}

TEST(ClustersTest, TheKindCountsBeforeTheCapacityAndThatBeforeTheClock) {
  EXPECT_EQ(ProcessorOf(ArmChip({{"0-1", 0xd09, 1800, 966},
                                 {"2-3", 0xd03, 1908, 1024}}))
                .name,
            "2 Cortex-A73 + 2 Cortex-A53");
  EXPECT_EQ(ProcessorOf(
                ArmChip({{"0-1", 0xd4d, 2700, 900}, {"2-3", 0xd47, 2800, 850}}))
                .name,
            "2 Cortex-A715 + 2 Cortex-A710");
  EXPECT_EQ(ProcessorOf(Tx2()).name, "2 NVIDIA Denver 2 + 4 Cortex-A57");
}

TEST(ClustersTest, AnUnknownPartIsNamedAndRankedByWhatTheKernelSays) {
  EXPECT_EQ(
      ProcessorOf(ArmChip({{"0", 0xd81, 2500, 1024}, {"1", 0xdff, 2600, 300}}))
          .name,
      "1 Cortex-A720 + 1 Arm part 0xdff");
  EXPECT_EQ(ProcessorOf(ArmChip({{"0", 0x012, 0, 0, 0x99}})).name,
            "implementer 0x99 part 0x012");
}

TEST(ClustersTest, OfflineCoresDoNotCount) {
  ChipFiles files = Tx2();
  files["sys/devices/system/cpu/online"] = "0,3-5\n";
  EXPECT_EQ(ProcessorOf(files).name, "Cortex-A57");
  EXPECT_THAT(ClusterCpus(files), ElementsAre("0,3-5"));
}

TEST(ClustersTest, AnOldKernelDescribesAllCoresAtOnce) {
  const ChipFiles files = {{"proc/cpuinfo",
                            "processor\t: 0\nprocessor\t: 1\nCPU "
                            "implementer\t: 0x41\nCPU part\t: 0xd03\n"}};
  EXPECT_EQ(ProcessorOf(files).name, "Cortex-A53");
  EXPECT_THAT(ClusterCpus(files), ElementsAre("0-1"));
}

TEST(ClustersTest, AnOldKernelDescribesTheCoreThatAsks) {
  const Cpus allowed = os::AllowedCpus();
  if (allowed.size() < 2) GTEST_SKIP() << "it needs two CPUs";
  const int little = *allowed.begin();
  const int big = *allowed.rbegin();
  const os::Processor processor =
      os::ReadProcessor([&](const os::Path& file) -> std::string {
        if (file != "proc/cpuinfo") return "";
        return absl::StrCat("processor\t: ", little, "\nprocessor\t: ", big,
                            "\nCPU implementer\t: 0x41\nCPU part\t: ",
                            sched_getcpu() == big ? "0xd07\n" : "0xd03\n");
      });
  ASSERT_EQ(processor.name, "1 Cortex-A57 + 1 Cortex-A53");
  EXPECT_EQ(processor.clusters.front().cpus, Cpus{big});
  EXPECT_EQ(os::AllowedCpus(), allowed);
}

TEST(ClustersTest, X86HasClustersOfKindsButNotOfFavouredCores) {
  EXPECT_EQ(ProcessorOf(HybridIntel()).name,
            "Some x86 (2 P-cores + 4 E-cores)");
  const ChipFiles favoured =
      X86Chip({{0, 4600}, {1, 6100}, {2, 5100}, {3, 5600}});
  EXPECT_EQ(ProcessorOf(favoured).name, "Some x86");
  EXPECT_THAT(ClusterCpus(favoured), ElementsAre("0-3"));
  EXPECT_EQ(ProcessorOf(X86Chip({{0, 5100}, {1, 3300}, {2, 3300}})).name,
            "Some x86 (1 core at 5.1 GHz + 2 cores at 3.3 GHz)");
}

TEST(ClustersTest, ACapLowersThePeakButChangesNoCluster) {
  ChipFiles files = Rk3399();
  EXPECT_NEAR(ProcessorOf(files).peak_gflops.value_or(0),
              8 * (4 * 1.416 + 2 * 1.8), 1e-9);
  files[CpuFile(5, "cpufreq/scaling_max_freq")] = "600000\n";
  EXPECT_NEAR(ProcessorOf(files).peak_gflops.value_or(0),
              8 * (4 * 1.416 + 1.8 + 0.6), 1e-9);
  EXPECT_THAT(ClusterCpus(files), ElementsAre("4-5", "0-3"));
}

TEST(ClustersTest, ThePeakNeedsEveryCoreAndClock) {
  EXPECT_FALSE(ProcessorOf(ArmChip({{"0", 0xd03, 1000}, {"1", 0xd03}}))
                   .peak_gflops.has_value());
  EXPECT_FALSE(ProcessorOf(ArmChip({{"0", 0xd03, 1000}, {"1", 0xdff, 1000}}))
                   .peak_gflops.has_value());
}

rounds::BoardCores CoresWith(const ChipFiles& files, const std::string& mask) {
  const Cpus allowed = ParseCpuList(mask).value_or(Cpus());
  return {.clusters = ProcessorOf(files).clusters,
          .allowed = allowed,
          .usable = static_cast<int>(allowed.size())};
}

// "CPUS: description", or why not. 0 threads are "all".
std::string Placed(const rounds::BoardCores& board, int threads,
                   const std::string& cores = "", v1::Case job_case = {}) {
  auto& params = *job_case.mutable_params()->mutable_fields();
  params["threads"] =
      threads == 0 ? catalog::TextValue("all") : catalog::NumberValue(threads);
  if (!cores.empty()) params["cores"] = catalog::TextValue(cores);
  const auto placement = rounds::Place(job_case, board);
  if (!placement.ok()) return ErrorOf(placement);
  return CpuListText(placement->cpus) + ": " + placement->description;
}

TEST(PlacementTest, ThreadsGetTheFastestCoresThatSuffice) {
  const rounds::BoardCores board = CoresWith(Rk3399(), "0-5");
  EXPECT_EQ(Placed(board, 1), "4-5: Cortex-A72 (4-5)");
  EXPECT_EQ(Placed(board, 2), "4-5: Cortex-A72 (4-5)");
  EXPECT_EQ(Placed(board, 3), "0,4-5: Cortex-A72 (4-5) + Cortex-A53 (0)");
  EXPECT_EQ(Placed(board, 0), ": Cortex-A72 (4-5) + Cortex-A53 (0-3)");
  EXPECT_EQ(Placed(board, 7), Placed(board, 0));
  EXPECT_EQ(rounds::Place({}, board)->cpus, Cpus({4, 5}));
}

TEST(PlacementTest, OnlyBusyThreadsAndWholeCoresCount) {
  rounds::BoardCores board = CoresWith(Rk3588(), "0-7");
  v1::Case folded;
  (*folded.mutable_params()->mutable_fields())["folds"] =
      catalog::NumberValue(4);
  EXPECT_EQ(Placed(board, 0, "", folded), "4-7: Cortex-A76 (4-7)");
  board.usable = 2;
  EXPECT_EQ(Placed(board, 0), "4-7: Cortex-A76 (4-7)");
  EXPECT_EQ(Placed(CoresWith(HybridIntel(), "0-7"), 3),
            "0-4: P-core (0-3) + E-core (4)");
}

TEST(PlacementTest, StaysWithinTheAgentsMask) {
  EXPECT_EQ(Placed(CoresWith(Rk3588(), "2-5"), 1), "4-5: Cortex-A76 (4-5)");
  const rounds::BoardCores board = CoresWith(Tx2(), "0,3-5");
  EXPECT_EQ(Placed(board, 1), ": Cortex-A57 (0,3-5)");
  EXPECT_THAT(Placed(board, 1, "Denver"),
              HasSubstr("CPU 1-2, and the agent may use only 0,3-5"));
  EXPECT_THAT(Placed(board, 1, "0-1"), HasSubstr("may use only 0,3-5"));
}

TEST(PlacementTest, IsolatedCoresMustBeAskedFor) {
  rounds::BoardCores board = CoresWith(Tx2(), "0-5");
  EXPECT_EQ(Placed(board, 1), "1-2: NVIDIA Denver 2 (1-2)");
  board.isolated = {1, 2};
  EXPECT_EQ(Placed(board, 1), "0,3-5: Cortex-A57 (0,3-5)");
  EXPECT_EQ(Placed(board, 0), "0,3-5: Cortex-A57 (0,3-5)");
  EXPECT_EQ(Placed(board, 1, "denver"), "1-2: NVIDIA Denver 2 (1-2)");
  EXPECT_THAT(Placed(board, 2, "denver"), HasSubstr("isolcpus"));
}

TEST(PlacementTest, ACaseMayChoose) {
  const rounds::BoardCores board = CoresWith(Rk3399(), "0-5");
  for (const char* cores : {"slowest", "A53", "cortex-a53", "0-3"})
    EXPECT_EQ(Placed(board, 0, cores), "0-3: Cortex-A53 (0-3)") << cores;
  EXPECT_EQ(Placed(board, 0, "fastest"), "4-5: Cortex-A72 (4-5)");
  EXPECT_EQ(Placed(board, 1, "all"), ": Cortex-A72 (4-5) + Cortex-A53 (0-3)");
  EXPECT_THAT(Placed(board, 4, "fastest"),
              HasSubstr("2 CPUs here, too few for threads = 4"));
  EXPECT_THAT(Placed(board, 1, "A7"),
              AllOf(HasSubstr("no such core"), HasSubstr("Cortex-A72 (4-5)")));
}

TEST(PlacementTest, UniformBoardsAndCommandsAreLeftAlone) {
  const rounds::BoardCores nano =
      CoresWith(ArmChip({{"0-3", 0xd07, 1479}}), "0-3");
  for (const char* cores : {"", "fastest", "slowest", "all", "A57"})
    EXPECT_EQ(Placed(nano, 1, cores), ": ") << cores;
  EXPECT_EQ(Placed(nano, 1, "3"), "3: CPU 3");
  v1::Case command;
  command.set_workload("command");
  EXPECT_EQ(Placed(CoresWith(Rk3399(), "0-5"), 1, "", command), ": ");
}

TEST(PlacementTest, EachPowerModeHasItsOwnCores) {
  const TempDir root;
  for (const auto& [name, text] : Tx2()) root.Write(name, text);
  rounds::CoresOfJob cores(root.path());
  EXPECT_EQ(cores.For({}).clusters.size(), 2);
  root.Write("sys/devices/system/cpu/online", "0,3-5\n");
  v1::Case frugal;
  (*frugal.mutable_params()->mutable_fields())["power_mode"] =
      catalog::NumberValue(1);
  EXPECT_EQ(cores.For(frugal).clusters.size(), 1);
  cores.EndJob();
  EXPECT_EQ(cores.For({}).clusters.size(), 1);
}

TEST(PlacementTest, TheReferenceKernelTakesTheFastestCoresAndTheAgentStays) {
  struct EmptyRounds final : rounds::RoundRunner {
    rounds::RoundResult Run(const v1::Case& /*job_case*/,
                            const os::Path& /*cache_dir*/,
                            const process::Interrupt& /*interrupt*/) override {
      return v1::Round();
    }
  } empty;
  const Cpus allowed = os::AllowedCpus();
  if (allowed.size() < 2) GTEST_SKIP() << "it needs two CPUs";
  const int big = *allowed.rbegin();
  const TempDir root;
  for (const auto& [name, text] :
       ArmChip({{absl::StrCat(*allowed.begin()), 0xd03},
                {absl::StrCat(big), 0xd08}}))
    root.Write(name, text);
  FakeClock clock;
  std::vector<Cpus> seen;
  rounds::ReferencedRounds referenced(
      empty, clock,
      [&] {
        seen.push_back(os::AllowedCpus());
        clock.Advance(Seconds(1e-5));
      },
      root.path());
  referenced.Run({}, {}, process::Interrupt());
  EXPECT_EQ(seen, std::vector(8, Cpus{big}));
  EXPECT_EQ(os::AllowedCpus(), allowed);
}

}  // namespace
}  // namespace boardbench
