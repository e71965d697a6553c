#include "coordinator/store/run_reader.h"

#include <google/protobuf/unknown_field_set.h>

#include <utility>

#include "coordinator/store/sql.h"

namespace boardbench::store {
namespace {

using sql::Decode;
using sql::Guarded;
using sql::Query;

// Its one column is the job's number. While it lives, the store is read as of
// one moment.
SQLite::Statement FindJob(const SQLite::Database& database,
                          const std::string& run_id,
                          const std::string& device) {
  SQLite::Statement job =
      Query(database, "SELECT number FROM jobs WHERE run_id = ? AND device = ?",
            run_id, device);
  if (!job.executeStep()) throw sql::Pruned(run_id);
  return job;
}

// Without the bytes of a file that came back.
void AddEvent(const SQLite::Column& stored, v1::DeviceRecord& device) {
  v1::Event& event = *device.add_events();
  Decode(stored, event);
  if (event.has_output())
    std::string().swap(*event.mutable_output()->mutable_data());
}

// Whether the event is a round, whose bytes it then gives.
bool FindRound(const SQLite::Column& stored, std::string& round) {
  google::protobuf::UnknownFieldSet fields;
  if (!fields.ParseFromArray(stored.getBlob(), stored.getBytes())) return false;
  for (int i = 0; i < fields.field_count(); ++i) {
    google::protobuf::UnknownField& field = *fields.mutable_field(i);
    if (field.number() == v1::Event::kRoundFieldNumber &&
        field.type() == field.TYPE_LENGTH_DELIMITED) {
      round = std::move(*field.mutable_length_delimited());
      return true;
    }
  }
  return false;
}

}  // namespace

v1::RunRecord ReadOutline(const SQLite::Database& database,
                          const std::string& run_id) {
  v1::RunRecord record;
  SQLite::Statement run = Query(
      database, "SELECT plan, finished_unix_s FROM runs WHERE id = ?", run_id);
  if (!run.executeStep()) throw sql::Pruned(run_id);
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

void ReadEvents(const SQLite::Database& database, const std::string& run_id,
                v1::DeviceRecord& device, model::PackedRounds* packed) {
  const SQLite::Statement job = FindJob(database, run_id, device.name());
  SQLite::Statement events =
      Query(database,
            "SELECT event, case_id FROM events WHERE job = ? "
            "ORDER BY epoch, sequence",
            job.getColumn(0).getInt64());
  device.clear_events();
  while (events.executeStep()) {
    std::string round;
    if (packed != nullptr && FindRound(events.getColumn(0), round)) {
      (*packed)[events.getColumn(1).getText()].push_back(std::move(round));
    } else {
      AddEvent(events.getColumn(0), device);
    }
  }
}

bool IsCollected(const v1::DeviceRecord& device) {
  return !device.events().empty() &&
         device.events().rbegin()->has_job_finished();
}

absl::StatusOr<v1::RunRecord> RunReader::LoadOutline(
    const std::string& run_id) const {
  return sql::Read(database_, [&] { return ReadOutline(database_, run_id); });
}

absl::StatusOr<v1::RunRecord> RunReader::LoadStanding(
    const std::string& run_id) const {
  return sql::Read(database_, [&] {
    v1::RunRecord record = ReadOutline(database_, run_id);
    SQLite::Statement last =
        Query(database_,
              "SELECT (SELECT event FROM events WHERE job = number "
              "ORDER BY epoch DESC, sequence DESC) "
              "FROM jobs WHERE run_id = ? ORDER BY number",
              run_id);
    for (v1::DeviceRecord& device : *record.mutable_devices()) {
      if (last.executeStep() && !last.isColumnNull(0))
        AddEvent(last.getColumn(0), device);
    }
    return record;
  });
}

absl::Status RunReader::LoadEvents(const std::string& run_id,
                                   v1::DeviceRecord& device,
                                   model::PackedRounds* packed) const {
  return Guarded(database_.getFilename(), [&] {
    ReadEvents(database_, run_id, device, packed);
    return absl::OkStatus();
  });
}

absl::Status RunReader::ForEachOutputPiece(
    const std::string& run_id, const std::string& device,
    const std::function<void(const v1::OutputPiece&)>& take) const {
  return Guarded(database_.getFilename(), [&] {
    const SQLite::Statement job = FindJob(database_, run_id, device);
    SQLite::Statement events =
        Query(database_,
              "SELECT event FROM events WHERE case_id IS NULL AND job = ? "
              "ORDER BY epoch, sequence",
              job.getColumn(0).getInt64());
    for (v1::Event event; events.executeStep();) {
      Decode(events.getColumn(0), event);
      if (event.has_output()) take(event.output());
    }
    return absl::OkStatus();
  });
}

}  // namespace boardbench::store
