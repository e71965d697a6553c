// The store as a file: opening, migrating and shrinking it.
#include <SQLiteCpp/Backup.h>
#include <sqlite3.h>
#include <unistd.h>

#include <cstddef>
#include <filesystem>
#include <memory>
#include <string_view>
#include <system_error>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "common/base/status_macros.h"
#include "coordinator/store/store.h"
#include "coordinator/store/store_sql.h"

namespace boardbench {

namespace embedded {
extern const std::string_view kSchema;
extern const std::string_view kSchema2;
}  // namespace embedded

namespace {

constexpr int kSchemaVersion = 2;
// Longer than it takes another coordinator to import or delete a large run.
constexpr int kBusyTimeoutMs = 300'000;

// By trying, since the free space says nothing of a user's quota.
bool HasNoRoomBeside(const Path& path) {
  constexpr size_t kLittleRoom = 64 << 10;
  absl::StatusOr<AtomicFile> probe = AtomicFile::Create(path, kPrivateFile);
  return absl::IsResourceExhausted(
      probe.ok() ? probe->Write(std::string(kLittleRoom, '\0'))
                 : probe.status());
}

// SQLite reports a quota, and a lack of room for its side files, as plain I/O
// errors.
bool IsFullDisk(const SQLite::Exception& error, const Path& path) {
  const int code = error.getErrorCode();
  return code == SQLITE_FULL ||
         error.getExtendedErrorCode() == SQLITE_IOERR_SHMSIZE ||
         ((code == SQLITE_IOERR || code == SQLITE_CANTOPEN) &&
          HasNoRoomBeside(path));
}

// In WAL mode even a reader makes files beside the database. Where it cannot,
// and nobody is writing, SQLite must be told that nothing will change.
std::unique_ptr<SQLite::Database> OpenDatabase(const Path& path,
                                               Store::Sharing sharing) {
  if (access(path.parent_path().c_str(), W_OK) == 0 ||
      Exists(Path{path} += "-wal")) {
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
    database.exec(std::string(embedded::kSchema2));
    SQLite::Statement finished = sql::Query(
        database, "SELECT id FROM runs WHERE finished_unix_s IS NOT NULL");
    while (finished.executeStep())
      sql::RecordObservations(database, finished.getColumn(0).getString());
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

absl::Status sql::Explain(const std::string& path,
                          const std::runtime_error& error) {
  const auto* own = dynamic_cast<const SQLite::Exception*>(&error);
  const std::string start =
      absl::StrCat("cannot use the results database ", path, ": ");
  if (own != nullptr && IsFullDisk(*own, path)) {
    return absl::ResourceExhaustedError(absl::StrCat(
        start,
        "the disk is full; what was stored is intact. Make some room there, "
        "and `boardbench prune` can then free old runs"));
  }
  if (own != nullptr && own->getErrorCode() == SQLITE_BUSY) {
    return absl::UnavailableError(absl::StrCat(
        start, "another program keeps it locked; end that one and try again"));
  }
  return absl::InternalError(absl::StrCat(
      start, error.what(),
      "; check that it is boardbench's, writable, and on a disk with room"));
}

Store::Store(std::unique_ptr<SQLite::Database> database)
    : database_(std::move(database)) {}
Store::Store(Store&&) noexcept = default;
Store::~Store() = default;

absl::StatusOr<Store> Store::Open(const Path& path, Sharing sharing) {
  // SQLite does not wait for its turn to change the journal mode.
  const absl::StatusOr<Fd> opening =
      LockFile(path.parent_path() / "lock", /*wait=*/true);
  return sql::Guarded(path, [&]() -> absl::StatusOr<Store> {
    auto database = OpenDatabase(path, sharing);
    const int version = SchemaVersion(*database);
    if (version > kSchemaVersion) {
      // Closing would otherwise fold a leftover log into the file.
      if (std::error_code error;
          std::filesystem::file_size(Path{path} += "-wal", error) > 0 &&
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
        "PRAGMA secure_delete = OFF");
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

absl::StatusOr<Store> OpenExistingStore(const Path& store_path) {
  if (!Exists(store_path)) {
    return absl::InvalidArgumentError(
        "this lab has no runs yet; `boardbench run` makes one");
  }
  absl::StatusOr<Store> store = Store::Open(store_path);
  if (!absl::IsResourceExhausted(store.status())) return store;
  return Store::Open(store_path, Store::Sharing::kThisProcess);
}

}  // namespace boardbench
