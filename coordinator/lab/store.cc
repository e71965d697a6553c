#include "coordinator/lab/store.h"

#include <SQLiteCpp/SQLiteCpp.h>
#include <unistd.h>

#include <stdexcept>
#include <string_view>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/strip.h"
#include "common/status_macros.h"

namespace boardbench {

namespace embedded {
extern const std::string_view kSchema;
}

namespace {

constexpr int kSchemaVersion = 1;
constexpr int kBusyTimeoutMs = 60'000;

// SQLiteCpp reports errors by throwing.
template <typename Action>
auto Guarded(const std::string& path, const Action& action)
    -> decltype(action()) {
  try {
    return action();
  } catch (const std::runtime_error& error) {
    return absl::InternalError(absl::StrCat(
        "cannot use the results database ", path, ": ", error.what(),
        "; check that it is boardbench's, writable, and on a disk with room"));
  }
}

// Takes the write lock at once. Upgrading a read lock would fail, rather than
// wait, beside another writer.
template <typename Action>
absl::Status Write(SQLite::Database& database, const Action& action) {
  return Guarded(database.getFilename(), [&] {
    SQLite::Transaction transaction(database,
                                    SQLite::TransactionBehavior::IMMEDIATE);
    action();
    transaction.commit();
    return absl::OkStatus();
  });
}

void Bind(SQLite::Statement& statement, int index,
          const google::protobuf::Message& message) {
  const std::string bytes = message.SerializeAsString();
  statement.bind(index, bytes.data(), static_cast<int>(bytes.size()));
}

template <typename Value>
void Bind(SQLite::Statement& statement, int index, const Value& value) requires(
    !std::is_base_of_v<google::protobuf::Message, Value>) {
  statement.bind(index, value);
}

template <typename... Values>
SQLite::Statement Query(const SQLite::Database& database, const char* sql,
                        const Values&... values) {
  SQLite::Statement statement(database, sql);
  [[maybe_unused]] int index = 0;
  (Bind(statement, ++index, values), ...);
  return statement;
}

void Decode(const SQLite::Column& column, google::protobuf::Message& message) {
  if (!message.ParseFromArray(column.getBlob(), column.getBytes())) {
    throw std::runtime_error("a stored " + message.GetTypeName() +
                             " is damaged");
  }
}

// In WAL mode even a reader makes files beside the database. Where it cannot,
// and nobody is writing, SQLite must be told that nothing will change.
std::unique_ptr<SQLite::Database> OpenDatabase(const Path& path) {
  if (access(path.parent_path().c_str(), W_OK) == 0 ||
      Exists(Path{path} += "-wal")) {
    return std::make_unique<SQLite::Database>(
        path.string(), SQLite::OPEN_READWRITE | SQLite::OPEN_CREATE,
        kBusyTimeoutMs);
  }
  const std::string escaped =
      absl::StrReplaceAll(std::filesystem::absolute(path).string(),
                          {{"%", "%25"}, {"?", "%3f"}, {"#", "%23"}});
  return std::make_unique<SQLite::Database>(
      "file://" + escaped + "?immutable=1",
      SQLite::OPEN_READONLY | SQLite::OPEN_URI);
}

int SchemaVersion(SQLite::Database& database) {
  return database.execAndGet("PRAGMA user_version").getInt();
}

void AddEvent(SQLite::Database& database, const std::string& run_id,
              const std::string& device, const v1::Event& event) {
  const std::string& case_id = event.has_round()
                                   ? event.round().case_id()
                                   : event.case_finished().case_id();
  const int added =
      Query(
          database,
          "INSERT OR IGNORE INTO events (job, epoch, sequence, case_id, event) "
          "SELECT number, ?, ?, nullif(?, ''), ? FROM jobs "
          "WHERE run_id = ? AND device = ?",
          event.epoch(), static_cast<int64_t>(event.sequence()), case_id, event,
          run_id, device)
          .exec();
  if (added > 0 && event.case_finished().status() == v1::CASE_OK) {
    Query(database, "UPDATE runs SET ok = ok + 1 WHERE id = ?", run_id).exec();
  }
}

}  // namespace

Store::Store(std::unique_ptr<SQLite::Database> database)
    : database_(std::move(database)) {}
Store::Store(Store&&) noexcept = default;
Store::~Store() = default;

absl::StatusOr<Store> Store::Open(const Path& path) {
  // SQLite does not wait for its turn to change the journal mode.
  const absl::StatusOr<Fd> opening =
      LockFile(path.parent_path() / "lock", /*wait=*/true);
  return Guarded(path, [&]() -> absl::StatusOr<Store> {
    auto database = OpenDatabase(path);
    const int version = SchemaVersion(*database);
    if (version > kSchemaVersion) {
      return absl::FailedPreconditionError(absl::StrCat(
          path.string(), " has schema version ", version,
          ", from a newer boardbench, and this one knows version ",
          kSchemaVersion, "; upgrade boardbench, or use another --lab"));
    }
    database->exec("PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON");
    if (version == 0) {
      database->exec("PRAGMA journal_mode = WAL");
      RETURN_IF_ERROR(Write(*database, [&] {
        database->exec(std::string(embedded::kSchema));
        database->exec(absl::StrCat("PRAGMA user_version = ", kSchemaVersion));
      }));
    }
    return Store(std::move(database));
  });
}

absl::Status Store::BeginRun(const v1::RunPlan& plan,
                             const std::vector<Device>& devices) {
  return Write(*database_, [&] {
    Query(*database_,
          "INSERT INTO runs (id, started_unix_s, suite, devices, cases, plan) "
          "VALUES (?, ?, ?, ?, ?, ?)",
          plan.run_id(), plan.started_unix_s(), plan.suite_name(),
          static_cast<int>(devices.size()), plan.job().cases_size(), plan)
        .exec();
    for (const Device& device : devices) {
      v1::DeviceRecord description;
      description.set_name(device.name);
      description.set_address(device.address);
      description.mutable_tags()->Add(device.tags.begin(), device.tags.end());
      Query(*database_,
            "INSERT INTO jobs (run_id, device, description) VALUES (?, ?, ?)",
            plan.run_id(), device.name, description)
          .exec();
    }
  });
}

absl::Status Store::Add(const std::string& run_id,
                        const std::vector<Arrival>& arrivals) {
  return Write(*database_, [&] {
    for (const Arrival& arrival : arrivals) {
      if (const auto* event = std::get_if<v1::Event>(&arrival.content)) {
        AddEvent(*database_, run_id, arrival.device, *event);
        continue;
      }
      Query(*database_,
            "UPDATE jobs SET given_up = ? WHERE run_id = ? AND device = ?",
            std::get<v1::JobFinished>(arrival.content), run_id, arrival.device)
          .exec();
    }
  });
}

absl::Status Store::FinishRun(const std::string& run_id,
                              int64_t finished_unix_s) {
  return Write(*database_, [&] {
    Query(*database_, "UPDATE runs SET finished_unix_s = ? WHERE id = ?",
          finished_unix_s, run_id)
        .exec();
  });
}

absl::StatusOr<std::vector<RunListing>> Store::ListRuns() const {
  return Guarded(
      database_->getFilename(),
      [&]() -> absl::StatusOr<std::vector<RunListing>> {
        std::vector<RunListing> runs;
        SQLite::Statement rows =
            Query(*database_,
                  "SELECT id, started_unix_s, finished_unix_s, suite, devices, "
                  "cases, ok FROM runs ORDER BY number DESC");
        while (rows.executeStep()) {
          runs.push_back(
              {.id = rows.getColumn("id").getString(),
               .started_unix_s = rows.getColumn("started_unix_s").getInt64(),
               .suite = rows.getColumn("suite").getString(),
               .devices = rows.getColumn("devices").getInt(),
               .cases = rows.getColumn("cases").getInt(),
               .ok = rows.getColumn("ok").getInt()});
          if (!rows.isColumnNull("finished_unix_s")) {
            runs.back().finished_unix_s =
                rows.getColumn("finished_unix_s").getInt64();
          }
        }
        return runs;
      });
}

absl::StatusOr<std::string> Store::FindRun(const std::string& name) const {
  return Guarded(
      database_->getFilename(), [&]() -> absl::StatusOr<std::string> {
        absl::string_view rest = name;
        uint32_t back = 0;
        const bool from_latest =
            name == "latest" || (absl::ConsumePrefix(&rest, "latest~") &&
                                 absl::SimpleAtoi(rest, &back));
        SQLite::Statement rows =
            from_latest
                ? Query(*database_,
                        "SELECT id FROM runs ORDER BY number DESC LIMIT 1 "
                        "OFFSET ?",
                        back)
                : Query(*database_,
                        "SELECT id FROM runs WHERE instr(id, ?) = 1", name);
        const auto refuse = [&](const char* fault) {
          return absl::InvalidArgumentError(
              absl::StrCat("\"", name, "\" names ", fault,
                           "; `boardbench runs` lists them"));
        };
        if (!rows.executeStep()) return refuse("no run");
        std::string id = rows.getColumn(0).getString();
        if (rows.executeStep()) return refuse("several runs");
        return id;
      });
}

absl::StatusOr<v1::RunRecord> Store::LoadRun(const std::string& run_id) const {
  return Guarded(
      database_->getFilename(), [&]() -> absl::StatusOr<v1::RunRecord> {
        v1::RunRecord record;
        // While this query is open, all the others see the same snapshot.
        SQLite::Statement run = Query(
            *database_, "SELECT plan, finished_unix_s FROM runs WHERE id = ?",
            run_id);
        if (!run.executeStep())
          return absl::NotFoundError("there is no run " + run_id);
        Decode(run.getColumn(0), *record.mutable_plan());
        if (!run.isColumnNull(1))
          record.set_finished_unix_s(run.getColumn(1).getInt64());

        SQLite::Statement jobs =
            Query(*database_,
                  "SELECT number, description, given_up FROM jobs WHERE run_id "
                  "= ? ORDER BY number",
                  run_id);
        while (jobs.executeStep()) {
          v1::DeviceRecord& device = *record.add_devices();
          Decode(jobs.getColumn(1), device);
          if (!jobs.isColumnNull(2))
            Decode(jobs.getColumn(2), *device.mutable_given_up());
          SQLite::Statement events = Query(
              *database_,
              "SELECT event FROM events WHERE job = ? ORDER BY epoch, sequence",
              jobs.getColumn(0).getInt64());
          while (events.executeStep())
            Decode(events.getColumn(0), *device.add_events());
        }
        return record;
      });
}

absl::StatusOr<v1::RunRecord> LoadNamedRun(const Path& store_path,
                                           const std::string& name) {
  if (!Exists(store_path)) {
    return absl::InvalidArgumentError(
        "this lab has no runs yet; `boardbench run` makes one");
  }
  ASSIGN_OR_RETURN(const Store store, Store::Open(store_path));
  ASSIGN_OR_RETURN(const std::string run_id, store.FindRun(name));
  return store.LoadRun(run_id);
}

}  // namespace boardbench
