#include "coordinator/store/run_writer.h"

#include <map>
#include <optional>
#include <stdexcept>
#include <utility>

#include "absl/strings/str_cat.h"
#include "common/base/status_macros.h"
#include "coordinator/store/series_table.h"
#include "coordinator/store/sql.h"
#include "reports/analysis/measure/in_order.h"

namespace boardbench::store {
namespace {

using sql::Query;
using sql::Write;

void AddRun(SQLite::Database& database, const v1::RunPlan& plan, int devices) {
  Query(database,
        "INSERT INTO runs (id, started_unix_s, suite, devices, cases, plan, "
        "label, git_commit, git_dirty, imported) "
        "VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        plan.run_id(), plan.started_unix_s(), plan.suite_name(), devices,
        plan.job().cases_size(), plan, plan.label(), plan.git_commit(),
        int{plan.git_dirty()}, int{plan.imported()})
      .exec();
}

void AddJob(SQLite::Database& database, const std::string& run_id,
            const v1::DeviceRecord& description) {
  Query(database,
        "INSERT INTO jobs (run_id, device, description) VALUES (?, ?, ?)",
        run_id, description.name(), description)
      .exec();
}

// Adds to the jobs of one run, within the caller's transaction.
class JobWriter {
 public:
  JobWriter(SQLite::Database& database, const std::string& run_id)
      : database_(database),
        run_id_(run_id),
        insert_(database,
                "INSERT OR IGNORE INTO events "
                "(job, epoch, sequence, case_id, event) "
                "SELECT number, ?, ?, nullif(?, ''), ? FROM jobs "
                "WHERE run_id = ? AND device = ?") {
    if (!Query(database, "SELECT 1 FROM runs WHERE id = ?", run_id)
             .executeStep()) {
      throw sql::Pruned(run_id);
    }
  }

  void Add(const std::string& device, const v1::Event& event,
           const std::string& epoch, int64_t sequence) {
    const std::string& case_id = event.has_round()
                                     ? event.round().case_id()
                                     : event.case_finished().case_id();
    const int added =
        sql::With(insert_, epoch, sequence, case_id, event, run_id_, device)
            .exec();
    if (event.case_finished().status() == v1::CASE_OK) ok_ += added;
    if (event.has_job_finished()) SetGivenUp(device, std::nullopt);
  }

  void SetGivenUp(const std::string& device,
                  const std::optional<v1::JobFinished>& end) {
    Query(database_,
          "UPDATE jobs SET given_up = ? WHERE run_id = ? AND device = ?", end,
          run_id_, device)
        .exec();
  }

  void CountResults() {
    if (ok_ == 0) return;
    Query(database_, "UPDATE runs SET ok = ok + ? WHERE id = ?", ok_, run_id_)
        .exec();
  }

