#include "coordinator/metrics/latest_results.h"

#include <algorithm>
#include <cstdint>
#include <functional>
#include <span>
#include <utility>
#include <vector>

#include "common/base/status_macros.h"
#include "reports/analysis/gate/history.h"
#include "reports/render/prometheus/exposition.h"

namespace boardbench::metrics {
namespace {

using prometheus::ResultSample;

constexpr absl::Duration kLongGone = absl::Hours(30 * 24);
// As `history` shows, unless the lab is very large.
constexpr size_t kMostRuns = 50;
constexpr size_t kMostObservations = 250'000;

// A few at a time, so that neither they nor a snapshot of the store are held
// for long. One that was pruned meanwhile is passed over.
absl::Status ForEachSeries(
    const store::SeriesTable& table, std::span<const model::SeriesKey> keys,
    size_t runs, const std::function<void(size_t, model::Series)>& take) {
  constexpr size_t kAtOnce = 100;
  for (size_t start = 0; start < keys.size(); start += kAtOnce) {
    const auto some =
        keys.subspan(start, std::min(kAtOnce, keys.size() - start));
    ASSIGN_OR_RETURN(
        std::vector<model::Series> loaded,
        table.LoadSeries({some.begin(), some.end()},
                         {.most = runs, .without_strangers = true}));
    for (size_t i = 0; i < loaded.size(); ++i) {
      if (!loaded[i].observations.empty())
        take(start + i, std::move(loaded[i]));
    }
  }
  return absl::OkStatus();
}

// By device, whose facts in a run are then read once.
absl::StatusOr<std::vector<model::SeriesKey>> AllKeys(
    const store::SeriesTable& table) {
  ASSIGN_OR_RETURN(std::vector<model::Series> all, table.ListSeries());
  std::vector<model::SeriesKey> keys;
  keys.reserve(all.size());
  for (model::Series& series : all) keys.push_back(std::move(series.key));
  std::ranges::sort(keys, {}, &model::SeriesKey::device);
  return keys;
}

ResultSample LatestOf(const model::Series& series) {
  return prometheus::SampleOf(series.key, series.label,
                              series.observations.back());
}

// A run that a wrong clock put in the future does not make the others old.
void DropLongGone(absl::Time now, std::vector<ResultSample>& samples) {
  absl::Time newest = absl::InfinitePast();
  for (const ResultSample& sample : samples) {
    const absl::Time measured = absl::FromUnixSeconds(sample.unix_s);
    if (measured <= now) newest = std::max(newest, measured);
  }
  std::erase_if(samples, [&](const ResultSample& sample) {
    return absl::FromUnixSeconds(sample.unix_s) < newest - kLongGone;
  });
}

absl::Status AddHistories(const store::SeriesTable& table,
                          std::vector<ResultSample>& samples) {
  if (samples.empty()) return absl::OkStatus();
  std::vector<model::SeriesKey> keys;
  keys.reserve(samples.size());
  for (const ResultSample& sample : samples) keys.push_back(sample.key);
  return ForEachSeries(
      table, keys, std::min(kMostRuns, kMostObservations / keys.size()),
      [&](size_t index, model::Series series) {
        // A run may have ended since the first look.
        samples[index] = LatestOf(series);
        prometheus::AddHistory(gate::TraceHistory(std::move(series)),
                               samples[index]);
      });
}

}  // namespace

absl::StatusOr<LatestResults> LoadLatestResults(const store::SeriesTable& table,
                                                absl::Time now) {
  ASSIGN_OR_RETURN(const std::vector<model::SeriesKey> keys, AllKeys(table));
  LatestResults latest;
  latest.samples.reserve(keys.size());
  RETURN_IF_ERROR(ForEachSeries(table, keys, /*runs=*/1,
                                [&](size_t, const model::Series& series) {
                                  latest.samples.push_back(LatestOf(series));
                                }));
  DropLongGone(now, latest.samples);
  latest.left_out = prometheus::KeepNewest(latest.samples);
  latest.samples.shrink_to_fit();
  RETURN_IF_ERROR(AddHistories(table, latest.samples));
  return latest;
}

}  // namespace boardbench::metrics
