#include "reports/explain/bound.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <optional>
#include <string>
#include <utility>

#include "reports/comparisons.h"
#include "reports/explain/probes.h"
#include "reports/measurement.h"

namespace boardbench {
namespace {

// Fractions of a limit: from the first it is named as the cause, and past the
// second it cannot be the limit.
constexpr double kNearLimit = 0.5;
constexpr double kBeyondLimit = 1.15;
// Data this many times smaller than the probe's may sit in a nearer cache.
constexpr double kMuchSmaller = 8;
constexpr double kNoisyHalfWidth = 0.25;
constexpr double kLeastGain = 1.2;

// Explains one result.
class Analysis {
 public:
  Analysis(const Report& report, const Variants& variants, const Probes& probes,
           size_t result)
      : report_(report),
        variants_(variants),
        probes_(probes),
        result_(result),
        work_(report.CaseAt(result).work()),
        measured_(report.MeasurementAt(result)),
        time_(measured_.time.value) {}

  Bound Steady() const {
    Bound bound{.result = result_, .total = time_, .parts = SteadyParts()};
    Conclude(bound);
    return bound;
  }

  Bound OneOff() const {
    std::map<Cause, Part> parts;
    Seconds first{};
    for (const Phase& phase : measured_.phases) {
      if (phase.name == "first") first = std::min(phase.time, time_);
      parts[IsTransferPhase(phase.name) ? Cause::kTransfers : Cause::kStartUp]
          .time += phase.time;
    }
    // What the first operation takes beyond a warm one is start-up.
    parts[Cause::kStartUp].time -= first;
    parts[Cause::kInputs].time =
        std::max(measured_.inputs.value_or(Seconds(0)), Seconds(0));
    for (const Part& steady : SteadyParts()) {
      Part& part = parts[steady.cause];
      part.time += steady.time * (first / time_);
      part.count = steady.count;
      part.bytes = steady.bytes;
    }
    parts[Cause::kTransfers].bytes +=
        Counter("upload_bytes") + Counter("download_bytes");
    parts[Cause::kTransfers].count = 0;

    Bound bound{.result = result_, .timing = Timing::kOneOff};
    for (auto& [cause, part] : parts) {
      part.cause = cause;
      bound.parts.push_back(part);
      bound.total += part.time;
    }
    Conclude(bound);
    return bound;
  }

 private:
  double Counter(const std::string& name) const {
    const auto found = measured_.counters.find(name);
    return found == measured_.counters.end() ? 0 : std::max(found->second, 0.0);
  }

  // Of memory and arithmetic, the limit that work done in `time` comes nearer.
  std::optional<Limit> NearestLimit(Seconds time) const {
    std::optional<Limit> nearest;
    const auto consider = [&](Cause of, double amount, const auto& rate) {
      if (!rate) return;
      const Limit limit{of, rate->probe, amount / time.count(), rate->per_s};
      if (std::isfinite(limit.fraction()) &&
          limit.fraction() > (nearest ? nearest->fraction() : 0)) {
        nearest = limit;
      }
    };
    consider(Cause::kCompute, work_.flops(), probes_.Arithmetic(result_));
    consider(Cause::kMemory, work_.bytes(), probes_.Bandwidth(result_));
    return nearest;
  }

  Part WorkPart(Seconds time) const {
    const auto limit = NearestLimit(time);
    const bool near = limit && limit->fraction() >= kNearLimit;
    return {near ? limit->of : Cause::kKernels, time};
  }

  std::vector<Part> SteadyParts() const {
    if (IsAccelerated(measured_)) return AcceleratorParts();
    const Part work = WorkPart(time_);
    const auto single = variants_.OneThread(result_);
    if (!single) return {work};
    const Seconds alone(report_.MeasurementAt(*single).time.value);
    const Seconds even = alone / ThreadsOf(report_, result_);
    // A limit that the threads share explains no gain, but not a loss.
    const bool explained =
        work.cause != Cause::kKernels && time_ < kLeastGain * alone;
    if (explained || even >= time_ / 2) return {work};
    return {{Cause::kThreads, time_ - even}, WorkPart(even)};
  }

