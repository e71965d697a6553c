// Google Benchmark's JSON, a repetition for each round: see
// docs/reference/exports.md.
#include <algorithm>
#include <cmath>
#include <cstddef>
#include <functional>
#include <numeric>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/time/time.h"
#include "common/base/text.h"
#include "common/json/writer.h"
#include "reports/render/document/result_lists.h"
#include "reports/render/formats.h"
#include "reports/wording/wording.h"

namespace boardbench::document {
namespace {

constexpr double kNanosecondsPerSecond = 1e9;

// A metric of one of these names would be taken for the format's own key.
constexpr std::string_view kOwnKeys[] = {
    "aggregate_name", "aggregate_unit",
    "cpu_time",       "error_message",
    "error_occurred", "family_index",
    "iterations",     "label",
    "name",           "per_family_instance_index",
    "real_time",      "repetition_index",
    "repetitions",    "run_name",
    "run_type",       "threads",
    "time_unit"};

void SetContext(const model::Report& report, json::JsonWriter& json) {
  json.Set("date", absl::FormatTime(
                       "%Y-%m-%dT%H:%M:%S%Ez",
                       absl::FromUnixSeconds(report.plan().started_unix_s()),
                       absl::UTCTimeZone()))
      .Set("executable", "boardbench")
      .Set("run_id", report.plan().run_id());
  if (report.devices.size() == 1) {
    const model::ReportedDevice& device = report.devices[0];
    json.Set("host_name", Printable(device.name));
    if (device.facts && device.facts->has_cpus_online()) {
      json.Set("num_cpus", device.facts->cpus_online());
    }
  }
  json.Set("cpu_time", "0 where it was not measured");
}

double Mean(std::span<const double> times) {
  return std::accumulate(times.begin(), times.end(), 0.0) / times.size();
}

double Deviation(std::span<const double> times) {
  const double mean = Mean(times);
  double squares = 0;
  for (const double time : times) squares += (time - mean) * (time - mean);
  return std::sqrt(squares / (times.size() - 1));
}

// The entries of one result.
class Entries {
 public:
  Entries(const model::Report& report, size_t index, json::JsonWriter& json)
      : index_(index),
        result_(report.results[index]),
        // Tools print it as it is.
        name_(Printable(
            absl::StrCat(result_.device, "/", report.CaseOf(result_).label()))),
        json_(json) {}

  void AddError() {
    json_.Add([&] {
      Start(name_, "iteration")
          .Set("error_occurred", true)
          .Set("error_message",
               Printable(absl::StrCat(wording::StatusName(result_.status), ": ",
                                      wording::ReasonText(result_.reason))));
    });
  }

  void AddRound(size_t i) {
    json_.Add([&] {
      Start(name_, "iteration")
          .Set("repetition_index", i)
          .Set("iterations", result_.round_times[i].operations);
      SetTimes(result_.round_medians[i], result_.round_times[i].cpu_s);
    });
  }

  void AddAggregate(const std::string& kind,
                    double (*reduce)(std::span<const double>)) {
    std::vector<double> cpu_s;
    cpu_s.reserve(result_.round_times.size());
    for (const model::RoundTimes& round : result_.round_times)
      cpu_s.push_back(round.cpu_s);
    json_.Add([&] {
      Start(absl::StrCat(name_, "_", kind), "aggregate")
          .Set("aggregate_name", kind)
          .Set("aggregate_unit", "time")
          .Set("iterations", result_.rounds.size());
      SetTimes(reduce(result_.round_medians),
               result_.measurement->cpu ? reduce(cpu_s) : 0);
      if (kind != "median") return;
      for (const model::Metric& metric : result_.measurement->metrics) {
        json_.SetIf(std::ranges::count(kOwnKeys, metric.name) == 0, metric.name,
                    metric.value);
      }
    });
  }

 private:
  json::JsonWriter& Start(const std::string& name, const char* type) {
    return json_.Set("name", name)
        .Set("family_index", index_)
        .Set("per_family_instance_index", 0)
        .Set("run_name", name_)
        .Set("run_type", type)
        .Set("repetitions", std::max<size_t>(result_.rounds.size(), 1))
        .Set("threads", 1);
  }

  void SetTimes(double real_s, double cpu_s) {
    json_.Set("real_time", real_s * kNanosecondsPerSecond)
        .Set("cpu_time", cpu_s * kNanosecondsPerSecond)
        .Set("time_unit", "ns");
  }

  size_t index_;
  const model::Result& result_;
  std::string name_;
  json::JsonWriter& json_;
};

void AddEntries(const model::Report& report, size_t index,
                json::JsonWriter& json) {
  const model::Result& result = report.results[index];
  if (result.status == v1::CASE_UNSUPPORTED) return;
  Entries entries(report, index, json);
  if (result.status != v1::CASE_OK) {
    entries.AddError();
    return;
  }
  for (size_t i = 0; i < result.rounds.size(); ++i) entries.AddRound(i);
  entries.AddAggregate("mean", Mean);
  entries.AddAggregate("median", stats::Median);
  if (result.rounds.size() > 1) entries.AddAggregate("stddev", Deviation);
}

void WriteGoogleBenchmark(const model::Report& report,
                          const render::Sink& sink) {
  json::JsonWriter json(json::JsonLayout::kRows);
  json.Add([&] {
    json.Set("context", [&] { SetContext(report, json); });
    StreamList(report,
               {"benchmarks", std::bind_front(AddEntries, std::cref(report))},
               json, sink);
  });
  sink(json.Drain());
  sink("\n");
}

const bool kGbenchRegistered = render::RegisterFormat(
    {"gbench", WriteGoogleBenchmark,
     R"re(\{\n  "context": [^\n]*"executable": ?"boardbench".*\n  \]\n\}\n)re"});

}  // namespace
}  // namespace boardbench::document
