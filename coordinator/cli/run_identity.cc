#include "coordinator/cli/run_identity.h"

#include <unistd.h>

#include <cstdlib>
#include <random>

#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "common/random_id.h"
#include "common/text.h"
#include "common/version.h"

namespace boardbench {

std::string Owner() {
  const char* user = std::getenv("USER");
  char host[256] = "";
  gethostname(host, sizeof host - 1);
  return ValidUtf8(absl::StrCat(
      user != nullptr ? user : absl::StrCat("user ", getuid()), "@", host));
}

v1::RunPlan NameRun(const Suite& suite, v1::Job& job) {
  const absl::Time now = absl::Now();
  job.set_id(absl::FormatTime("%Y%m%d-%H%M%S-", now, absl::UTCTimeZone()) +
             RandomHex(6));
  job.set_owner(Owner());
  job.set_shuffle_seed(std::random_device()());
  v1::RunPlan run;
  run.set_run_id(job.id());
  run.set_started_unix_s(absl::ToUnixSeconds(now));
  run.set_coordinator_version(ThisVersion().release());
  run.set_suite_name(ValidUtf8(suite.name));
  run.set_suite_text(suite.text);
  *run.mutable_job() = job;
  return run;
}

}  // namespace boardbench
