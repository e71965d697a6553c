#include "coordinator/cli/run_source.h"

#include <set>
#include <utility>

#include "common/status_macros.h"
#include "coordinator/lab/store.h"

namespace boardbench {

absl::StatusOr<v1::RunRecord> LoadRunOrFile(const Lab& lab,
                                            const std::string& name) {
  return LoadNamedRun(lab.store_path(), name);
}

absl::StatusOr<std::vector<v1::RunRecord>> LoadRunsOrFiles(
    const Lab& lab, const std::vector<std::string>& names) {
  std::vector<v1::RunRecord> records;
  std::set<std::string> ids;
  for (const std::string& name : names) {
    ASSIGN_OR_RETURN(v1::RunRecord record, LoadRunOrFile(lab, name));
    if (ids.insert(record.plan().run_id()).second) {
      records.push_back(std::move(record));
    }
  }
  return records;
}

}  // namespace boardbench
