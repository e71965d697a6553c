#include "reports/analysis/explain/bound.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <optional>
#include <string>
#include <utility>

#include "reports/analysis/compare/comparisons.h"
#include "reports/analysis/explain/probes.h"
#include "reports/analysis/measure/measurement.h"
#include "reports/analysis/measure/work.h"
#include "workloads/catalog/catalog.h"

namespace boardbench::explain {
namespace {

// Fractions of a limit: from the first it is named as the cause, and past the
// second it cannot be the limit.
constexpr double kNearLimit = 0.5;
constexpr double kBeyondLimit = 1.15;
// Data this many times smaller than the probe's may sit in a nearer cache.
constexpr double kMuchSmaller = 8;
constexpr double kSmallestCacheBytes = 32 << 10;
constexpr double kNoisyHalfWidth = 0.25;
constexpr double kLeastGain = 1.2;

void NoteMissing(catalog::WorkloadRole probe, model::Bound& bound) {
  bound.missing_probes.insert(catalog::WorkloadWith(probe).name);
}

// Explains one result.
class Analysis {
 public:
  Analysis(const model::Report& report, const compare::Variants& variants,
           const Probes& probes, size_t result)
      : report_(report),
        variants_(variants),
        probes_(probes),
        result_(result),
        work_(report.CaseAt(result).work()),
        measured_(report.MeasurementAt(result)),
        calls_(measured_.calls.value_or(model::AcceleratorCalls())),
        time_(measured_.time.value) {}

  model::Bound Steady() const {
    model::Bound bound{
        .result = result_, .total = time_, .parts = SteadyParts()};
    Conclude(bound);
    return bound;
  }

  model::Bound OneOff() const {
    std::map<model::Cause, model::Part> parts;
    Seconds first{};
    for (const model::Phase& phase : measured_.phases) {
      if (phase.name == "first") first = std::min(phase.time, time_);
      parts[measure::IsTransferPhase(phase.name) ? model::Cause::kTransfers
                                                 : model::Cause::kStartUp]
          .time += phase.time;
    }
    // What the first operation takes beyond a warm one is start-up.
    parts[model::Cause::kStartUp].time -= first;
    parts[model::Cause::kInputs].time =
        std::max(measured_.inputs.value_or(Seconds(0)), Seconds(0));
    for (const model::Part& steady : SteadyParts()) {
      model::Part& part = parts[steady.cause];
      part.time += steady.time * (first / time_);
      part.count = steady.count;
      part.bytes = steady.bytes;
    }
    parts[model::Cause::kTransfers].bytes +=
        calls_.upload_bytes + calls_.download_bytes;
    parts[model::Cause::kTransfers].count = 0;

    model::Bound bound{.result = result_, .timing = model::Timing::kOneOff};
    for (auto& [cause, part] : parts) {
      part.cause = cause;
      bound.parts.push_back(part);
      bound.total += part.time;
    }
    Conclude(bound);
    return bound;
  }

 private:
  // Of memory and arithmetic, the limit that work done in `time` comes nearer.
  std::optional<model::Limit> NearestLimit(Seconds time) const {
    std::optional<model::Limit> nearest;
    const auto consider = [&](model::Cause of, double amount,
                              const auto& rate) {
      if (!rate) return;
      const model::Limit limit{of, rate->probe, amount / time.count(),
                               rate->per_s};
      if (std::isfinite(limit.fraction()) &&
          limit.fraction() > (nearest ? nearest->fraction() : 0)) {
        nearest = limit;
      }
    };
    consider(model::Cause::kCompute, work_.flops(),
             probes_.Arithmetic(result_));
    // A table that is read over and over from the first-level cache asks
    // nothing of the memory.
    const double traffic = catalog::TrafficBytes(report_.CaseAt(result_));
    if (work_.bytes() > kSmallestCacheBytes || traffic <= work_.bytes()) {
      consider(model::Cause::kMemory, traffic, probes_.Bandwidth(result_));
    }
    return nearest;
  }

  model::Part WorkPart(Seconds time) const {
    const auto limit = NearestLimit(time);
    const bool near = limit && limit->fraction() >= kNearLimit;
    return {near ? limit->of : model::Cause::kKernels, time};
  }

  std::vector<model::Part> SteadyParts() const {
    if (measure::IsAccelerated(measured_)) return AcceleratorParts();
    const model::Part work = WorkPart(time_);
    const auto single = variants_.OneThread(result_);
    if (!single) return {work};
    const Seconds alone(report_.MeasurementAt(*single).time.value);
    const Seconds even = alone / compare::ThreadsOf(report_, result_);
    // A limit that the threads share explains no gain, but not a loss.
    const bool explained =
        work.cause != model::Cause::kKernels && time_ < kLeastGain * alone;
    if (explained || even >= time_ / 2) return {work};
    return {{model::Cause::kThreads, time_ - even}, WorkPart(even)};
  }

  // The host's time in one operation.
  struct Profile {
    Seconds launching;
    Seconds copying;
    Seconds waiting;
    Seconds between_calls;
  };

