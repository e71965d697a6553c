// What a round came to, and how that is read from a runner's output.
#ifndef BOARDBENCH_AGENT_ROUNDS_ROUND_RESULT_H_
#define BOARDBENCH_AGENT_ROUNDS_ROUND_RESULT_H_

#include <map>
#include <optional>
#include <string>
#include <variant>

#include "agent/process/contained_process.h"
#include "common/base/clock.h"
#include "proto/event.pb.h"
#include "proto/runner.pb.h"
#include "workloads/catalog/params.h"

namespace boardbench::rounds {

inline constexpr int kMaxSamplesPerRound = 50'000;

// A round that counts, or the end of its case. Ids are left to the caller.
using RoundResult = std::variant<v1::Round, v1::CaseFinished>;

v1::CaseFinished CaseEnd(v1::CaseStatus status, const std::string& reason);
inline v1::CaseFinished CaseFailure(const absl::Status& error) {
  return CaseEnd(v1::CASE_FAILED, std::string(error.message()));
}

// The end of a case whose metrics are not as its `expect` says.
std::optional<v1::CaseFinished> MissedExpectation(
    const catalog::Params& params, const catalog::ParamValue& tolerance,
    const std::map<std::string, double>& metrics);

// `reason`, and the end of what the process printed.
std::string WithOutput(const std::string& reason,
                       const process::ProcessOutcome& process,
                       const char* stream = "output");

// For a report whose outcome is VERIFIED or UNVERIFIED.
RoundResult RoundFromReport(const v1::RoundReport& report,
                            const process::ReaperReport& process,
                            Seconds elapsed);

// Trusts nothing that the runner wrote. `elapsed` is the whole round's time.
RoundResult ReadRoundResult(const process::ProcessOutcome& process,
                            Seconds timeout, Seconds elapsed);

}  // namespace boardbench::rounds

#endif  // BOARDBENCH_AGENT_ROUNDS_ROUND_RESULT_H_
