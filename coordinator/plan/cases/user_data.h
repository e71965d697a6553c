// Reads the tables that cases name in `data`, each once.
#ifndef BOARDBENCH_COORDINATOR_PLAN_CASES_USER_DATA_H_
#define BOARDBENCH_COORDINATOR_PLAN_CASES_USER_DATA_H_

#include <map>
#include <string>

#include "absl/status/status.h"
#include "common/os/files.h"
#include "coordinator/inputs/tables/table.h"
#include "coordinator/plan/cases/plan_file.h"
#include "proto/job.pb.h"

namespace boardbench::cases {

class UserData {
 public:
  // Relative paths start at `directory`. Files to send are added to `files`.
  UserData(os::Path directory, PlanFiles& files)
      : directory_(std::move(directory)), files_(files) {}

  // If the case has `data`, gives it the file, and `rows` and `features` to
  // match.
  absl::Status Attach(v1::Case& job_case);

 private:
  struct Prepared {
    v1::FileRef file;
    size_t rows = 0;
    size_t features = 0;
  };

  absl::StatusOr<const tables::Table*> Load(const std::string& path);
  absl::StatusOr<Prepared> Prepare(const google::protobuf::Struct& given);

  os::Path directory_;
  PlanFiles& files_;
  std::map<std::string, tables::Table> tables_;
  // By data, target and rows.
  std::map<std::string, Prepared> prepared_;
};

}  // namespace boardbench::cases

#endif  // BOARDBENCH_COORDINATOR_PLAN_CASES_USER_DATA_H_
