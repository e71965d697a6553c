// A run that was stored with a secret in it is still shown without.
#ifndef BOARDBENCH_COORDINATOR_ARCHIVE_STORED_SECRETS_H_
#define BOARDBENCH_COORDINATOR_ARCHIVE_STORED_SECRETS_H_

#include <map>
#include <optional>
#include <string>

#include "reports/model/lazy_run.h"

namespace boardbench::archive {

// The secrets that stand in a run's suite.
class StoredSecrets {
 public:
  explicit StoredSecrets(const v1::RunPlan& plan);

  // Absent if it has none.
  const std::optional<std::string>& concealed_suite() const { return suite_; }

  // Puts a mark in place of each.
  void Conceal(std::string& text) const;
  void Conceal(v1::Case& job_case) const;

 private:
  std::optional<std::string> suite_;
  std::map<std::string, std::string> by_value_;
  std::map<std::string, std::string> inside_text_;
};

// Conceals them in the run's plan and reasons. The store or file that it came
// from stays as it is.
void ConcealStoredSecrets(model::LazyRun& run);

}  // namespace boardbench::archive

#endif  // BOARDBENCH_COORDINATOR_ARCHIVE_STORED_SECRETS_H_
