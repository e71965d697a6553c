#include "agent/rounds/round_runner.h"

#include <algorithm>
#include <string_view>

#include "agent/process/contained_process.h"
#include "agent/rounds/admission.h"
#include "agent/rounds/sampling_plan.h"
#include "agent/storage/disk.h"
#include "common/base/limits.h"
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

v1::CaseFinished WorkAsLoad(process::ProcessRequest request,
                            process::Reaper& reaper,
                            const process::Interrupt& stop,
                            const LoadWork::AtWork& at_work,
                            const Clock& clock) {
  request.timeout = kMaxSettingTime;
  size_t read = 0;
  request.on_channel = [&](std::string_view all) {
    for (size_t end = all.find('\n', read); end != all.npos;
         end = all.find('\n', read)) {
      v1::RoundReport report;
      if (json::ParseJsonLine(all.substr(read, end - read), report).ok() &&
          report.has_sampling_at_s() &&
          report.outcome() == v1::RoundReport::OUTCOME_UNSPECIFIED)
        at_work(report);
      read = end + 1;
    }
  };
  const absl::StatusOr<process::ProcessOutcome> process =
      process::RunContained(reaper, request, stop, clock);
  if (!process.ok()) return CaseFailure(process.status());
  const RoundResult result = ReadRoundResult(*process, request.timeout, {});
  const auto* end = std::get_if<v1::CaseFinished>(&result);
  return end != nullptr ? *end
                        : CaseEnd(v1::CASE_FAILED, "it ended before its time");
}

}  // namespace

absl::StatusOr<Placement> ProcessRoundRunner::Admit(const v1::Case& job_case,
                                                    const os::Path& cache_dir) {
  // Finding the free memory takes a good part of a short round.
  constexpr Seconds kAdmittedFor{1};
  if (Instant& until = admitted_until_[cache_dir];
      clock_.Now() >= until || !job_case.loads().empty()) {
    if (const auto reason = WhyUnsupported(job_case, options_.root))
      return absl::UnimplementedError(*reason);
    until = After(clock_.Now(), kAdmittedFor);
  }
  return Place(job_case, cores_.For(job_case));
}

RoundResult ProcessRoundRunner::Run(const v1::Case& job_case,
                                    const os::Path& cache_dir,
                                    const process::Interrupt& interrupt) {
  const absl::StatusOr<Placement> place = Admit(job_case, cache_dir);
  if (!place.ok())
    return CaseEnd(v1::CASE_UNSUPPORTED, std::string(place.status().message()));
  const Instant begin = clock_.Now();
  const absl::StatusOr<process::ProcessRequest> request =
      MakeRequest(job_case, place->cpus, cache_dir, /*as_load=*/false);
  if (!request.ok()) return CaseFailure(request.status());
  const absl::StatusOr<process::ProcessOutcome> process =
      process::RunContained(reaper_, *request, interrupt, clock_);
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

PreparedLoad ProcessRoundRunner::PrepareLoad(
    const v1::Case& load, const os::Path& cache_dir,
    const process::Interrupt& /*interrupt*/) {
  const absl::StatusOr<Placement> place = Admit(load, cache_dir);
  if (!place.ok())
    return CaseEnd(v1::CASE_UNSUPPORTED, std::string(place.status().message()));
  const absl::StatusOr<process::ProcessRequest> request =
      MakeRequest(load, place->cpus, cache_dir, /*as_load=*/true);
  if (!request.ok()) return CaseFailure(request.status());
  return LoadWork{
      .run = [this, load, request = *request](process::Reaper& reaper,
                                              const process::Interrupt& stop,
                                              const LoadWork::AtWork& at_work) {
        // The loads before it have taken their memory by now.
        if (const auto reason = WhyUnsupported(load, options_.root))
          return CaseEnd(v1::CASE_UNSUPPORTED, *reason);
        return WorkAsLoad(request, reaper, stop, at_work, clock_);
      }};
}

absl::Status ProcessRoundRunner::EndJob() {
  admitted_until_.clear();
  cores_.EndJob();
  reaper_.Dismiss();
  return absl::OkStatus();
}

absl::StatusOr<process::ProcessRequest> ProcessRoundRunner::MakeRequest(
    const v1::Case& job_case, const Cpus& cpus, const os::Path& cache_dir,
    bool as_load) const {
  RETURN_IF_ERROR(storage::ExplainFullDisk(os::MakeDirectories(cache_dir)));
  v1::RoundRequest request;
  request.set_workload(job_case.workload());
  request.set_backend(job_case.backend());
  *request.mutable_params() = job_case.params();
  request.mutable_params()->mutable_fields()->erase("beside");
  request.set_as_load(as_load);
  Confine(cpus, *request.mutable_params());
  for (const auto& [param, file] : job_case.files()) {
    ASSIGN_OR_RETURN((*request.mutable_files())[param],
                     files_.Locate(file, "the file for `" + param + "`"));
  }
  *request.mutable_sampling() = PlanSampling(job_case);
  request.set_cache_dir(cache_dir);
  request.set_build_cache_dir(options_.build_cache);
  ASSIGN_OR_RETURN(std::string line, json::ToJsonLine(request));
  return process::ProcessRequest{
      .invocation = {.command = {options_.runner}},
      .input = std::move(line),
      .timeout = Seconds(job_case.settings().timeout_s())};
}

}  // namespace boardbench::rounds
