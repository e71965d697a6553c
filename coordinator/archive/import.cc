#include "coordinator/archive/import.h"

#include <algorithm>
#include <iostream>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "common/base/status_macros.h"
#include "common/base/text.h"
#include "coordinator/archive/run_source.h"
#include "coordinator/store/store.h"

namespace boardbench::archive {
namespace {

// An id is printed as it is, and names the run's folders in the lab.
absl::Status CheckRunId(const std::string& file, const std::string& id) {
  constexpr size_t kLongest = 100;
  if (id != "latest" && id.size() <= kLongest &&
      std::all_of(id.begin(), id.end(), [](char c) {
        return absl::ascii_isalnum(c) || c == '-' || c == '_';
      })) {
    return absl::OkStatus();
  }
  return absl::InvalidArgumentError(absl::StrCat(
      file, ": \"", id.substr(0, kLongest), "\" cannot be a run's id; give ",
      "\"run_id\" up to ", kLongest, " letters, digits, '-' and '_'"));
}

}  // namespace

console::CommandResult ImportRuns(const lab::Lab& lab,
                                  const std::vector<std::string>& files) {
  RETURN_IF_ERROR(lab.Prepare());
  ASSIGN_OR_RETURN(store::Store store, store::Store::Open(lab.store_path()));
  for (const std::string& file : files) {
    ASSIGN_OR_RETURN(const std::vector<model::LazyRun> runs, OpenRunFile(file));
    for (const model::LazyRun& run : runs) {
      const v1::RunPlan& plan = run.outline.plan();
      RETURN_IF_ERROR(CheckRunId(file, plan.run_id()));
      ASSIGN_OR_RETURN(const bool added, store.writer().ImportRun(run));
      if (added) {
        std::cout << "Imported run " << plan.run_id() << ": "
                  << Count(plan.job().cases_size(), "case") << " on "
                  << Count(run.outline.devices_size(), "device") << ".\n";
      } else {
        std::cout << "Run " << plan.run_id() << " is already stored.\n";
      }
    }
  }
  return console::ExitCode::kDone;
}

}  // namespace boardbench::archive
