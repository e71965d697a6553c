#include "reports/analysis/measure/round_keys.h"

#include <algorithm>
#include <cmath>

#include "workloads/catalog/scores.h"

namespace boardbench::measure {
namespace {

template <typename Map>
std::optional<typename Map::mapped_type> Lookup(const Map& map,
                                                const std::string& key) {
  const auto found = map.find(key);
  if (found == map.end()) return std::nullopt;
  return found->second;
}

model::AcceleratorCalls CallsOf(const std::map<std::string, double>& counters) {
  const auto count = [&](const char* key) {
    return std::max(Lookup(counters, key).value_or(0), 0.0);
  };
  return {.launches = count("launches"),
          .syncs = count("syncs"),
          .copies = count("copies"),
          .bytes_copied = count("bytes_copied"),
          .upload_bytes = count("upload_bytes"),
          .download_bytes = count("download_bytes"),
          .launching = Seconds(count("launch_s")),
          .copying = Seconds(count("copy_s")),
          .waiting = Seconds(count("sync_s")),
          .profiled = Seconds(count("profiled_s"))};
}

model::KnownCaveats CaveatsOf(
    const std::map<std::string, std::string>& caveats) {
  return {.fallback = Lookup(caveats, "fallback"),
          .gpu_unused = Lookup(caveats, "gpu_unused"),
          .cleanup = Lookup(caveats, "cleanup"),
          .outputs = Lookup(caveats, "outputs"),
          .timing_only = Lookup(caveats, "timing_only"),
          .made_up_input = Lookup(caveats, "made_up_input"),
          .partial_accuracy = Lookup(caveats, "partial_accuracy"),
          .doubtful_accuracy = Lookup(caveats, "doubtful_accuracy"),
          .vector_instructions = Lookup(caveats, "vector_instructions"),
          .swapping = Lookup(caveats, "swapping")};
}

std::vector<model::ModelScore> ScoresOf(const model::Measurement& measured) {
  const auto metric = [&](const char* name) {
    const auto found =
        std::ranges::find(measured.metrics, name, &model::Metric::name);
    return found == measured.metrics.end() ? std::nullopt
                                           : std::optional(found->value);
  };
  std::vector<model::ModelScore> scores;
  for (const catalog::ScoreSpec& spec : catalog::kScores) {
    const std::optional<double> value = metric(spec.name);
    if (!value) continue;
    scores.push_back(
        {spec.name, spec.title, spec.of_reference, *value,
         metric(spec.of_reference ? "agreement_inputs" : "accuracy_inputs")
             .value_or(0)});
  }
  auto next = measured.left_out.begin();
  for (model::ModelScore& score : scores) {
    const auto groups = std::ssize(measured.left_out) / std::ssize(scores);
    score.left_out.assign(next, next + groups);
    next += groups;
  }
  return scores;
}

}  // namespace

void ReadKeys(model::Measurement& measured) {
  const auto& counters = measured.counters;
  const auto& details = measured.details;
  if (counters.contains("launches")) measured.calls = CallsOf(counters);
  if (const auto outside = Lookup(counters, "outside_s"))
    measured.outside = Seconds(*outside);
  const auto load =
      std::ranges::find(measured.metrics, "gpu_load", &model::Metric::name);
  const auto readings = Lookup(counters, "gpu_readings");
  if (readings && load != measured.metrics.end()) {
    measured.gpu = {load->value, *readings,
                    Lookup(details, "gpu_use") == "idle"};
  }
  measured.threads = Lookup(details, "threads");
  measured.arithmetic = Lookup(details, "arithmetic");
  measured.why_unverified = Lookup(details, "unverified").value_or("");
  measured.scores = ScoresOf(measured);
  measured.no_classes = details.contains("no_classes");
  measured.known_caveats = CaveatsOf(measured.caveats);
}

void ReadLanguageKeys(model::Measurement& measured) {
  const auto count = [&](const char* key) {
    return std::max(Lookup(measured.counters, key).value_or(0), 0.0);
  };
  model::LanguageFigures& language = *measured.language;
  language.share_on_gpu =
      std::min(1.0, count("layers_on_gpu") / std::max(count("layers"), 1.0));
  language.major_faults = count("major_faults");
  language.swapped_bytes = count("swapped_bytes");
}

std::optional<double> TimeToFirstTokenOf(const v1::Round& round) {
  return Lookup(round.metrics(), "ttft_s");
}

std::optional<double> PrefillRateOf(const v1::Round& round) {
  return Lookup(round.metrics(), "prefill_tokens_per_s");
}

void AddEndCaveats(const v1::Case& spec, const v1::CaseFinished& end,
                   model::Measurement& measured) {
  // Such a case has a reason only if its cleanup failed.
  if (!end.reason().empty()) measured.caveats["cleanup"] = end.reason();
  if (!end.outputs_missed().empty()) {
    measured.caveats["outputs"] = end.outputs_missed();
  } else if (end.outputs().empty() &&
             spec.params().fields().contains("outputs")) {
    measured.caveats["outputs"] =
        "none was written, or the agent restarted before it sent them";
  }
  measured.known_caveats = CaveatsOf(measured.caveats);
}

std::string PowerModeOf(const model::Measurement& measured) {
  return Lookup(measured.details, "power_mode").value_or("");
}

std::string ModeDoubtOf(const model::Measurement& measured) {
  return Lookup(measured.caveats, "power_mode").value_or("");
}

std::optional<double> DataSheetGflopsOf(const model::Measurement& measured) {
  return Lookup(measured.counters, "data_sheet_gflops");
}

std::string CoresOf(const model::Measurement& measured) {
  return Lookup(measured.details, "cores").value_or("");
}

std::string ServerOf(const model::Measurement& measured) {
  return measured.language ? Lookup(measured.details, "runtime").value_or("")
                           : "";
}

std::string GpuLayersOf(const model::Measurement& measured) {
  return Lookup(measured.details, "gpu_layers").value_or("");
}

std::optional<double> PacedPeriod(const v1::Round& round) {
  const std::optional<double> period = Lookup(round.metrics(), "period_s");
  return period > 0 &&
                 (round.details().contains("paced") || !round.streams().empty())
             ? period
             : std::nullopt;
}

double LoadMemoryOf(const v1::Round& round) {
  const double bytes = Lookup(round.metrics(), "load_memory_bytes").value_or(0);
  return std::isfinite(bytes) && bytes > 0 ? bytes : 0;
}

std::optional<double> LoadDropsOf(const v1::Round& round) {
  const std::optional<double> share =
      Lookup(round.metrics(), "load_dropped_frames");
  return share >= 0 && share <= 1 && round.has_alone_s() ? share : std::nullopt;
}

void ReadSearch(const v1::Round& round, model::Measurement& measured) {
  const std::optional<double> most = Lookup(round.metrics(), "max_streams");
  // A user's command may have a metric of that name.
  if (round.streams().empty() || !(most >= 0 && most <= round.streams_size()))
    return;
  measured.load.max_streams = static_cast<size_t>(*most);
  measured.load.streams_bound =
      Lookup(round.details(), "streams_bound").value_or("");
  measured.load.search_unfinished = round.details().contains("search");
  ReplaceMetric("max_streams", *most, measured);
  ReplaceMetric("streams", round.streams_size(), measured);
}

void ReplaceMetric(const char* name, double value,
                   model::Measurement& measured) {
  const auto found =
      std::ranges::find(measured.metrics, name, &model::Metric::name);
  if (found != measured.metrics.end()) found->value = value;
}

std::optional<double> CpuTimeOfRun(const v1::Round& round) {
  const std::optional<double> user_s = Lookup(round.counters(), "user_s");
  if (!user_s) return std::nullopt;
  return *user_s + Lookup(round.counters(), "system_s").value_or(0);
}

std::optional<double> WarmTransfer(const v1::Round& round,
                                   const std::string& phase) {
  return Lookup(round.counters(), "warm_" + phase + "_s");
}

}  // namespace boardbench::measure