  // The time in launch calls, and as much of the waiting as the same number of
  // empty launches would have needed.
  Seconds LaunchTime() const {
    const double in_calls = Counter("launch_s");
    const auto queued = probes_.Launches(result_, "end");
    if (!queued) return Seconds(in_calls);
    double empty = Counter("launches") / queued->per_s;
    if (const auto awaited = probes_.Launches(result_, "each")) {
      // The operations of one sample share its last wait.
      const double waits =
          std::max(Counter("syncs") - 1, 0.0) + 1.0 / measured_.batch;
      empty += waits * std::max(1 / awaited->per_s - 1 / queued->per_s, 0.0);
    }
    // Once the driver's queue is full, a launch call waits for earlier kernels.
    constexpr double kQueueDepth = 256;
    const bool may_block =
        Counter("launches") > kQueueDepth * std::max(Counter("syncs"), 1.0);
    return Seconds(
        std::clamp(empty, may_block ? std::min(in_calls, 2 * empty) : in_calls,
                   in_calls + Counter("sync_s")));
  }

  // The calls were timed in an operation of their own, with more waits than a
  // sample has, so they are fitted into the median time.
  std::vector<Part> AcceleratorParts() const {
    Seconds launches = LaunchTime();
    Seconds copies(Counter("copy_s"));
    const Seconds waiting =
        Seconds(Counter("launch_s") + Counter("sync_s")) - launches;
    const double fit = std::min(1.0, time_ / (launches + copies));
    launches *= fit;
    copies *= fit;
    // Launches that overlap the work cost nothing, and the work cannot take
    // less than the device's limit allows.
    const auto limit = NearestLimit(time_);
    const Seconds least =
        std::min(limit ? time_ * limit->fraction() : Seconds(0),
                 std::max(time_ - copies, Seconds(0)));
    launches = std::min(launches, time_ - copies - least);
    const Seconds work =
        std::max(std::min(waiting, time_ - copies - launches), least);
    return {
        {Cause::kLaunches, launches, Counter("launches")},
        {Cause::kTransfers, copies, Counter("copies"), Counter("bytes_copied")},
        WorkPart(work),
        {Cause::kHost, time_ - launches - copies - work}};
  }

  void HoldWorkAgainstLimit(Bound& bound) const {
    if (!probes_.Arithmetic(result_)) bound.missing_probes.insert("peak_flops");
    if (!probes_.Bandwidth(result_)) bound.missing_probes.insert("bandwidth");
    bound.limit = NearestLimit(bound.parts.front().time);
    if (!bound.limit) return;
    if (bound.cause() == Cause::kKernels) {
      if (bound.missing_probes.empty()) {
        bound.doubts.insert(Doubt::kFarFromLimits);
      }
      return;
    }
    const bool beyond = bound.limit->fraction() > kBeyondLimit;
    const double probed = report_.CaseAt(bound.limit->probe).work().bytes();
    if (bound.cause() == Cause::kCompute &&
        ParamOf(report_.CaseAt(result_), "dtype") == "fp16") {
      bound.doubts.insert(Doubt::kOtherPrecision);
    } else if (beyond) {
      const bool cached =
          bound.cause() == Cause::kMemory && 2 * work_.bytes() <= probed;
      bound.doubts.insert(cached ? Doubt::kCached : Doubt::kAboveLimit);
    } else if (bound.cause() == Cause::kMemory &&
               kMuchSmaller * work_.bytes() <= probed) {
      bound.doubts.insert(Doubt::kMayBeCached);
    }
  }

  void HoldLaunchesAgainstLimit(Bound& bound) const {
    const Part& part = bound.parts.front();
    const auto empty = probes_.Launches(result_, "end");
    if (!empty) {
      bound.missing_probes.insert("launch");
    } else if (part.count > 0) {
      bound.limit = {Cause::kLaunches, empty->probe,
                     part.count / part.time.count(), empty->per_s};
    }
  }

  // The rate at which the probes would have made the same copies.
  std::optional<Probes::Rate> CopyRate(Timing timing,
                                       const std::string& memory) const {
    struct Copies {
      double bytes;
      double count;
      const char* direction;
    };
    // An operation's own copies are not counted by direction.
    std::vector<Copies> all = {
        {Counter("bytes_copied"), std::max(Counter("copies"), 1.0), "upload"}};
    if (timing == Timing::kOneOff) {
      all.push_back({Counter("download_bytes"), 1, "download"});
      all.push_back({Counter("upload_bytes"), 1, "upload"});
    }
    std::optional<Probes::Rate> overall;
    double bytes = 0;
    double time_s = 0;
    for (const Copies& copies : all) {
      if (copies.bytes == 0) continue;
      const auto rate = probes_.Copies(result_, copies.bytes / copies.count,
                                       copies.direction, memory);
      if (!rate) return std::nullopt;
      bytes += copies.bytes;
      time_s += copies.bytes / rate->per_s;
      overall = {rate->probe, bytes / time_s};
    }
    return overall;
  }

