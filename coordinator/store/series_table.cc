#include "coordinator/store/series_table.h"

#include <algorithm>
#include <map>
#include <memory>
#include <optional>
#include <tuple>
#include <utility>

#include "common/base/selector.h"
#include "coordinator/store/run_reader.h"
#include "coordinator/store/sql.h"
#include "reports/analysis/compare/disputes.h"
#include "reports/analysis/gate/differences.h"
#include "reports/analysis/measure/work.h"

namespace boardbench::store {
namespace {

using sql::Query;

std::optional<stats::Estimate> ReadEstimate(const SQLite::Statement& row,
                                            int first) {
  if (row.isColumnNull(first)) return std::nullopt;
  stats::Estimate estimate{row.getColumn(first).getDouble()};
  if (!row.isColumnNull(first + 1)) {
    estimate.interval = stats::Interval{row.getColumn(first + 1).getDouble(),
                                        row.getColumn(first + 2).getDouble()};
  }
  return estimate;
}

// Absent, which is stored as NULL, if `whole` is.
template <typename Whole, typename Part>
auto PartOf(const std::optional<Whole>& whole, Part Whole::*part) {
  return whole ? std::optional((*whole).*part) : std::nullopt;
}

std::optional<double> ReadNumber(const SQLite::Statement& row, int column) {
  if (row.isColumnNull(column)) return std::nullopt;
  return row.getColumn(column).getDouble();
}

std::optional<int64_t> NumberOf(const SQLite::Database& database,
                                const std::string& run_id) {
  SQLite::Statement run =
      Query(database, "SELECT number FROM runs WHERE id = ?", run_id);
  if (!run.executeStep()) return std::nullopt;
  return run.getColumn(0).getInt64();
}

class SeriesReader {
 public:
  SeriesReader(const SQLite::Database& database, const HistoryWindow& window)
      : window_(window),
        until_run_(NumberOf(database, window.until_run_id)
                       .value_or(std::numeric_limits<int64_t>::max())),
        rows_(database,
              "SELECT run, label, status, workload_version, input_digest, "
              "rounds, median_s, low_s, high_s, reference_s, reference_low_s, "
              "reference_high_s, fast_s, reference_fast_s, max_streams, "
              "model_file, ttft_s, ttft_low_s, ttft_high_s, memory_bytes "
              "FROM observations "
              "WHERE device = ? AND case_id = ? "
              "AND (started_unix_s, run) <= (?, ?) "
              "ORDER BY started_unix_s DESC, run DESC"),
        job_(database,
             "SELECT id, started_unix_s, label, git_commit, git_dirty, facts, "
             "reference_version, imported FROM runs INDEXED BY runs_listed "
             "JOIN jobs ON run_id = id WHERE runs.number = ? AND device = ?"),
        own_job_(database,
                 "SELECT facts FROM runs INDEXED BY runs_listed "
                 "CROSS JOIN jobs ON run_id = id "
                 "WHERE runs.number <= ? AND NOT imported AND device = ? "
                 "AND length(facts) > 0 ORDER BY runs.number DESC LIMIT 1") {}

  model::Series Read(const model::SeriesKey& key) {
    model::Series series{.key = key};
    sql::With(rows_, key.device, key.case_id, window_.until_unix_s, until_run_);
    while (series.observations.size() < window_.most && rows_.executeStep()) {
      auto occasion = OccasionOf(rows_.getColumn(0).getInt64(), key.device);
      if (occasion == nullptr) continue;
      if (series.observations.empty())
        series.label = rows_.getColumn(1).getString();
      series.observations.push_back(
          {.occasion = std::move(occasion),
           .status = static_cast<v1::CaseStatus>(rows_.getColumn(2).getInt()),
           .workload_version = rows_.getColumn(3).getUInt(),
           .input_digest = rows_.getColumn(4).getString(),
           .rounds = rows_.getColumn(5).getUInt(),
           .time = ReadEstimate(rows_, 6),
           .reference = ReadEstimate(rows_, 9),
           .fastest_s = ReadNumber(rows_, 12),
           .fastest_reference_s = ReadNumber(rows_, 13)});
      model::Observation& seen = series.observations.back();
      if (!rows_.isColumnNull(14))
        seen.max_streams = rows_.getColumn(14).getUInt();
      if (!rows_.isColumnNull(15)) {
        seen.language = {rows_.getColumn(15).getString(),
                         ReadEstimate(rows_, 16), ReadNumber(rows_, 19)};
      }
    }
    std::reverse(series.observations.begin(), series.observations.end());
    return series;
  }

 private:
  using SharedOccasion = std::shared_ptr<const model::Occasion>;

  // Null for a stranger's that the window leaves out.
  SharedOccasion OccasionOf(int64_t run, const std::string& device) {
    const auto [known, is_new] = occasions_.try_emplace({run, device});
    if (!is_new) return known->second;
    sql::With(job_, run, device).executeStep();
    auto occasion = std::make_shared<model::Occasion>(
        model::Occasion{.run_id = job_.getColumn(0).getString(),
                        .started_unix_s = job_.getColumn(1).getInt64(),
                        .label = job_.getColumn(2).getString(),
                        .git_commit = job_.getColumn(3).getString(),
                        .git_dirty = job_.getColumn(4).getInt() != 0,
                        .reference_version = job_.getColumn(6).getUInt()});
    sql::Decode(job_.getColumn(5), occasion->facts);
    const bool imported = job_.getColumn(7).getInt() != 0;
    if (window_.without_strangers && imported && IsStranger(device, occasion))
      return nullptr;
    return known->second = std::move(occasion);
  }