 private:
  SQLite::Database& database_;
  const std::string& run_id_;
  SQLite::Statement insert_;
  int ok_ = 0;
};

void SetFinished(SQLite::Database& database, const std::string& run_id,
                 std::optional<int64_t> finished_unix_s) {
  Query(database, "UPDATE runs SET finished_unix_s = ? WHERE id = ?",
        finished_unix_s, run_id)
      .exec();
}

void AddWholeJob(SQLite::Database& database, const std::string& run_id,
                 v1::DeviceRecord device, JobWriter& writer) {
  const auto events = std::move(*device.mutable_events());
  std::optional<v1::JobFinished> given_up;
  if (device.has_given_up()) given_up = device.given_up();
  device.clear_events();
  device.clear_given_up();
  AddJob(database, run_id, device);
  int64_t sequence = 0;
  for (const v1::Event& event : events)
    writer.Add(device.name(), event, "", ++sequence);
  if (given_up) writer.SetGivenUp(device.name(), given_up);
}

// By device and case.
using EventCounts = std::map<std::pair<std::string, std::string>, int64_t>;

EventCounts CountEvents(const SQLite::Database& database,
                        const std::string& run_id) {
  SQLite::Statement rows = Query(
      database,
      "SELECT device, case_id, count(*) FROM jobs JOIN events ON job = number "
      "WHERE run_id = ? AND case_id IS NOT NULL GROUP BY device, case_id",
      run_id);
  EventCounts counts;
  while (rows.executeStep()) {
    counts[{rows.getColumn(0).getString(), rows.getColumn(1).getString()}] =
        rows.getColumn(2).getInt64();
  }
  return counts;
}

absl::Status CheckNothingLost(const EventCounts& before, EventCounts after,
                              const std::string& run_id) {
  for (const auto& [key, count] : before) {
    if (after[key] >= count) continue;
    return absl::InvalidArgumentError(absl::StrCat(
        "the lab has more of run ", run_id, " than the file has, as of case ",
        key.second, " on ", key.first,
        "; to take the file even so, first `boardbench prune --unfinished ",
        run_id, "`"));
  }
  return absl::OkStatus();
}

// If a device cannot be loaded, it says why in `loading`, and throws.
void AddWholeRun(SQLite::Database& database, const model::LazyRun& run,
                 absl::Status& loading) {
  const v1::RunRecord& record = run.outline;
  v1::RunPlan plan = record.plan();
  plan.set_imported(true);
  AddRun(database, plan, record.devices_size());
  JobWriter writer(database, plan.run_id());
  measure::InOrder(record.devices_size(), run.load,
                   [&](absl::StatusOr<v1::DeviceRecord> device) {
                     loading = device.status();
                     if (!device.ok())
                       throw std::runtime_error("the import failed");
                     AddWholeJob(database, plan.run_id(), *std::move(device),
                                 writer);
                     return true;
                   });
  writer.CountResults();
  if (!record.has_finished_unix_s()) return;
  SetFinished(database, plan.run_id(), record.finished_unix_s());
  RecordObservations(database, plan.run_id());
}

}  // namespace

absl::Status RunWriter::BeginRun(const v1::RunPlan& plan,
                                 const std::vector<fleet::Device>& devices) {
  return Write(database_, [&] {
    AddRun(database_, plan, static_cast<int>(devices.size()));
    for (const fleet::Device& device : devices) {
      v1::DeviceRecord description;
      description.set_name(device.name);
      description.set_address(device.address);
      description.mutable_tags()->Add(device.tags.begin(), device.tags.end());
      if (device.price) description.set_price(*device.price);
      description.set_currency(device.currency);
      AddJob(database_, plan.run_id(), description);
    }
  });
}

absl::Status RunWriter::Add(const std::string& run_id,
                            const std::vector<Arrival>& arrivals) {
  return Write(database_, [&] {
    JobWriter writer(database_, run_id);
    for (const Arrival& arrival : arrivals) {
      if (const auto* event = std::get_if<v1::Event>(&arrival.content)) {
        writer.Add(arrival.device, *event, event->epoch(),
                   static_cast<int64_t>(event->sequence()));
      } else {
        writer.SetGivenUp(arrival.device,
                          std::get<v1::JobFinished>(arrival.content));
      }
    }
    writer.CountResults();
  });
}

absl::Status RunWriter::FinishRun(const std::string& run_id,
                                  int64_t finished_unix_s) {
  return Write(database_, [&] {
    SetFinished(database_, run_id, finished_unix_s);
    RecordObservations(database_, run_id);
  });
}

absl::Status RunWriter::ReopenRun(const std::string& run_id,
                                  const std::vector<std::string>& devices) {
  return Write(database_, [&] {
    SetFinished(database_, run_id, std::nullopt);
    JobWriter writer(database_, run_id);
    for (const std::string& device : devices)
      writer.SetGivenUp(device, std::nullopt);
  });
}

absl::StatusOr<bool> RunWriter::ImportRun(const model::LazyRun& run) {
  const v1::RunRecord& record = run.outline;
  bool added = false;
  absl::Status loading;
  const absl::Status written = Write(database_, [&] {
    const std::string& run_id = record.plan().run_id();
    const bool replaces =
        record.has_finished_unix_s() &&
        Query(database_,
              "SELECT 1 FROM runs "
              "WHERE id = ? AND imported AND finished_unix_s IS NULL",
              run_id)
            .executeStep();
    EventCounts before;
    if (replaces) {
      before = CountEvents(database_, run_id);
      Query(database_, "DELETE FROM runs WHERE id = ?", run_id).exec();
    }
    added = !Query(database_, "SELECT 1 FROM runs WHERE id = ?", run_id)
                 .executeStep();
    if (added) AddWholeRun(database_, run, loading);
    if (!replaces) return;
    loading = CheckNothingLost(before, CountEvents(database_, run_id), run_id);
    if (!loading.ok()) throw std::runtime_error("the import was undone");
  });
  RETURN_IF_ERROR(loading);
  RETURN_IF_ERROR(written);
  return added;
}

absl::Status RunWriter::DeleteRun(const std::string& run_id) {
  return Write(database_, [&] {
    Query(database_, "DELETE FROM runs WHERE id = ?", run_id).exec();
  });
}

}  // namespace boardbench::store
