// Statements, transactions and errors, for the store's own classes.
#ifndef BOARDBENCH_COORDINATOR_STORE_SQL_H_
#define BOARDBENCH_COORDINATOR_STORE_SQL_H_

#include <SQLiteCpp/SQLiteCpp.h>

#include <optional>
#include <stdexcept>
#include <string>
#include <type_traits>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "google/protobuf/message.h"

namespace boardbench::store::sql {

// A run that was there a moment ago is not.
struct Pruned : std::runtime_error {
  explicit Pruned(const std::string& run_id)
      : std::runtime_error("run " + run_id + " was pruned meanwhile") {}
};

// Names the cause and the remedy. Pruned is NotFound.
absl::Status Explain(const std::string& path, const std::runtime_error& error);

// SQLiteCpp reports errors by throwing, and so do the functions below.
template <typename Action>
auto Guarded(const std::string& path, const Action& action)
    -> decltype(action()) {
  try {
    return action();
  } catch (const std::runtime_error& error) {
    return Explain(path, error);
  }
}

// What `action` returns, as of one moment.
template <typename Action>
auto Read(SQLite::Database& database, const Action& action) {
  return Guarded(database.getFilename(),
                 [&]() -> absl::StatusOr<decltype(action())> {
                   const SQLite::Transaction snapshot(database);
                   return action();
                 });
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

template <typename Value>
void Bind(SQLite::Statement& statement, int index, const Value& value) {
  if constexpr (std::is_base_of_v<google::protobuf::Message, Value>) {
    const std::string bytes = value.SerializeAsString();
    statement.bind(index, bytes.data(), static_cast<int>(bytes.size()));
  } else {
    statement.bind(index, value);
  }
}

template <typename Value>
void Bind(SQLite::Statement& statement, int index,
          const std::optional<Value>& value) {
  value ? Bind(statement, index, *value) : statement.bind(index);
}

// Makes a statement ready to run again.
template <typename... Values>
SQLite::Statement& With(SQLite::Statement& statement, const Values&... values) {
  statement.reset();
  [[maybe_unused]] int index = 0;
  (Bind(statement, ++index, values), ...);
  return statement;
}

template <typename... Values>
SQLite::Statement Query(const SQLite::Database& database, const char* text,
                        const Values&... values) {
  SQLite::Statement statement(database, text);
  With(statement, values...);
  return statement;
}

inline void Decode(const SQLite::Column& column,
                   google::protobuf::Message& message) {
  if (!message.ParseFromArray(column.getBlob(), column.getBytes())) {
    throw std::runtime_error("a stored " + message.GetTypeName() +
                             " is damaged");
  }
}

}  // namespace boardbench::store::sql

#endif  // BOARDBENCH_COORDINATOR_STORE_SQL_H_
