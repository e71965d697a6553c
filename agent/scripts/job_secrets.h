// The running job's secrets: put into its commands, and kept out of its events.
#ifndef BOARDBENCH_AGENT_SCRIPTS_JOB_SECRETS_H_
#define BOARDBENCH_AGENT_SCRIPTS_JOB_SECRETS_H_

#include <functional>
#include <optional>
#include <utility>

#include "absl/status/status.h"
#include "agent/process/interrupt.h"
#include "agent/rounds/round_result.h"
#include "agent/scripts/secret_mask.h"
#include "common/base/clock.h"
#include "common/base/secrets.h"
#include "proto/job.pb.h"

namespace boardbench::scripts {

class JobSecrets {
 public:
  // Gives the running job's secrets, as far as they have come.
  using Source = std::function<Secrets()>;

  JobSecrets(Source source, const Clock& clock)
      : source_(std::move(source)), clock_(clock) {}

  // After a restart they come again with the job's coordinator, so once in a
  // job this waits a while for those that the case needs.
  absl::Status Await(const v1::Case& job_case,
                     const process::Interrupt& interrupt);

  // For a command, never for the disk. A secret that is lacking stays a mark,
  // since an empty word could change what a cleanup deletes.
  v1::Case Reveal(v1::Case job_case) const;

  const SecretMask& mask();
  void Mask(rounds::RoundResult& result);

  // At the job's end.
  void Forget();

 private:
  Source source_;
  const Clock& clock_;
  Secrets known_;
  std::optional<SecretMask> mask_;
  std::optional<Instant> patient_until_;
};

}  // namespace boardbench::scripts

#endif  // BOARDBENCH_AGENT_SCRIPTS_JOB_SECRETS_H_
