#include <sys/stat.h>

#include <csignal>

#include "common/base/param_text.h"
#include "common/base/text.h"
#include "common/os/files.h"
#include "common/os/process.h"
#include "common/os/resources.h"
#include "common/pki/sha256.h"
#include "common/rpc/address.h"
#include "common/rpc/version.h"
#include "tests/support/support.h"

namespace boardbench {
namespace {

using ::testing::HasSubstr;
using ::testing::StartsWith;

TEST(Sha256Test, MatchesThePublishedVector) {
  EXPECT_EQ(pki::Sha256Of("abc"),
            "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
}

TEST(AtomicFileTest, AppearsOnlyOnCommitAndWithItsMode) {
  const TempDir dir;
  const os::Path path = dir.path() / "key";
  {
    ASSERT_OK_AND_ASSIGN(os::AtomicFile dropped,
                         os::AtomicFile::Create(path, os::kPrivateFile));
    ASSERT_OK(dropped.Write("half"));
  }
  EXPECT_TRUE(std::filesystem::is_empty(dir.path()));
  ASSERT_OK(os::WriteFileAtomically(path, "whole", os::kPrivateFile));
  EXPECT_EQ(os::ReadFile(path).value_or(""), "whole");
  struct stat info {};
  stat(path.c_str(), &info);
  EXPECT_EQ(info.st_mode & ALLPERMS, 0600U);
}

TEST(ReadFileTest, RefusesWhatIsOverItsLimit) {
  const TempDir dir;
  EXPECT_OK(os::ReadFile(dir.Write("a", "12345"), 5));
  EXPECT_THAT(ErrorOf(os::ReadFile(dir.path() / "a", 4)),
              HasSubstr("limit of 4 bytes"));
}

TEST(TextTest, PrintableCannotSteerATerminal) {
  EXPECT_EQ(Printable("a\x1b[2Jb\xff\nµ\xc2\x9b"), "a\\x1b[2Jb\uFFFD µ\\x9b");
}

TEST(TextTest, UnitsRoundIntoTheNextOne) {
  EXPECT_EQ(FormatTime(Seconds(0.00099996)), "1.00 ms");
  EXPECT_EQ(FormatTime(Seconds(45.04e-6)), "45.0 µs");
  EXPECT_EQ(FormatWait(Seconds(59.7)), "1 min");
  EXPECT_EQ(FormatWait(Seconds(3725)), "1 h 3 min");
  EXPECT_EQ(FormatBytes(1023.9 * 1024), "1.00 MiB");
  EXPECT_EQ(NumberText(4e6), "4000000");
  EXPECT_EQ(NumberText(0.001), "0.001");
}

TEST(TextTest, SuggestsTheNearestNameOrListsThem) {
  const std::vector<std::string> names = {"linreg", "matmul"};
  EXPECT_EQ(SuggestName("matmull", names), "did you mean \"matmul\"?");
  EXPECT_EQ(SuggestName("LinRge", names), "did you mean \"linreg\"?");
  EXPECT_EQ(SuggestName("fft", names), "choose from: linreg, matmul");
}

TEST(AddressTest, TakesHostAndPortAndNothingElse) {
  ASSERT_OK_AND_ASSIGN(const rpc::HostPort parsed,
                       rpc::ParseHostPort("[fd00::1]:7070"));
  EXPECT_EQ(parsed.host, "[fd00::1]");
  EXPECT_EQ(parsed.port, 7070);
  for (const char* bad : {"nano", "nano:", ":1", "a:65536", "a:-1", "a b:1",
                          "::1:70", "unix:/tmp/s", "http://a:1"}) {
    EXPECT_FALSE(rpc::ParseHostPort(bad).ok()) << bad;
  }
}

TEST(VersionTest, AnotherProtocolAsksForADeployAndAnotherReleaseDoesNot) {
  v1::Version agent = rpc::ThisVersion();
  agent.set_release("9.9");
  EXPECT_OK(rpc::CheckVersionsFit(rpc::ThisVersion(), agent));
  for (const int step : {-1, 1}) {
    agent.set_protocol(rpc::ThisVersion().protocol() + step);
    const absl::Status refused =
        rpc::CheckVersionsFit(rpc::ThisVersion(), agent);
    EXPECT_TRUE(absl::IsFailedPrecondition(refused));
    EXPECT_THAT(ErrorOf(refused), StartsWith("the agent (release 9.9) speaks"));
    EXPECT_THAT(ErrorOf(refused),
                ::testing::HasSubstr("run `boardbench deploy`"));
  }
}

TEST(ProcessTest, DescribesHowAChildEnded) {
  ASSERT_OK_AND_ASSIGN(
      os::Child exits,
      os::Child::Spawn({"/bin/sh", "-c", "exit 3"}, {-1, -1, -1}));
  EXPECT_EQ(os::DescribeExit(exits.Wait()), "exited with code 3");
  EXPECT_THAT(os::DescribeExit(SIGSEGV),
              StartsWith("was killed by signal 11 (SIGSEGV"));
  EXPECT_THAT(ErrorOf(os::Child::Spawn({"/no/such/program"}, {})),
              HasSubstr("/no/such/program"));
}

TEST(ResourcesTest, AUnifiedGroupOrItsParentLimitsMemoryAndCpus) {
  const TempDir root;
  root.Write("proc/meminfo", "MemTotal: 9000 kB\nMemAvailable:  8000 kB\n");
  EXPECT_EQ(os::AvailableMemoryBytes(root.path()), 8000 * 1024);
  EXPECT_EQ(os::CpuQuota(root.path()), std::nullopt);

  root.Write("proc/self/cgroup", "0::/lab/agent\n");
  root.Write("sys/fs/cgroup/lab/agent/memory.max", "max\n");
  root.Write("sys/fs/cgroup/lab/agent/cpu.max", "max 100000\n");
  root.Write("sys/fs/cgroup/lab/memory.max", "5000\n");
  root.Write("sys/fs/cgroup/lab/memory.current", "3000\n");
  root.Write("sys/fs/cgroup/lab/memory.stat",
             "anon 2000\ninactive_file 700\nactive_file 300\n");
  root.Write("sys/fs/cgroup/lab/cpu.max", "250000 100000\n");
  EXPECT_EQ(os::AvailableMemoryBytes(root.path()), 3000);
  EXPECT_EQ(os::CpuQuota(root.path()), 2);
}

TEST(ResourcesTest, AVersionOneContainerSeesOnlyItsOwnGroup) {
  const TempDir root;
  root.Write("proc/self/cgroup",
             "4:memory:/docker/abc\n2:cpu,cpuacct:/docker/abc\n");
  root.Write("sys/fs/cgroup/memory/memory.limit_in_bytes", "4096\n");
  root.Write("sys/fs/cgroup/memory/memory.usage_in_bytes", "1024\n");
  root.Write("sys/fs/cgroup/cpu/cpu.cfs_quota_us", "50000\n");
  root.Write("sys/fs/cgroup/cpu/cpu.cfs_period_us", "100000\n");
  EXPECT_EQ(os::AvailableMemoryBytes(root.path()), 3072);
  EXPECT_EQ(os::UsableCpus(root.path()), 1);
}

}  // namespace

}  // namespace boardbench