  // The calls were timed in an operation of their own, which is scaled to the
  // median.
  Profile ScaledProfile() const {
    const Seconds calls = calls_.launching + calls_.copying + calls_.waiting;
    const Seconds wall = std::max(calls_.profiled, calls);
    if (wall == Seconds(0)) return {};
    // A batch shares one wait, so there the excess is mostly waiting.
    const bool keep = measured_.batch > 1 && wall > time_;
    const auto scaled = [&](Seconds part) {
      return keep ? part : time_ * (part / wall);
    };
    return {scaled(calls_.launching), scaled(calls_.copying),
            scaled(calls_.waiting),
            wall > calls ? time_ * (1 - calls / wall) : Seconds(0)};
  }

  // The time in launch calls, and as much of the waiting as the same number of
  // empty launches would have needed. Absent if it cannot be told from work.
  std::optional<Seconds> LaunchTime(const Profile& profile) const {
    // Once the driver's queue is full, a launch call waits for earlier kernels.
    constexpr double kQueueDepth = 256;
    const bool may_block =
        calls_.launches > kQueueDepth * std::max(calls_.syncs, 1.0);
    const auto queued = probes_.Launches(result_, "end");
    if (!queued) {
      return may_block ? std::nullopt : std::optional(profile.launching);
    }
    double empty = calls_.launches / queued->per_s;
    if (const auto awaited = probes_.Launches(result_, "each")) {
      // The operations of one sample share its last wait.
      const double waits =
          std::max(calls_.syncs - 1, 0.0) + 1.0 / measured_.batch;
      empty += waits * std::max(1 / awaited->per_s - 1 / queued->per_s, 0.0);
    }
    return std::clamp(Seconds(empty),
                      may_block ? Seconds(0) : profile.launching,
                      profile.launching + profile.waiting);
  }

  std::vector<model::Part> AcceleratorParts() const {
    const Profile profile = ScaledProfile();
    const std::optional<Seconds> launch_time = LaunchTime(profile);
    Seconds launches = launch_time.value_or(Seconds(0));
    const double fit = std::min(
        1.0, (time_ - profile.between_calls) / (launches + profile.copying));
    const Seconds copies = profile.copying * fit;
    // What the host does beside the work costs nothing, and the work cannot
    // take less than the device's limit allows.
    const auto limit = NearestLimit(time_);
    const Seconds least = limit ? time_ * limit->fraction() : Seconds(0);
    const Seconds spare = std::max(time_ - copies - least, Seconds(0));
    const Seconds host = std::min(profile.between_calls, spare);
    launches = std::min(launches * fit, spare - host);
    model::Part work =
        WorkPart(std::max(time_ - copies - host - launches, Seconds(0)));
    if (!launch_time && work.cause == model::Cause::kKernels) {
      work.cause = model::Cause::kUnknown;
    }
    return {
        {model::Cause::kLaunches, launches, calls_.launches},
        {model::Cause::kTransfers, copies, calls_.copies, calls_.bytes_copied},
        work,
        {model::Cause::kHost, host}};
  }

  void HoldWorkAgainstLimit(model::Bound& bound) const {
    if (!probes_.Arithmetic(result_))
      NoteMissing(catalog::WorkloadRole::kArithmeticProbe, bound);
    if (!probes_.Bandwidth(result_))
      NoteMissing(catalog::WorkloadRole::kBandwidthProbe, bound);
    bound.limit = NearestLimit(bound.parts.front().time);
    if (!bound.limit) return;
    if (bound.cause() == model::Cause::kKernels) {
      if (bound.missing_probes.empty()) {
        bound.doubts.insert(model::Doubt::kFarFromLimits);
      }
      return;
    }
    const bool beyond = bound.limit->fraction() > kBeyondLimit;
    const double probed = report_.CaseAt(bound.limit->probe).work().bytes();
    if (bound.cause() == model::Cause::kCompute &&
        measure::ParamOf(report_.CaseAt(result_), "dtype") == "fp16") {
      bound.doubts.insert(model::Doubt::kOtherPrecision);
    } else if (beyond) {
      const bool cached =
          bound.cause() == model::Cause::kMemory && 2 * work_.bytes() <= probed;
      bound.doubts.insert(cached ? model::Doubt::kCached
                                 : model::Doubt::kAboveLimit);
    } else if (bound.cause() == model::Cause::kMemory &&
               kMuchSmaller * work_.bytes() <= probed) {
      bound.doubts.insert(model::Doubt::kMayBeCached);
    }
  }

  void HoldLaunchesAgainstLimit(model::Bound& bound) const {
    const model::Part& part = bound.parts.front();
    const auto empty = probes_.Launches(result_, "end");
    if (!empty) {
      NoteMissing(catalog::WorkloadRole::kLaunchProbe, bound);
    } else if (part.count > 0) {
      bound.limit = {model::Cause::kLaunches, empty->probe,
                     part.count / part.time.count(), empty->per_s};
    }
  }

