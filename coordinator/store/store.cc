#include "coordinator/store/store.h"

#include <SQLiteCpp/Backup.h>
#include <sqlite3.h>
#include <unistd.h>

#include <filesystem>
#include <memory>
#include <string_view>
#include <system_error>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "common/base/status_macros.h"
#include "coordinator/store/sql.h"

namespace boardbench::embedded {
extern const std::string_view kSchema;
extern const std::string_view kSchema2;
extern const std::string_view kSchema3;
}  // namespace boardbench::embedded

namespace boardbench::store {
namespace {

constexpr int kSchemaVersion = 3;
// Longer than it takes another coordinator to import or delete a large run.
constexpr int kBusyTimeoutMs = 300'000;

// In WAL mode even a reader makes files beside the database. Where it cannot,
// and nobody is writing, SQLite must be told that nothing will change.
std::unique_ptr<SQLite::Database> OpenDatabase(const os::Path& path,
                                               Store::Sharing sharing) {
  if (access(path.parent_path().c_str(), W_OK) == 0 ||
      os::Exists(os::Path{path} += "-wal")) {
    return std::make_unique<SQLite::Database>(
        path.string(), SQLite::OPEN_READWRITE | SQLite::OPEN_CREATE,
        kBusyTimeoutMs,
        sharing == Store::Sharing::kThisProcess ? "unix-excl" : "");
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

absl::Status Migrate(SQLite::Database& database) {
  if (SchemaVersion(database) == 0) {
    database.exec(
        "PRAGMA auto_vacuum = INCREMENTAL; PRAGMA journal_mode = WAL");
  }
  return sql::Write(database, [&] {
    // Another coordinator may have been first.
    const int version = SchemaVersion(database);
    if (version >= kSchemaVersion) return;
    if (version < 1) database.exec(std::string(embedded::kSchema));
    if (version < 2) database.exec(std::string(embedded::kSchema2));
    database.exec(std::string(embedded::kSchema3));
    SQLite::Statement finished = sql::Query(
        database, "SELECT id FROM runs WHERE finished_unix_s IS NOT NULL");
    while (finished.executeStep())
      RecordObservations(database, finished.getColumn(0).getString());
    database.exec(absl::StrCat("PRAGMA user_version = ", kSchemaVersion));
  });
}

// An old store that cannot be written is read through a temporary copy.
absl::StatusOr<std::unique_ptr<SQLite::Database>> MigratedCopy(
    SQLite::Database& database) {
  auto copy = std::make_unique<SQLite::Database>("", SQLite::OPEN_READWRITE);
  SQLite::Backup(*copy, database).executeStep();
  RETURN_IF_ERROR(Migrate(*copy));
  copy->exec("PRAGMA query_only = ON");
  return copy;
}

}  // namespace

absl::StatusOr<Store> Store::Open(const os::Path& path, Sharing sharing) {
  // SQLite does not wait for its turn to change the journal mode.
  const absl::StatusOr<os::Fd> opening =
      os::LockFile(path.parent_path() / "lock", /*wait=*/true);
  return sql::Guarded(path, [&]() -> absl::StatusOr<Store> {
    auto database = OpenDatabase(path, sharing);
    const int version = SchemaVersion(*database);
    if (version > kSchemaVersion) {
      // Closing would otherwise fold a leftover log into the file.
      if (std::error_code error;
          std::filesystem::file_size(os::Path{path} += "-wal", error) > 0 &&
          !error) {
        sqlite3_db_config(database->getHandle(),
                          SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, nullptr);
      }
      return absl::FailedPreconditionError(absl::StrCat(
          path.string(), " has schema version ", version,
          ", from a newer boardbench, and this one knows version ",
          kSchemaVersion, "; upgrade boardbench, or use another --lab"));
    }
    database->exec(
        "PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON; "
        "PRAGMA secure_delete = OFF; "
        // In KiB. Most pages are read once, by one of several connections.
        "PRAGMA cache_size = -256");
    if (version == kSchemaVersion) return Store(std::move(database));
    if (sqlite3_db_readonly(database->getHandle(), "main") == 1) {
      ASSIGN_OR_RETURN(auto copy, MigratedCopy(*database));
      return Store(std::move(copy));
    }
    RETURN_IF_ERROR(Migrate(*database));
    return Store(std::move(database));
  });
}

absl::Status Store::Shrink() {
  return sql::Guarded(database_->getFilename(), [&] {
    constexpr int kIncremental = 2;
    const int mode = database_->execAndGet("PRAGMA auto_vacuum").getInt();
    // A store that began as version 1 must be rewritten once.
    database_->exec(mode == kIncremental
                        ? "PRAGMA incremental_vacuum"
                        : "PRAGMA auto_vacuum = INCREMENTAL; VACUUM");
    database_->exec("PRAGMA wal_checkpoint(TRUNCATE)");
    return absl::OkStatus();
  });
}

absl::StatusOr<Store> OpenExistingStore(const os::Path& store_path) {
  if (!os::Exists(store_path)) {
    return absl::InvalidArgumentError(
        "this lab has no runs yet; `boardbench run` makes one");
  }
  absl::StatusOr<Store> store = Store::Open(store_path);
  if (!absl::IsResourceExhausted(store.status())) return store;
  return Store::Open(store_path, Store::Sharing::kThisProcess);
}

}  // namespace boardbench::store
