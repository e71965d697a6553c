#include "agent/rounds/round_runner.h"

#include <algorithm>

#include "agent/process/contained_process.h"
#include "agent/rounds/admission.h"
#include "agent/rounds/sampling_plan.h"
#include "agent/storage/disk.h"
#include "common/base/status_macros.h"
#include "common/json/json_lines.h"

namespace boardbench::rounds {
namespace {

// The runner gets `cores` only as a list of CPUs, and no thread without one.
void Confine(const Cpus& cpus, google::protobuf::Struct& params) {
  auto& fields = *params.mutable_fields();
  fields.erase("cores");
  if (cpus.empty()) return;
  fields["cores"] = catalog::TextValue(CpuListText(cpus));
  const auto count = static_cast<double>(cpus.size());
  if (catalog::Params(params).Real("threads") > count)
    fields["threads"] = catalog::NumberValue(count);
}

}  // namespace

RoundResult ProcessRoundRunner::Run(const v1::Case& job_case,
                                    const os::Path& cache_dir,
                                    const process::Interrupt& interrupt) {
  // Finding the free memory takes a good part of a short round.
  constexpr Seconds kAdmittedFor{1};
  if (Instant& until = admitted_until_[cache_dir]; clock_.Now() >= until) {
    if (const auto reason = WhyUnsupported(job_case, options_.root)) {
      return CaseEnd(v1::CASE_UNSUPPORTED, *reason);
    }
    until = After(clock_.Now(), kAdmittedFor);
  }
  const absl::StatusOr<Placement> place = Place(job_case, cores_.For(job_case));
  if (!place.ok())
    return CaseEnd(v1::CASE_UNSUPPORTED, std::string(place.status().message()));
  const Instant begin = clock_.Now();
  const absl::StatusOr<process::ProcessOutcome> process =
      Start(job_case, place->cpus, cache_dir, interrupt);
  if (!process.ok()) return CaseFailure(process.status());
  RoundResult result = ReadRoundResult(
      *process, Seconds(job_case.settings().timeout_s()), clock_.Now() - begin);
  auto* round = std::get_if<v1::Round>(&result);
  if (round == nullptr) return result;
  place->NoteIn(*round);
  const auto missed = MissedExpectation(
      catalog::Params(job_case.params()), catalog::NumberValue(0),
      {round->metrics().begin(), round->metrics().end()});
  return missed ? *missed : result;
}

absl::Status ProcessRoundRunner::EndJob() {
  admitted_until_.clear();
  cores_.EndJob();
  reaper_.Dismiss();
  return absl::OkStatus();
}

absl::StatusOr<process::ProcessOutcome> ProcessRoundRunner::Start(
    const v1::Case& job_case, const Cpus& cpus, const os::Path& cache_dir,
    const process::Interrupt& interrupt) {
  RETURN_IF_ERROR(storage::ExplainFullDisk(os::MakeDirectories(cache_dir)));
  v1::RoundRequest request;
  request.set_workload(job_case.workload());
  request.set_backend(job_case.backend());
  *request.mutable_params() = job_case.params();
  Confine(cpus, *request.mutable_params());
  for (const auto& [param, file] : job_case.files()) {
    ASSIGN_OR_RETURN((*request.mutable_files())[param],
                     files_.Locate(file, "the file for `" + param + "`"));
  }
  *request.mutable_sampling() = PlanSampling(job_case);
  request.set_cache_dir(cache_dir);
  request.set_build_cache_dir(options_.build_cache);
  ASSIGN_OR_RETURN(std::string line, json::ToJsonLine(request));
  return process::RunContained(
      reaper_,
      {.invocation = {.command = {options_.runner}},
       .input = std::move(line),
       .timeout = Seconds(job_case.settings().timeout_s())},
      interrupt, clock_);
}

}  // namespace boardbench::rounds