  // The rate at which the probes would have made the same copies.
  std::optional<Probes::Rate> CopyRate(model::Timing timing,
                                       const std::string& memory) const {
    struct Copies {
      double bytes;
      double count;
      const char* direction;
    };
    // An operation's own copies are not counted by direction.
    std::vector<Copies> all = {
        {calls_.bytes_copied, std::max(calls_.copies, 1.0), "upload"}};
    if (timing == model::Timing::kOneOff) {
      all.push_back({calls_.download_bytes, 1, "download"});
      all.push_back({calls_.upload_bytes, 1, "upload"});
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

  void HoldCopiesAgainstLimit(model::Bound& bound) const {
    const model::Part& part = bound.parts.front();
    const auto pageable = CopyRate(bound.timing, "pageable");
    if (!pageable) {
      NoteMissing(catalog::WorkloadRole::kTransferProbe, bound);
      return;
    }
    bound.limit = {model::Cause::kTransfers, pageable->probe,
                   part.bytes / part.time.count(), pageable->per_s};
    const auto pinned = CopyRate(bound.timing, "pinned");
    if (!pinned || pinned->per_s < kLeastGain * pageable->per_s) return;
    // Rates from probes of different sizes say nothing about the memory.
    const auto probes =
        compare::Compare(report_, pinned->probe, pageable->probe);
    if (probes && probes->verdict == model::Verdict::kFaster &&
        report_.CaseAt(pinned->probe).work().bytes() ==
            report_.CaseAt(pageable->probe).work().bytes()) {
      bound.pinned_gain = pinned->per_s / pageable->per_s;
    }
  }

  void AddComparisons(model::Bound& bound) const {
    std::optional<size_t> rival = variants_.Rival(result_);
    const auto& fastest = report_.results[result_].against_fastest;
    if (!rival && fastest) rival = fastest->baseline;
    if (rival)
      bound.rival = compare::Compare(report_, result_, *rival, bound.timing);

    const auto sibling = variants_.BestSibling(result_);
    if (!sibling || sibling == rival) return;
    const auto cure =
        compare::Compare(report_, result_, *sibling, bound.timing);
    if (cure && cure->verdict == model::Verdict::kSlower &&
        cure->ratio.value >= kLeastGain) {
      bound.cure = cure;
    }
  }

  void AddDoubts(model::Bound& bound) const {
    const auto half_width = stats::RelativeHalfWidth(
        compare::TimeOf(report_.results[result_], bound.timing));
    if (!half_width) bound.doubts.insert(model::Doubt::kFewRounds);
    if (half_width > kNoisyHalfWidth) bound.doubts.insert(model::Doubt::kNoisy);
    if (bound.share() < 0.5) bound.doubts.insert(model::Doubt::kNoMajority);
    if (!bound.missing_probes.empty()) {
      bound.doubts.insert(model::Doubt::kMissingProbe);
    }
    // A lone launch is always slower than one in a queue.
    if (bound.timing == model::Timing::kSteady && calls_.launches > 1 &&
        calls_.launching + calls_.copying > 1.5 * time_) {
      bound.doubts.insert(model::Doubt::kCallsExceedTime);
    }
  }

  void Conclude(model::Bound& bound) const {
    std::stable_sort(bound.parts.begin(), bound.parts.end(),
                     [](const model::Part& a, const model::Part& b) {
                       return a.time > b.time;
                     });
    // What is left of a subtraction may be rounding alone.
    while (bound.parts.size() > 1 &&
           bound.parts.back().time <= 1e-9 * bound.total) {
      bound.parts.pop_back();
    }
    const model::Cause cause = bound.cause();
    if (cause == model::Cause::kUnknown)
      NoteMissing(catalog::WorkloadRole::kLaunchProbe, bound);
    if (cause == model::Cause::kLaunches) HoldLaunchesAgainstLimit(bound);
    if (cause == model::Cause::kTransfers) HoldCopiesAgainstLimit(bound);
    if (cause == model::Cause::kMemory || cause == model::Cause::kCompute ||
        cause == model::Cause::kKernels) {
      HoldWorkAgainstLimit(bound);
    }
    AddComparisons(bound);
    AddDoubts(bound);
  }

  const model::Report& report_;
  const compare::Variants& variants_;
  const Probes& probes_;
  const size_t result_;
  const v1::Work& work_;
  const model::Measurement& measured_;
  const model::AcceleratorCalls calls_;
  const Seconds time_;
};

}  // namespace

std::deque<model::Bound> FindBounds(const model::Report& report,
                                    const compare::Variants& variants) {
  const Probes probes(report);
  std::deque<model::Bound> bounds;
  for (size_t i = 0; i < report.results.size(); ++i) {
    const v1::Case& spec = report.CaseAt(i);
    if (catalog::IsProbe(spec) || measure::IsLanguageModel(spec) ||
        !compare::IsComparable(report.results[i]))
      continue;
    const model::Measurement& measured = report.MeasurementAt(i);
    // Its time is then that of sharing the board.
    if (measured.load.contended()) continue;
    const Analysis analysis(report, variants, probes, i);
    if (spec.work().flops() > 0 || spec.work().bytes() > 0 ||
        measure::IsAccelerated(measured)) {
      bounds.push_back(analysis.Steady());
    }
    if (measured.cold > Seconds(0)) bounds.push_back(analysis.OneOff());
  }
  return bounds;
}

}  // namespace boardbench::explain
