// Cases' histories from the store, fit to be shown.
#ifndef BOARDBENCH_COORDINATOR_ARCHIVE_CASE_HISTORIES_H_
#define BOARDBENCH_COORDINATOR_ARCHIVE_CASE_HISTORIES_H_

#include <cstddef>
#include <map>
#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "coordinator/archive/stored_secrets.h"
#include "coordinator/store/store.h"
#include "reports/model/history.h"

namespace boardbench::archive {

inline constexpr unsigned kUsualHistoryRuns = 50;

// For one command or request. The store must outlive it.
class CaseHistories {
 public:
  explicit CaseHistories(const store::Store& store) : store_(store) {}

  // Without any secret that was stored in its label. Absent if it has no run,
  // or none in which its device supported the case.
  absl::StatusOr<std::optional<model::CaseHistory>> Trace(model::Series series);

 private:
  const store::Store& store_;
  // By run.
  std::map<std::string, StoredSecrets> secrets_;
};

}  // namespace boardbench::archive

#endif  // BOARDBENCH_COORDINATOR_ARCHIVE_CASE_HISTORIES_H_
