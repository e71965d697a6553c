#include "coordinator/dispatch/power_meter.h"

#include <algorithm>
#include <cmath>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/strip.h"
#include "common/base/text.h"
#include "common/os/process.h"
#include "common/stats/power_trace.h"

namespace boardbench::dispatch {
namespace {

constexpr Seconds kRestartInterval{0.15};
constexpr Seconds kLongestMeterSilence{10};
constexpr double kClockDoubtS = 0.1;
// Many hours' worth, since every round looks back to the job's idle time.
constexpr size_t kMostFigures = 500'000;

}  // namespace

std::optional<double> ParseWatts(const std::string& line) {
  double watts = 0;
  if (!absl::SimpleAtod(
          absl::StripSuffix(absl::StripAsciiWhitespace(line), "W"), &watts) ||
      !std::isfinite(watts) || watts < 0) {
    return std::nullopt;
  }
  return watts;
}

void PowerMeter::Poll() {
  const Instant now = clock_.Now();
  if (process_) {
    for (const std::string& line : process_->TakeLines()) Take(line);
    if (process_->ended() || now - heard_at_ > kLongestMeterSilence)
      process_.reset();
  }
  if (process_ || now - started_at_ < kRestartInterval) return;
  started_at_ = heard_at_ = now;
  absl::StatusOr<os::LineSource> started =
      os::LineSource::Start(os::ThroughEnv(command_));
  if (started.ok()) {
    process_.emplace(*std::move(started));
  } else {
    complaint_ = std::string(started.status().message());
  }
}

void PowerMeter::Take(const std::string& line) {
  heard_at_ = clock_.Now();
  const std::optional<double> watts = ParseWatts(line);
  if (!watts) {
    const absl::string_view text = absl::StripAsciiWhitespace(line);
    if (!text.empty())
      complaint_ = "it printed: " + ValidUtf8(StdView(text.substr(0, 200)));
    return;
  }
  // Lines that came together cannot be told apart in time.
  if (!figures_.empty() && heard_at_ - figures_.back().at < Seconds(0.02))
    figures_.pop_back();
  figures_.push_back({heard_at_, *watts});
  if (figures_.size() > kMostFigures) figures_.pop_front();
}

// A message's delay only ever lowers the estimate, so the highest is the best.
// It is let down slowly, as two clocks drift apart.
void PowerMeter::Synchronize(double device_now_s) {
  constexpr double kMostDrift = 2e-4;
  const Instant now = clock_.Now();
  const Seconds seen(device_now_s - SecondsSinceBoot(now));
  offset_ = offset_
                ? std::max<Seconds>(
                      seen, *offset_ - kMostDrift * (now - synchronized_at_))
                : seen;
  synchronized_at_ = now;
}

v1::PowerTrace PowerMeter::TraceBetween(double from_s, double to_s) const {
  const auto on_device = [&](const Figure& figure) {
    return SecondsSinceBoot(figure.at) + offset_->count();
  };
  v1::PowerTrace trace;
  for (auto figure = std::partition_point(
           figures_.begin(), figures_.end(),
           [&](const Figure& other) { return on_device(other) < from_s; });
       figure != figures_.end() && on_device(*figure) <= to_s; ++figure) {
    trace.add_at_s(on_device(*figure));
    trace.add_watts(figure->watts);
  }
  return trace;
}

void PowerMeter::AddTo(v1::Telemetry& telemetry) {
  if (!offset_ || telemetry.readings().empty()) return;
  v1::PowerTrace& trace = *telemetry.mutable_meter();
  if (telemetry.readings(0).at_s() <
      SecondsSinceBoot(made_at_) + offset_->count() - kClockDoubtS) {
    trace.mutable_source()->set_missing(
        "power_command runs only while a coordinator follows the run, and none "
        "did in this round");
    return;
  }
  if (figures_.empty()) {
    trace.mutable_source()->set_missing(
        "power_command must print watts, a number to a line, but " +
        complaint_);
    return;
  }
  trace = TraceBetween(telemetry.readings(0).at_s(),
                       telemetry.readings().rbegin()->at_s());
  stats::Condense(trace);
  trace.mutable_source()->set_scope("board");
  trace.mutable_source()->add_rails("power_command");
  const double from_s = telemetry.idle_from_s();
  const double to_s = telemetry.idle_to_s();
  if (const auto idle_w =
          stats::MeanWatts(TraceBetween(from_s, to_s), from_s, to_s))
    trace.set_idle_w(*idle_w);
}

}  // namespace boardbench::dispatch
