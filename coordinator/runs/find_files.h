// Finds a stored run's files and secrets again, for the devices that still need
// them.
#ifndef BOARDBENCH_COORDINATOR_RUNS_FIND_FILES_H_
#define BOARDBENCH_COORDINATOR_RUNS_FIND_FILES_H_

#include <map>
#include <memory>
#include <string>

#include "common/base/secrets.h"
#include "coordinator/plan/cases/plan_file.h"
#include "coordinator/revision/checkout.h"
#include "proto/record.pb.h"

namespace boardbench::runs {

struct FoundFiles {
  // Where some of the files are, if the run has old variants from a commit.
  std::unique_ptr<revision::Checkout> checkout;
  cases::PlanFiles files;
  // By digest: why a file of the job is not to be had, and the remedy.
  std::map<std::string, std::string> lost;
};

// From the suite's file, if that is as it was, else from the environment. An
// agent that needs one which is in neither says so.
Secrets FindSecretsAgain(const v1::RunPlan& run);

// Plans the stored suite again. Only a file with its old digest will do.
FoundFiles FindFiles(const v1::RunPlan& run);

}  // namespace boardbench::runs

#endif  // BOARDBENCH_COORDINATOR_RUNS_FIND_FILES_H_
