// Sends the files that a case's `outputs` names, as events of its job.
#ifndef BOARDBENCH_AGENT_SCRIPTS_OUTPUT_SENDER_H_
#define BOARDBENCH_AGENT_SCRIPTS_OUTPUT_SENDER_H_

#include <cstdint>
#include <functional>
#include <string>
#include <utility>

#include "absl/status/status.h"
#include "agent/scripts/secret_mask.h"
#include "common/os/files.h"
#include "proto/event.pb.h"
#include "workloads/catalog/params.h"

namespace boardbench::scripts {

class OutputSender {
 public:
  // Adds an event to the running job.
  using Append = std::function<absl::Status(const v1::Event&)>;

  explicit OutputSender(Append append) : append_(std::move(append)) {}

  // Tells `end` which files went, and which did not.
  void Send(const catalog::Params& params, const os::Path& scratch,
            const SecretMask& mask, v1::CaseFinished& end);

  void EndJob() { job_bytes_ = 0; }

 private:
  // An error is a clause about the file.
  absl::Status SendFile(const os::Path& path, const std::string& name,
                        const SecretMask& mask, v1::CaseFinished& end);

  Append append_;
  uint64_t case_bytes_ = 0;
  uint64_t job_bytes_ = 0;
};

}  // namespace boardbench::scripts

#endif  // BOARDBENCH_AGENT_SCRIPTS_OUTPUT_SENDER_H_