  void HoldCopiesAgainstLimit(Bound& bound) const {
    const Part& part = bound.parts.front();
    const auto pageable = CopyRate(bound.timing, "pageable");
    if (!pageable) {
      bound.missing_probes.insert("transfer");
      return;
    }
    bound.limit = {Cause::kTransfers, pageable->probe,
                   part.bytes / part.time.count(), pageable->per_s};
    const auto pinned = CopyRate(bound.timing, "pinned");
    if (!pinned || pinned->per_s < kLeastGain * pageable->per_s) return;
    // Rates from probes of different sizes say nothing about the memory.
    const auto probes = Compare(report_, pinned->probe, pageable->probe);
    if (probes && probes->verdict == Verdict::kFaster &&
        report_.CaseAt(pinned->probe).work().bytes() ==
            report_.CaseAt(pageable->probe).work().bytes()) {
      bound.pinned_gain = pinned->per_s / pageable->per_s;
    }
  }

  void AddComparisons(Bound& bound) const {
    std::optional<size_t> rival = variants_.Rival(result_);
    const auto& fastest = report_.results[result_].against_fastest;
    if (!rival && fastest) rival = fastest->baseline;
    if (rival) bound.rival = Compare(report_, result_, *rival, bound.timing);

    const auto sibling = variants_.BestSibling(result_);
    if (!sibling || sibling == rival) return;
    const auto cure = Compare(report_, result_, *sibling, bound.timing);
    if (cure && cure->verdict == Verdict::kSlower &&
        cure->ratio.value >= kLeastGain) {
      bound.cure = cure;
    }
  }

  void AddDoubts(Bound& bound) const {
    const auto half_width =
        RelativeHalfWidth(TimeOf(report_.results[result_], bound.timing));
    if (!half_width) bound.doubts.insert(Doubt::kFewRounds);
    if (half_width > kNoisyHalfWidth) bound.doubts.insert(Doubt::kNoisy);
    if (bound.share() < 0.5) bound.doubts.insert(Doubt::kNoMajority);
    if (!bound.missing_probes.empty()) {
      bound.doubts.insert(Doubt::kMissingProbe);
    }
    // A lone launch is always slower than one in a queue.
    if (bound.timing == Timing::kSteady && Counter("launches") > 1 &&
        Counter("launch_s") + Counter("copy_s") > 1.5 * time_.count()) {
      bound.doubts.insert(Doubt::kCallsExceedTime);
    }
  }

  void Conclude(Bound& bound) const {
    std::stable_sort(
        bound.parts.begin(), bound.parts.end(),
        [](const Part& a, const Part& b) { return a.time > b.time; });
    // What is left of a subtraction may be rounding alone.
    while (bound.parts.size() > 1 &&
           bound.parts.back().time <= 1e-9 * bound.total) {
      bound.parts.pop_back();
    }
    const Cause cause = bound.cause();
    if (cause == Cause::kLaunches) HoldLaunchesAgainstLimit(bound);
    if (cause == Cause::kTransfers) HoldCopiesAgainstLimit(bound);
    if (cause == Cause::kMemory || cause == Cause::kCompute ||
        cause == Cause::kKernels) {
      HoldWorkAgainstLimit(bound);
    }
    AddComparisons(bound);
    AddDoubts(bound);
  }

  const Report& report_;
  const Variants& variants_;
  const Probes& probes_;
  const size_t result_;
  const v1::Work& work_;
  const Measurement& measured_;
  const Seconds time_;
};

}  // namespace

std::vector<Bound> FindBounds(const Report& report, const Variants& variants) {
  const Probes probes(report);
  std::vector<Bound> bounds;
  for (size_t i = 0; i < report.results.size(); ++i) {
    const v1::Case& spec = report.CaseAt(i);
    if (IsProbe(spec) || !IsComparable(report.results[i])) continue;
    const Measurement& measured = report.MeasurementAt(i);
    const Analysis analysis(report, variants, probes, i);
    if (spec.work().flops() > 0 || spec.work().bytes() > 0 ||
        IsAccelerated(measured)) {
      bounds.push_back(analysis.Steady());
    }
    if (measured.cold > Seconds(0)) bounds.push_back(analysis.OneOff());
  }
  return bounds;
}

}  // namespace boardbench
