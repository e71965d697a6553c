// The cuda back end on a made-up /proc and /dev, its workloads' checks, and the
// stand-in itself. tests/e2e/test_cuda.py runs the kernels.
#include <sys/stat.h>
#include <unistd.h>

#include "tests/workloads/cuda/standin/prelude.h"
#include "tests/workloads/support.h"
#include "workloads/backends/cuda/backend.h"
#include "workloads/backends/cuda/gpu.h"
#include "workloads/backends/cuda/half.h"
#include "workloads/native/matmul/problem.h"
#include "workloads/runner/round.h"

namespace boardbench::cuda {
namespace {

using Report = v1::RoundReport;
using testing::HasSubstr;

// This program is linked to the stand-in, so that is the libcuda.so.1 it finds.
class CudaBackend : public testing::Test {
 protected:
  ~CudaBackend() override {
    for (const std::string& name : settings_) unsetenv(name.c_str());
  }

  void Set(const std::string& name, const char* value) {
    setenv(settings_.emplace_back("STANDIN_" + name).c_str(), value, 1);
  }

  void SetFreeMebibytes(int count) {
    root_.Write("proc/meminfo",
                "MemAvailable: " + std::to_string(count * 1024) + " kB\n");
  }

  Report Run(const Case& one) { return Run(RequestFor(one)); }
  Report Run(v1::RoundRequest request) {
    request.set_backend("cuda");
    const auto make = [&] {
      return MakeCudaBackend(request.workload(), root_.path(),
                             MonotonicClock());
    };
    return runner::RunRound(request, {{"cuda", make}}, MonotonicClock());
  }

  TempDir root_;
  std::vector<std::string> settings_;
};

TEST_F(CudaBackend, MakesNoContextWhereItWouldNotFit) {
  SetFreeMebibytes(232);
  const Report report = Run({"vector_add", {{"n", 1}}});
  EXPECT_EQ(report.outcome(), Report::UNSUPPORTED);
  EXPECT_THAT(report.reason(), HasSubstr("needs a further 272 MiB"));
  EXPECT_THAT(report.reason(), HasSubstr("has 200 MiB free"));
  EXPECT_FALSE(standin::machine->has_context);
}

// Its workspaces, 400 MiB for a hundred folds, exist only on the GPU.
TEST_F(CudaBackend, CountsAJetsonsBuffersAgainstTheHostsMemory) {
  SetFreeMebibytes(400);
  v1::RoundRequest request = RequestFor(
      {"mlp_kfold", {{"rows", 3200}, {"batch", 3200}, {"folds", 100}}});
  SetText(request, "mode", "resident");
  const Report report = Run(request);
  EXPECT_EQ(report.outcome(), Report::UNSUPPORTED);
  EXPECT_THAT(report.reason(),
              HasSubstr("which the GPU shares, and the device has 368 MiB"));
}

TEST(MemoryBudget, KeepsACardsMemoryApartFromTheHosts) {
  MemoryBudget card({.host = 100, .gpu = 1000});
  EXPECT_TRUE(card.TakeFromHost(100));
  EXPECT_TRUE(card.TakeFromGpu(1000));
  EXPECT_OK(card.status());
  EXPECT_FALSE(card.TakeFromHost(1));

  MemoryBudget jetson({.host = 100});
  EXPECT_TRUE(jetson.TakeFromHost(60));
  EXPECT_FALSE(jetson.TakeFromGpu(60));
}

TEST_F(CudaBackend, NamesTheGroupThatTheUserLacks) {
  Set("GPUS", "0");
  root_.Write("etc/group", "video:x:" + std::to_string(getegid()) + ":\n");
  root_.Write("dev/nvmap", "", /*mode=*/0);
  for (const char* folder : {"", "dev", "etc"}) {
    chmod((root_.path() / folder).c_str(), 0755);
  }
  // Root may open anything.
  const uid_t user = geteuid();
  if (user == 0 && seteuid(65534) != 0) GTEST_SKIP() << "needs a second user";
  const Report report = Run({"launch"});
  ASSERT_EQ(seteuid(user), 0);
  EXPECT_EQ(report.outcome(), Report::FAILED);
  EXPECT_THAT(report.reason(), HasSubstr("may not open /dev/nvmap"));
  EXPECT_THAT(report.reason(), HasSubstr("usermod -aG video"));
}

TEST_F(CudaBackend, BlamesNoGroupWhenTheFilesCanBeOpened) {
  Set("GPUS", "0");
  root_.Write("dev/nvmap", "");
  EXPECT_EQ(Run({"launch"}).outcome(), Report::UNSUPPORTED);
}

TEST(HalfCheck, AllowsForHalvesButNotForAMissingTerm) {
  constexpr size_t kN = 64;
  const matmul::Matmul singles({.numbers = {{"n", kN}}});
  const matmul::Matmul halves(
      {.numbers = {{"n", kN}}, .words = {{"dtype", "fp16"}}});
  const auto product = [&](size_t terms) {
    const auto round = [](float value) { return FromHalf(ToHalf(value)); };
    std::vector<float> sums(kN * kN);
    for (size_t i = 0; i < sums.size(); ++i) {
      for (size_t k = 0; k < terms; ++k) {
        sums[i] = round(sums[i] + round(halves.a[i / kN * kN + k]) *
                                      round(halves.b[k * kN + i % kN]));
      }
    }
    return sums;
  };
  std::vector<float> whole = product(kN);
  EXPECT_TRUE(halves.Check(whole, {}).verified());
  EXPECT_FALSE(singles.Check(whole, {}).verified());
  EXPECT_FALSE(halves.Check(product(kN - 1), {}).verified());
  whole[100] += 1;
  EXPECT_FALSE(halves.Check(whole, {}).verified());
}

TEST(LaunchCheck, WantsEveryLaunchAndAtLeastOne) {
  const auto problem = problem::MakeProblem("launch", {});
  const auto passes = [&](const std::vector<float>& output) {
    return problem->Check(output, {}).verified();
  };
  EXPECT_TRUE(passes({5, 300, 5, 300}));
  EXPECT_FALSE(passes({5, 300, 4, 300}));
  EXPECT_FALSE(passes({5, 300, 5, 299}));
  EXPECT_FALSE(passes({0, 0, 0, 0}));
}

// Each of two warps reads what the other wrote.
struct Swap {
  static constexpr char kName[] = "SwapKernel";
  enum Barrier : uint64_t { kForAll, kMissing, kForOneWarp };
  DeviceFloats out;
  Barrier barrier;
};

KERNEL(Swap) {
  SharedFloats()[threadIdx.x] = threadIdx.x;
  if (args.barrier == Swap::kForAll ||
      (args.barrier == Swap::kForOneWarp && threadIdx.x < kWarp)) {
    SyncThreads();
  }
  Resolve(args.out)[threadIdx.x] = SharedFloats()[threadIdx.x ^ kWarp];
}

constexpr char kSwapPtx[] =
    "\n.version 6.3\n.target sm_50\n"
    ".entry SwapKernel(SwapKernel_param_0[16]) .maxntid 1024";

class StandIn : public testing::Test {
 protected:
  static constexpr Grid kTwoWarps{.threads = 64, .shared_floats = 64};

