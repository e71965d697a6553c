#include "coordinator/store/run_index.h"

#include <cstddef>
#include <utility>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "common/base/status_macros.h"
#include "common/base/text.h"
#include "coordinator/store/run_search.h"
#include "coordinator/store/sql.h"

namespace boardbench::store {
namespace {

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
                 .imported = row.getColumn(10).getInt() != 0,
                 .number = row.getColumn(11).getInt64()};
  if (!row.isColumnNull(2)) run.finished_unix_s = row.getColumn(2).getInt64();
  return run;
}

}  // namespace

absl::StatusOr<std::vector<RunListing>> RunIndex::ListRuns(
    const RunQuery& query) const {
  return sql::Read(database_, [&] {
    std::vector<RunListing> runs;
    RunSearch search(database_, query.words);
    SQLite::Statement rows =
        Query(database_,
              "SELECT id, started_unix_s, finished_unix_s, suite, devices, "
              "cases, ok, label, git_commit, git_dirty, imported, number "
              "FROM runs INDEXED BY runs_listed WHERE number < ? "
              "ORDER BY number DESC",
              query.before);
    SQLite::Statement results(
        database_, "SELECT count(*) FROM observations WHERE run = ?");
    while (runs.size() < query.most && rows.executeStep()) {
      RunListing run = ListingOf(rows);
      if (!search.Matches(run)) continue;
      run.results = int64_t{run.devices} * run.cases;
      if (run.devices > 1 && run.ok < run.results && run.finished_unix_s) {
        sql::With(results, run.number).executeStep();
        run.results = results.getColumn(0).getInt64();
      }
      runs.push_back(std::move(run));
    }
    return runs;
  });
}

absl::StatusOr<std::string> RunIndex::FindRun(const std::string& name) const {
  ASSIGN_OR_RETURN(const std::vector<std::string> ids,
                   sql::Read(database_, [&] {
                     return Candidates(database_, ValidUtf8(name));
                   }));
  if (ids.size() == 1) return ids.front();
  return absl::InvalidArgumentError(absl::StrCat(
      "\"", name, "\" names ", ids.empty() ? "no run" : "several runs",
      "; `boardbench runs` lists them"));
}

absl::StatusOr<bool> RunIndex::HasRun(const std::string& name) const {
  const absl::Status found = FindRun(name).status();
  if (absl::IsInvalidArgument(found)) return false;
  RETURN_IF_ERROR(found);
  return true;
}

absl::StatusOr<std::string> RunIndex::Fingerprint() const {
  return sql::Read(database_, [&] {
    // The newest id, since a pruned run's number may be given again.
    return database_
        .execAndGet(
            "SELECT printf('%d %d %d %d %s', count(*), total(number), "
            "total(finished_unix_s), total(ok), "
            "(SELECT id FROM runs WHERE finished_unix_s IS NOT NULL ORDER BY "
            "number DESC LIMIT 1)) "
            "FROM runs INDEXED BY runs_listed WHERE finished_unix_s IS NOT "
            "NULL")
        .getString();
  });
}

absl::StatusOr<bool> RunIndex::IsSound(const RunListing& run) const {
  return sql::Read(database_, [&] {
    return !Query(database_,
                  "SELECT 1 FROM observations WHERE run = ? AND status NOT IN "
                  "(?, ?)",
                  run.number, int64_t{v1::CASE_OK},
                  int64_t{v1::CASE_UNSUPPORTED})
                .executeStep();
  });
}

}  // namespace boardbench::store
