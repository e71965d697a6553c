// Listing, naming and loading runs.
#include <stdexcept>
#include <utility>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "common/base/status_macros.h"
#include "common/base/text.h"
#include "coordinator/store/store.h"
#include "coordinator/store/store_sql.h"

namespace boardbench {
namespace {

using sql::Decode;
using sql::Guarded;
using sql::Query;

// As short as git makes them.
constexpr size_t kShortestCommit = 7;

std::vector<std::string> Ids(SQLite::Statement rows) {
  std::vector<std::string> ids;
  while (rows.executeStep()) ids.push_back(rows.getColumn(0).getString());
  return ids;
}

// The run `back` before the newest that `name` stands for.
std::vector<std::string> NewestCalled(const SQLite::Database& database,
                                      const std::string& name, uint32_t back) {
  if (name == "latest") {
    return Ids(Query(
        database, "SELECT id FROM runs ORDER BY number DESC LIMIT 1 OFFSET ?",
        back));
  }
  if (name.empty()) return {};
  return Ids(Query(database,
                   "SELECT id FROM runs WHERE label = ? "
                   "ORDER BY number DESC LIMIT 1 OFFSET ?",
                   name, back));
}

// At most two.
std::vector<std::string> Candidates(const SQLite::Database& database,
                                    const std::string& name) {
  std::vector<std::string> ids;
  if (name != "latest")
    ids = Ids(Query(database, "SELECT id FROM runs WHERE id = ?", name));
  if (ids.empty()) ids = NewestCalled(database, name, 0);
  if (!ids.empty() || name.empty()) return ids;

  std::string stem = name;
  uint32_t back = 0;
  if (const size_t tilde = name.rfind('~');
      tilde != std::string::npos &&
      absl::SimpleAtoi(name.substr(tilde + 1), &back)) {
    stem.resize(tilde);
    ids = NewestCalled(database, stem, back);
  } else {
    back = 0;
    // No UTF-8 has this byte.
    ids = Ids(Query(database,
                    "SELECT id FROM runs WHERE id > ? AND id < ? LIMIT 2", name,
                    name + "\xff"));
  }
  if (!ids.empty() || stem.size() < kShortestCommit) return ids;
  return Ids(Query(database,
                   "SELECT id FROM runs INDEXED BY runs_listed "
                   "WHERE instr(git_commit, ?) = 1 "
                   "ORDER BY number DESC LIMIT 1 OFFSET ?",
                   stem, back));
}

RunListing ListingOf(const SQLite::Statement& row) {
  RunListing run{.id = row.getColumn(0).getString(),
                 .started_unix_s = row.getColumn(1).getInt64(),
                 .suite = row.getColumn(3).getString(),
                 .devices = row.getColumn(4).getInt(),
                 .cases = row.getColumn(5).getInt(),
                 .ok = row.getColumn(6).getInt(),
                 .label = row.getColumn(7).getString(),
                 .git_commit = row.getColumn(8).getString(),
                 .git_dirty = row.getColumn(9).getInt() != 0,
                 .imported = row.getColumn(10).getInt() != 0};
  run.results = row.getColumn(11).getInt64();
  if (!row.isColumnNull(2)) run.finished_unix_s = row.getColumn(2).getInt64();
  return run;
}

}  // namespace

v1::RunRecord sql::ReadOutline(const SQLite::Database& database,
                               const std::string& run_id) {
  v1::RunRecord record;
  SQLite::Statement run = Query(
      database, "SELECT plan, finished_unix_s FROM runs WHERE id = ?", run_id);
  if (!run.executeStep()) throw std::runtime_error("it has no run " + run_id);
  Decode(run.getColumn(0), *record.mutable_plan());
  if (!run.isColumnNull(1))
    record.set_finished_unix_s(run.getColumn(1).getInt64());

  SQLite::Statement jobs = Query(
      database,
      "SELECT description, given_up FROM jobs WHERE run_id = ? ORDER BY number",
      run_id);
  while (jobs.executeStep()) {
    v1::DeviceRecord& device = *record.add_devices();
    Decode(jobs.getColumn(0), device);
    if (!jobs.isColumnNull(1))
      Decode(jobs.getColumn(1), *device.mutable_given_up());
  }
  return record;
}

void sql::ReadEvents(const SQLite::Database& database,
                     const std::string& run_id, v1::DeviceRecord& device) {
  SQLite::Statement events =
      Query(database,
            "SELECT event FROM events WHERE job = "
            "(SELECT number FROM jobs WHERE run_id = ? AND device = ?) "
            "ORDER BY epoch, sequence",
            run_id, device.name());
  device.clear_events();
  while (events.executeStep()) {
    v1::Event& event = *device.add_events();
    Decode(events.getColumn(0), event);
    if (event.has_output())
      std::string().swap(*event.mutable_output()->mutable_data());
  }
}

absl::StatusOr<std::vector<RunListing>> Store::ListRuns() const {
  return Guarded(
      database_->getFilename(),
      [&]() -> absl::StatusOr<std::vector<RunListing>> {
        std::vector<RunListing> runs;
        SQLite::Statement rows =
            Query(*database_,
                  "SELECT id, started_unix_s, finished_unix_s, suite, devices, "
                  "cases, ok, label, git_commit, git_dirty, imported, "
                  "CASE WHEN devices > 1 AND ok < devices * cases AND "
                  "finished_unix_s IS NOT NULL "
                  "THEN (SELECT count(*) FROM observations WHERE run = number) "
                  "ELSE devices * cases END "
                  "FROM runs INDEXED BY runs_listed ORDER BY number DESC");
        while (rows.executeStep()) runs.push_back(ListingOf(rows));
        return runs;
      });
}

absl::StatusOr<std::string> Store::FindRun(const std::string& name) const {
  return Guarded(
      database_->getFilename(), [&]() -> absl::StatusOr<std::string> {
        const auto ids = Candidates(*database_, ValidUtf8(name));
        if (ids.size() == 1) return ids.front();
        return absl::InvalidArgumentError(absl::StrCat(
            "\"", name, "\" names ", ids.empty() ? "no run" : "several runs",
            "; `boardbench runs` lists them"));
      });
}

absl::StatusOr<v1::RunRecord> Store::LoadRun(const std::string& run_id) const {
  return Guarded(database_->getFilename(),
                 [&]() -> absl::StatusOr<v1::RunRecord> {
                   const SQLite::Transaction snapshot(*database_);
                   v1::RunRecord record = sql::ReadOutline(*database_, run_id);
                   for (v1::DeviceRecord& device : *record.mutable_devices())
                     sql::ReadEvents(*database_, run_id, device);
                   return record;
                 });
}

absl::StatusOr<v1::RunRecord> Store::LoadOutline(
    const std::string& run_id) const {
  return Guarded(database_->getFilename(),
                 [&]() -> absl::StatusOr<v1::RunRecord> {
                   return sql::ReadOutline(*database_, run_id);
                 });
}

absl::Status Store::LoadEvents(const std::string& run_id,
                               v1::DeviceRecord& device) const {
  return Guarded(database_->getFilename(), [&] {
    sql::ReadEvents(*database_, run_id, device);
    return absl::OkStatus();
  });
}

absl::Status Store::ForEachOutputPiece(
    const std::string& run_id, const std::string& device,
    const std::function<void(const v1::OutputPiece&)>& take) const {
  return Guarded(database_->getFilename(), [&] {
    SQLite::Statement events =
        Query(*database_,
              "SELECT event FROM events WHERE case_id IS NULL AND job = "
              "(SELECT number FROM jobs WHERE run_id = ? AND device = ?) "
              "ORDER BY epoch, sequence",
              run_id, device);
    for (v1::Event event; events.executeStep();) {
      Decode(events.getColumn(0), event);
      if (event.has_output()) take(event.output());
    }
    return absl::OkStatus();
  });
}

absl::StatusOr<std::vector<JobCursor>> Store::LoadCursors(
    const std::string& run_id) const {
  return Guarded(
      database_->getFilename(),
      [&]() -> absl::StatusOr<std::vector<JobCursor>> {
        std::vector<JobCursor> cursors;
        SQLite::Statement jobs =
            Query(*database_,
                  "SELECT device, given_up, (SELECT event FROM events "
                  "WHERE job = number ORDER BY epoch DESC, sequence DESC) "
                  "FROM jobs WHERE run_id = ? ORDER BY number",
                  run_id);
        while (jobs.executeStep()) {
          v1::Event last;
          Decode(jobs.getColumn(2), last);
          cursors.push_back({.device = jobs.getColumn(0).getString(),
                             .epoch = last.epoch(),
                             .sequence = last.sequence(),
                             .finished = last.has_job_finished()});
          if (!jobs.isColumnNull(1))
            Decode(jobs.getColumn(1), cursors.back().given_up.emplace());
        }
        return cursors;
      });
}

}  // namespace boardbench
