// The files that a user's command takes with it.
#ifndef BOARDBENCH_COORDINATOR_PLAN_COMMAND_FILES_H_
#define BOARDBENCH_COORDINATOR_PLAN_COMMAND_FILES_H_

#include <map>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "common/files.h"
#include "coordinator/plan/plan_file.h"
#include "proto/job.pb.h"

namespace boardbench {

// The part of an argument that may be a path: all of it, or what follows the
// "=" of an option.
std::string PathInArgument(const std::string& argument);

// The files and folders below `directory` that `arguments` name.
std::vector<std::string> NamedFiles(const std::vector<std::string>& arguments,
                                    const Path& directory);

// Reads each file once, however many cases send it.
class CommandFiles {
 public:
  CommandFiles(Path directory, PlanFiles& files)
      : directory_(directory.empty() ? "." : std::move(directory)),
        files_(files) {}

  // Gives the case what its `files` lists, else what its commands name, and
  // sets `executables` and `folders`.
  absl::Status Attach(v1::Case& job_case);

 private:
  struct Selection {
    // By name in the scratch folder.
    std::map<std::string, Path> files;
    std::set<std::string> empty_folders;
  };

  absl::Status SelectListed(const std::string& listed, Selection& chosen) const;
  absl::Status Send(const Selection& chosen, v1::Case& job_case);
  static absl::Status Select(const Path& source, const std::string& name,
                             Selection& chosen);

  Path directory_;
  PlanFiles& files_;
  std::map<Path, v1::FileRef> read_;
};

}  // namespace boardbench

#endif  // BOARDBENCH_COORDINATOR_PLAN_COMMAND_FILES_H_