  bool IsStranger(const std::string& device, const SharedOccasion& theirs) {
    const auto [own, is_new] = own_.try_emplace(device);
    if (is_new && sql::With(own_job_, until_run_, device).executeStep()) {
      auto latest = std::make_shared<model::Occasion>();
      sql::Decode(own_job_.getColumn(0), latest->facts);
      own->second = std::move(latest);
    }
    const SharedOccasion& ours = own->second;
    return ours != nullptr &&
           (ours->facts.hostname() != theirs->facts.hostname() ||
            gate::IsOtherBoard({.occasion = ours}, {.occasion = theirs}));
  }

  const HistoryWindow& window_;
  int64_t until_run_;
  SQLite::Statement rows_;
  SQLite::Statement job_;
  SQLite::Statement own_job_;
  std::map<std::pair<int64_t, std::string>, SharedOccasion> occasions_;
  // By device: its facts when the lab last measured it, or null.
  std::map<std::string, SharedOccasion> own_;
};

}  // namespace

void RecordObservations(SQLite::Database& database, const std::string& run_id) {
  const v1::RunRecord outline = ReadOutline(database, run_id);
  // It throws rather than fails.
  const model::LazyRun whole{outline, [&](size_t place) {
                               v1::DeviceRecord device =
                                   outline.devices(static_cast<int>(place));
                               ReadEvents(database, run_id, device);
                               return device;
                             }};
  const auto observer = compare::RunObserver::Of(whole).value();
  const v1::RunPlan& plan = outline.plan();
  const std::optional<int64_t> run = NumberOf(database, run_id);
  SQLite::Statement insert(
      database,
      "INSERT OR REPLACE INTO observations "
      "VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, NULL, ?, NULL, "
      "?, ?, ?, ?, ?, ?)");
  SQLite::Statement describe(database,
                             "UPDATE jobs SET facts = ?, reference_version = ? "
                             "WHERE run_id = ? AND device = ?");
  for (int place = 0; place < outline.devices_size(); ++place) {
    const v1::DeviceRecord& device = outline.devices(place);
    const std::vector<std::string> tags(device.tags().begin(),
                                        device.tags().end());
    const std::vector<model::ObservedResult> results =
        observer.Observe(place).value();
    for (int i = 0; i < plan.job().cases_size(); ++i) {
      const v1::Case& spec = plan.job().cases(i);
      if (!Selects(spec.on(), device.name(), tags)) continue;
      const model::Observation& seen = results[i].observation;
      const std::optional<stats::Interval> time =
          PartOf(seen.time, &stats::Estimate::interval);
      const std::optional<stats::Interval> reference =
          PartOf(seen.reference, &stats::Estimate::interval);
      const auto language =
          seen.language.value_or(model::LanguageObservation());
      const std::optional<stats::Interval> ttft =
          PartOf(language.ttft_s, &stats::Estimate::interval);
      sql::With(insert, device.name(), spec.id(), plan.started_unix_s(), run,
                measure::LabelOf(spec), static_cast<int>(seen.status),
                seen.workload_version, seen.input_digest,
                static_cast<int64_t>(seen.rounds),
                PartOf(seen.time, &stats::Estimate::value),
                PartOf(time, &stats::Interval::low),
                PartOf(time, &stats::Interval::high),
                PartOf(seen.reference, &stats::Estimate::value),
                PartOf(reference, &stats::Interval::low),
                PartOf(reference, &stats::Interval::high), seen.fastest_s,
                seen.fastest_reference_s,
                std::optional<int64_t>(seen.max_streams),
                PartOf(seen.language.copy(), &model::LanguageObservation::file),
                PartOf(language.ttft_s, &stats::Estimate::value),
                PartOf(ttft, &stats::Interval::low),
                PartOf(ttft, &stats::Interval::high), language.memory_bytes)
          .exec();
    }
    if (results.empty()) continue;
    const model::Occasion& occasion = *results.front().observation.occasion;
    sql::With(describe, occasion.facts, occasion.reference_version, run_id,
              device.name())
        .exec();
  }
}

// It leaps from the latest row of each to that of the one before, where GROUP
// BY would read them all.
std::vector<model::Series> ReadSeriesList(const SQLite::Database& database) {
  SQLite::Statement latest(
      database,
      "SELECT device, case_id, label FROM observations "
      "WHERE (device, case_id, started_unix_s) < (?, ?, ?) "
      "ORDER BY device DESC, case_id DESC, started_unix_s DESC, run DESC");
  std::vector<model::Series> all;
  // No UTF-8 has this byte.
  for (model::SeriesKey key{.device = "\xff"};
       sql::With(latest, key.device, key.case_id,
                 std::numeric_limits<int64_t>::min())
           .executeStep();) {
    key = {latest.getColumn(0).getString(), latest.getColumn(1).getString()};
    all.push_back({.key = key, .label = latest.getColumn(2).getString()});
  }
  std::ranges::sort(all, {}, [](const model::Series& series) {
    return std::tie(series.label, series.key.case_id, series.key.device);
  });
  return all;
}

absl::StatusOr<std::vector<model::Series>> SeriesTable::ListSeries() const {
  return sql::Read(database_, [&] { return ReadSeriesList(database_); });
}

absl::StatusOr<std::vector<model::Series>> SeriesTable::LoadSeries(
    const std::vector<model::SeriesKey>& keys,
    const HistoryWindow& window) const {
  return sql::Read(database_, [&] {
    SeriesReader reader(database_, window);
    std::vector<model::Series> all;
    all.reserve(keys.size());
    for (const model::SeriesKey& key : keys) all.push_back(reader.Read(key));
    return all;
  });
}

}  // namespace boardbench::store
