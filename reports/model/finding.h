// What the explanations found, as figures.
//
// A `result` or a `probe` is an index into Report::results.
#ifndef BOARDBENCH_REPORTS_MODEL_FINDING_H_
#define BOARDBENCH_REPORTS_MODEL_FINDING_H_

#include <cstddef>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <variant>
#include <vector>

#include "common/base/clock.h"
#include "reports/model/layers.h"
#include "reports/model/rare.h"
#include "reports/model/verdict.h"

namespace boardbench::model {

// What the stopwatch covers.
enum class Timing {
  // One operation, once warm.
  kSteady,
  // That, with a warm upload before it and a warm download after it.
  kWithTransfers,
  // From starting the process to holding the first result.
  kCold,
  // That, and making the inputs: what a script that runs once takes.
  kOneOff,
};

enum class Cause {
  kInputs,
  kStartUp,
  kLaunches,
  kTransfers,
  kMemory,
  kCompute,
  // The work itself, where no probe shows that memory or arithmetic limits it.
  kKernels,
  // Launches or the work: a full queue mixes them, and there is no launch
  // probe.
  kUnknown,
  // What several threads take beyond an even split of one thread's time.
  kThreads,
  // The host's time between its calls to an accelerator.
  kHost,
};

// Why a finding is weaker than its figures look.
enum class Doubt {
  kFewRounds,
  kNoisy,
  kNoMajority,
  kCallsExceedTime,
  kMissingProbe,
  kFarFromLimits,
  kCached,
  kMayBeCached,
  kAboveLimit,
  kOtherPrecision,
};

struct Part {
  Cause cause = Cause::kKernels;
  Seconds time{};
  // Of launches or copies, and the bytes copied; 0 if there are none to count.
  double count = 0;
  double bytes = 0;
};

// A rate beside the one that a probe reached on the same device.
struct Limit {
  // kLaunches, kTransfers, kMemory or kCompute.
  Cause of = Cause::kCompute;
  size_t probe = 0;
  // Launches, bytes or floating-point operations.
  double reached_per_s = 0;
  double limit_per_s = 0;

  double fraction() const { return reached_per_s / limit_per_s; }
};

// Where one result's time goes.
struct Bound {
  size_t result = 0;
  // kSteady or kOneOff.
  Timing timing = Timing::kSteady;
  Seconds total{};
  // Largest first, and never empty. They add up to the total.
  std::vector<Part> parts;
  // For the largest part.
  Rare<Limit> limit;
  std::optional<Comparison> rival;
  // With a variant on the same back end that is clearly faster.
  Rare<Comparison> cure;
  // How many times faster the probes copied the same bytes from pinned memory.
  std::optional<double> pinned_gain;
  std::set<Doubt> doubts;
  std::set<std::string> missing_probes;

  Cause cause() const { return parts.front().cause; }
  double share() const { return parts.front().time / total; }
};

// Cases that do one kind of work at several sizes.
struct SizeSweep {
  // One way of doing the work: by size, an index into Report::cases.
  using Series = std::map<double, size_t>;

  std::string param;
  // In the suite's order. Each has two sizes or more.
  std::vector<Series> series;
};

struct RacePoint {
  double size = 0;
  size_t result = 0;
  Comparison comparison;
};

// Sizes over which one side wins wherever the two can be told apart.
struct Lead {
  // Of the challenger: kFaster or kSlower.
  Verdict verdict = Verdict::kFaster;
  double from = 0;
  double to = 0;
};

struct Race {
  // By size; there are two or more.
  std::vector<RacePoint> points;
  // By size. A crossover lies between each one's end and the next one's start.
  std::vector<Lead> leads;
};

// A challenger against a baseline over a sweep.
struct Crossover {
  // Index into Report::sweeps.
  size_t sweep = 0;
  Race steady;
  // Absent if neither side uploads or downloads.
  std::optional<Race> with_transfers;
};

struct Repayment {
  // Of the late starter's operation: it repays only if kFaster, and never if
  // kSlower.
  Verdict verdict = Verdict::kTie;
  // Per operation; negative for a loss.
  Seconds saving{};
  // Operations in one process, the first included. A tie has only `fewest`.
  std::optional<double> runs;
  std::optional<double> fewest;
  std::optional<double> most;
};

// When a slower cold start is repaid.
struct BreakEven {
  // The late starter.
  size_t result = 0;
  size_t baseline = 0;
  Seconds delay{};
  Repayment steady;
  // If every operation uploads and downloads again.
  std::optional<Repayment> with_transfers;
};

enum class GpuUse {
  kUsed,
  kNeverUsed,
  kNoGpu,
  // It was no less busy while it was hidden.
  kBusyAnyway,
  kUnknown,
};

struct ScriptSide {
  size_t result = 0;
  Seconds time{};
  // Of a whole run, what the script's own stopwatch leaves out.
  std::optional<Seconds> outside;
  std::optional<double> gpu_load;
};

struct ProbedTime {
  size_t probe = 0;
  Seconds time{};
};

// A user's command with the GPU in sight, and with it hidden.
struct GpuPair {
  ScriptSide gpu;
  ScriptSide cpu;
  Comparison comparison;
  GpuUse use = GpuUse::kUnknown;
  // Of the load, roughly.
  double readings = 0;
  std::optional<ProbedTime> start_up;
  std::optional<ProbedTime> launch;
  std::optional<ProbedTime> awaited_launch;
  // Only where the GPU lost. It is inferred: nothing inside the script is
  // timed.
  std::optional<Cause> likely_cause;
  // What the GPU lost, and the part of it that start-up does not explain.
  Seconds delay{};
  Seconds beyond_start_up{};
};

// How a language model's rate stands to what the memory allows.
enum class Reach {
  // So near it that more cores will not help.
  kAtLimit,
  kUnclear,
  kFarBelow,
  kMayBeCached,
  // By more than reading alone can beat a triad.
  kBeyondProbe,
  kFewProbeThreads,
  // These two have no limit.
  kNoProbe,
  kNoGpuProbe,
};

struct TokenCeiling {
  size_t result = 0;
  // Read for one token.
  double bytes = 0;
  // With layers on both processors, from both probes; it names the main one.
  std::optional<Limit> limit;
  Reach reach = Reach::kNoProbe;
  // With the same on more threads, if that is surely faster.
  std::optional<Comparison> more_threads;
};

// The two ends of a sweep of a language model's depth.
struct DepthCost {
  // The deepest, and its time over the shallowest's.
  size_t result = 0;
  Comparison slower;
  double from = 0;
  double to = 0;
  // The same ratio, of the bytes that a token reads.
  double by_bytes = 1;
  bool bytes_explain = false;
};

// The gravest first.
enum class Trap {
  kSwapping,
  kLayersOnCpu,
  // The server ignores the CPU's vector instructions.
  kPlainBuild,
  // Tokens slow down within an answer, with a sign of throttling or without.
  kThrottling,
  kSlowing,
};

struct TokenTrap {
  size_t result = 0;
  Trap kind = Trap::kSwapping;
  // Of an answer that slows: the growth that its depth explains, by the cache's
  // bytes or as a sweep measured it.
  double by_depth = 1;
  bool depth_measured = false;
};

struct Finding {
  std::variant<Bound, Crossover, BreakEven, GpuPair, ModelGap, TokenCeiling,
               DepthCost, TokenTrap>
      figures;
  // One of the few to show first.
  bool headline = false;
  // The other devices on which the same was found. Their findings repeat it.
  size_t alike = 0;
  bool repeats = false;
};

}  // namespace boardbench::model

#endif  // BOARDBENCH_REPORTS_MODEL_FINDING_H_
