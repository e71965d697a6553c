// Gives a user's command its files, for each architecture that has some.
#ifndef BOARDBENCH_COORDINATOR_PLAN_COMMAND_FILES_H_
#define BOARDBENCH_COORDINATOR_PLAN_COMMAND_FILES_H_

#include <map>
#include <set>
#include <string>
#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "common/os/files.h"
#include "coordinator/plan/cases/plan_file.h"
#include "coordinator/suite/credential_files.h"
#include "proto/job.pb.h"

namespace boardbench {

// Reads each file once, however many cases send it.
class CommandFiles {
 public:
  CommandFiles(Path directory, PlanFiles& files)
      : directory_(directory.empty() ? "." : std::move(directory)),
        credentials_(directory_),
        files_(files) {}

  // Sets the case's files, `executables` and `folders`.
  absl::Status Attach(v1::Case& job_case);

  // The credentials that stayed behind, of all cases so far.
  const std::set<std::string>& withheld() const { return withheld_; }

 private:
  absl::StatusOr<v1::FileRef> Read(const Path& source);

  Path directory_;
  CredentialFiles credentials_;
  PlanFiles& files_;
  std::map<Path, v1::FileRef> read_;
  std::set<std::string> withheld_;
};

}  // namespace boardbench

#endif  // BOARDBENCH_COORDINATOR_PLAN_COMMAND_FILES_H_