  StandIn() { gpu_.Compile(kSwapPtx); }

  std::vector<float> Swapped(Swap::Barrier barrier, Grid grid = kTwoWarps) {
    std::vector<float> values(64);
    const DeviceFloats out = gpu_.Allocate(values.size());
    gpu_.Launch(grid, Swap{out, barrier});
    gpu_.Download(values.data(), out, values.size());
    return values;
  }

  Gpu gpu_{FindDevice(0, "/").value(), MonotonicClock()};
};

TEST_F(StandIn, ShowsAMissingBarrier) {
  EXPECT_EQ(Swapped(Swap::kForAll)[1], 33);
  EXPECT_THAT(Swapped(Swap::kMissing)[1], testing::IsNan());
  EXPECT_OK(gpu_.status());
}

TEST_F(StandIn, RefusesABarrierThatSomeThreadsSkip) {
  Swapped(Swap::kForOneWarp);
  EXPECT_THAT(ErrorOf(gpu_.status()), HasSubstr("LAUNCH_FAILED"));
}

TEST_F(StandIn, HasTheNanosRegisters) {
  Swapped(Swap::kForAll, {.threads = 512, .shared_floats = 512});
  EXPECT_THAT(ErrorOf(gpu_.status()), HasSubstr("OUT_OF_RESOURCES"));
}

TEST_F(StandIn, HasTheNanosSharedMemory) {
  Swapped(Swap::kForAll, {.threads = 64, .shared_floats = 12 * 1024 + 1});
  EXPECT_THAT(ErrorOf(gpu_.status()), HasSubstr("INVALID_VALUE"));
}

TEST_F(StandIn, KeepsKernelsOutOfTheHostsMemory) {
  float on_host[64];
  gpu_.Launch(kTwoWarps, Swap{{reinterpret_cast<uint64_t>(on_host)}});
  gpu_.Synchronize();
  EXPECT_THAT(ErrorOf(gpu_.status()), HasSubstr("ILLEGAL_ADDRESS"));
}

TEST_F(StandIn, RefusesACopyPastTheEndOfABuffer) {
  const float values[2] = {};
  gpu_.Upload(gpu_.Allocate(1), values, 2);
  EXPECT_THAT(ErrorOf(gpu_.status()), HasSubstr("INVALID_VALUE"));
}

TEST_F(StandIn, RunsAKernelOnlyWhenTheHostWaits) {
  const PinnedFloats out = gpu_.AllocatePinned(64, /*mapped=*/true);
  gpu_.Launch(kTwoWarps, Swap{out.device});
  EXPECT_THAT(out.host[1], testing::IsNan());
  gpu_.Synchronize();
  EXPECT_EQ(out.host[1], 33);
}

// By this clock every call takes 1 s.
TEST_F(StandIn, ProfilingCountsWaitingForKernelsAsNoCopy) {
  struct TickingClock : Clock {
    Instant Now() const override { return now = After(now, Seconds(1)); }
    mutable Instant now;
  } clock;
  Gpu gpu(gpu_.device(), clock);
  gpu.Compile(kSwapPtx);
  const DeviceFloats out = gpu.Allocate(64);
  gpu.SetProfiling(true);
  gpu.Launch(kTwoWarps, Swap{out});
  float values[2];
  gpu.Download(values, out, 2);
  gpu.Download(values, out, 1);
  const Activity activity = gpu.TakeActivity();
  EXPECT_EQ(activity.launching, Seconds(1));
  EXPECT_EQ(activity.syncing, Seconds(1));
  EXPECT_EQ(activity.copying, Seconds(2));
  EXPECT_EQ(activity.syncs, 0);
  EXPECT_EQ(activity.bytes_copied, 12);
}

}  // namespace
}  // namespace boardbench::cuda
