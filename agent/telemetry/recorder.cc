#include "agent/telemetry/recorder.h"

#include <algorithm>

#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "agent/process/children.h"
#include "agent/process/reaper.h"
#include "common/stats/power_trace.h"

namespace boardbench::telemetry {
namespace {

// So that a long round's event stays small.
constexpr int kMostReadings = 1000;

// Keeps the first, the last and evenly spaced ones. Throttling that was seen in
// a reading that goes passes to the next that stays.
void Thin(google::protobuf::RepeatedPtrField<v1::Reading>& readings) {
  const int stride = readings.size() / kMostReadings + 1;
  int kept = 0;
  bool throttled = false;
  for (int i = 0; i < readings.size(); ++i) {
    throttled = throttled || readings[i].throttled();
    if (i % stride != 0 && i + 1 < readings.size()) continue;
    if (std::exchange(throttled, false)) readings[i].set_throttled(true);
    readings.SwapElements(kept++, i);
  }
  readings.DeleteSubrange(kept, readings.size() - kept);
}

}  // namespace

v1::Mark MakeMark(v1::Mark::Kind kind, const std::string& detail) {
  v1::Mark mark;
  mark.set_kind(kind);
  mark.set_detail(detail);
  return mark;
}

std::vector<v1::Mark> DisturbanceMarks(const board::Snapshot& first,
                                       const board::Snapshot& last, Seconds own,
                                       double swapped_pages) {
  std::vector<v1::Mark> marks;
  // A few pages are other programs waking up.
  constexpr double kFewPages = 64;
  if (swapped_pages > kFewPages) {
    marks.push_back(
        MakeMark(v1::Mark::SWAPPING,
                 absl::StrFormat("%.0f pages swapped", swapped_pages)));
  }
  if (!first.cpu_times || !last.cpu_times) return marks;

  // The kernel counts in ticks of 10 ms on each core, so little is noise.
  const Seconds length = last.at - first.at;
  const Seconds capacity = last.cpu_times->total - first.cpu_times->total;
  const Seconds noticeable =
      std::max({Seconds(0.06), 0.25 * length, 0.1 * capacity});
  const std::pair<const char*, Seconds> takers[] = {
      {"other processes", last.cpu_times->busy - first.cpu_times->busy - own},
      {"the hypervisor", last.cpu_times->stolen - first.cpu_times->stolen}};
  for (const auto& [who, taken] : takers) {
    if (taken < noticeable) continue;
    marks.push_back(
        MakeMark(v1::Mark::DISTURBED,
                 absl::StrFormat("%s took %.1f cores", who, taken / length)));
  }
  return marks;
}

void AddGpuUse(v1::Round& round) {
  const auto& readings = round.telemetry().readings();
  if (readings.empty()) return;
  // What came before is `setup`.
  const double from_s = readings.rbegin()->at_s() - round.charged_s();
  double sum = 0;
  int count = 0;
  for (const v1::Reading& reading : readings) {
    if (!reading.has_gpu_load() || reading.at_s() < from_s) continue;
    sum += reading.gpu_load();
    ++count;
  }
  if (count == 0) return;
  (*round.mutable_metrics())["gpu_load"] = sum / count;
  (*round.mutable_counters())["gpu_readings"] = count;
  (*round.mutable_details())["gpu_use"] = sum > 0 ? "busy" : "idle";
}

Recorder::Recorder(const board::Sensors& sensors, board::GpuMonitor* gpu,
                   board::HeatGauge& heat, Ticker& ticker,
                   std::chrono::milliseconds interval,
                   const std::optional<Boundary>& start)
    : sensors_(sensors),
      gpu_(gpu),
      heat_(heat),
      ticker_(ticker),
      start_(start ? *start : ReadBoundary()),
      last_(start_.snapshot) {
  Add(start_.snapshot);
  ticker_.Start(interval, [this] { Add(Read(board::Sensors::Moment::kAny)); });
}

board::Snapshot Recorder::Read(board::Sensors::Moment moment) {
  board::Snapshot snapshot = sensors_.Read(moment);
  if (gpu_ != nullptr) gpu_->AddTo(snapshot);
  return snapshot;
}

Boundary Recorder::ReadBoundary() {
  return {
      Read(board::Sensors::Moment::kBetweenRounds),
      process::Reaper::CpuTimeOfAll() + Seconds(process::LifetimeCpuSeconds())};
}

void Recorder::Add(const board::Snapshot& now) {
  v1::Reading& reading = *telemetry_.add_readings();
  reading = sensors_.Interpret(last_, now);
  if (gpu_ != nullptr) reading.clear_power_w();
  if (now.gpu_watts) reading.set_power_w(*now.gpu_watts);
  if (reading.has_power_w()) {
    telemetry_.mutable_sensor()->add_at_s(reading.at_s());
    telemetry_.mutable_sensor()->add_watts(reading.power_w());
  }
  if (reading.throttled() && !telemetry_.has_throttled_at_s()) {
    telemetry_.set_throttled_at_s(reading.at_s());
  }
  throttle_causes_.merge(board::ThrottleCauses(last_, now));
  heat_.Note(last_, now);
  last_ = now;
}

v1::Telemetry Recorder::Finish() {
  ticker_.Stop();
  end_ = ReadBoundary();
  Add(end_.snapshot);

  if (!throttle_causes_.empty()) {
    *telemetry_.add_marks() =
        MakeMark(v1::Mark::THROTTLED, absl::StrJoin(throttle_causes_, ", "));
  }
  const board::Snapshot& first = start_.snapshot;
  const double swapped = first.swapped_pages ? last_.swapped_pages.value_or(0) -
                                                   *first.swapped_pages
                                             : 0;
  for (const v1::Mark& mark : DisturbanceMarks(
           first, last_, end_.own_cpu_time - start_.own_cpu_time, swapped)) {
    *telemetry_.add_marks() = mark;
  }

  v1::PowerTrace& power = *telemetry_.mutable_sensor();
  if (gpu_ == nullptr) {
    *power.mutable_source() = sensors_.power().source();
    power.set_averaged(sensors_.power().averages());
  } else if (power.watts().empty()) {
    power.mutable_source()->set_missing(
        "nvidia-smi gives no power for this GPU: " + gpu_->last_words());
  } else {
    power.mutable_source()->set_scope("gpu");
    power.mutable_source()->add_rails("NVML");
    power.mutable_source()->set_lag_s(gpu_->power_lag().count());
  }
  Thin(*telemetry_.mutable_readings());
  stats::Condense(power);
  return std::move(telemetry_);
}

}  // namespace boardbench::telemetry
