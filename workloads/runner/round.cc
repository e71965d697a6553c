#include "workloads/runner/round.h"

#include <cmath>
#include <cstring>
#include <limits>
#include <new>
#include <optional>
#include <utility>

#include "absl/strings/str_cat.h"
#include "common/base/param_text.h"
#include "common/base/status_macros.h"
#include "common/base/text.h"
#include "common/os/files.h"
#include "common/os/resources.h"
#include "common/pki/sha256.h"
#include "workloads/catalog/catalog.h"
#include "workloads/catalog/dataset_file.h"
#include "workloads/runner/sampler.h"

namespace boardbench::runner {
namespace {

using Report = v1::RoundReport;

absl::StatusOr<catalog::Dataset> LoadTable(const v1::RoundRequest& request,
                                           const catalog::Params& params) {
  const auto file = request.files().find("data");
  if (file == request.files().end()) {
    return absl::InvalidArgumentError(
        "the case has `data`, but its table did not come with the request");
  }
  ASSIGN_OR_RETURN(
      const std::string bytes,
      os::ReadFile(file->second, std::numeric_limits<size_t>::max() / 2));
  ASSIGN_OR_RETURN(catalog::Dataset table, catalog::DecodeDataset(bytes));
  if (std::cmp_not_equal(table.rows(), params.Integer("rows")) ||
      std::cmp_not_equal(table.features, params.Integer("features"))) {
    return absl::InvalidArgumentError(
        absl::StrCat("the table has ", Count(table.rows(), "row"), " and ",
                     Count(table.features, "feature"),
                     ", but the case says rows = ", params.Integer("rows"),
                     " and features = ", params.Integer("features")));
  }
  return table;
}

std::string DigestInputs(const problem::Problem& problem) {
  pki::Sha256 hash;
  for (const std::span<const float> input : problem.Inputs()) {
    hash.UpdateValues(input);
  }
  return hash.Finish();
}

// A reference is kept for later rounds as its bytes and then their digest. That
// only saves time: one that is damaged or cannot be written is computed again.
std::optional<std::vector<double>> LoadReference(const os::Path& file,
                                                 size_t size) {
  const std::string entry = os::ReadFile(file).value_or("");
  const size_t bytes = size * sizeof(double);
  if (entry.size() < bytes ||
      entry.substr(bytes) != pki::Sha256Of({entry.data(), bytes})) {
    return std::nullopt;
  }
  std::vector<double> reference(size);
  std::memcpy(reference.data(), entry.data(), bytes);
  return reference;
}

void StoreReference(const os::Path& file,
                    const std::vector<double>& reference) {
  if (file.empty() || !os::MakeDirectories(file.parent_path()).ok()) return;
  const std::string bytes(reinterpret_cast<const char*>(reference.data()),
                          reference.size() * sizeof(double));
  os::WriteFileAtomically(file, bytes + pki::Sha256Of(bytes)).IgnoreError();
}

class Round {
 public:
  Round(const v1::RoundRequest& request, const Clock& clock, const Tell& tell)
      : request_(request), clock_(clock), tell_(tell), phases_(clock) {}

  Report Run(const Backends& backends) && {
    const absl::Status status = Attempt(backends);
    if (!status.ok()) {
      report_.set_outcome(absl::IsUnimplemented(status) ? Report::UNSUPPORTED
                                                        : Report::FAILED);
      report_.set_reason(ValidUtf8(StdView(status.message())));
    }
    for (const auto& [phase, time] : phases_.times()) {
      (*report_.mutable_phases_s())[phase] = time.count();
    }
    return std::move(report_);
  }

 private:
  absl::Status Attempt(const Backends& backends) {
    ASSIGN_OR_RETURN(spec_, catalog::FindWorkload(request_.workload()));
    ASSIGN_OR_RETURN(
        values_,
        catalog::CompleteParams(*spec_, request_.backend(), request_.params()));
    const auto make_backend = backends.find(request_.backend());
    if (make_backend == backends.end()) {
      return backends::Unsupported(
          absl::StrCat("this runner was built without the ", request_.backend(),
                       " back end"));
    }
    try {
      return Measure(*make_backend->second());
    } catch (const std::bad_alloc&) {
      return absl::ResourceExhaustedError(
          absl::StrCat("out of memory: the case needs about ",
                       FormatBytes(spec_->memory_bytes(
                           params_, params_.Threads().value_or(1))),
                       "; make it smaller, or give the agent more memory"));
    }
  }

  absl::Status Measure(backends::Backend& backend) {
    RETURN_IF_ERROR(
        phases_.Time("init", [&] { return backend.Init(params_); }));
    RETURN_IF_ERROR(MakeInputs());
    RETURN_IF_ERROR(backend.Prepare(spec_->name, *problem_, phases_));
    RETURN_IF_ERROR(phases_.Time("first", [&] { return backend.Run(1); }));
    if (request_.as_load()) return WorkAsLoad(backend);
    RETURN_IF_ERROR(backend.SpoilOutput());
    ASSIGN_OR_RETURN(const Samples samples, Sample(backend));
    ASSIGN_OR_RETURN(const backends::BackendResult result,
                     backend.Finish(phases_));
    NotePeakMemory();

    for (const Seconds time : samples.times)
      report_.add_samples_s(time.count());
    report_.set_batch(samples.batch);
    report_.set_sampling_at_s(SecondsSinceBoot(samples.started_at));
    report_.mutable_details()->insert(result.details.begin(),
                                      result.details.end());
    report_.mutable_counters()->insert(result.counters.begin(),
                                       result.counters.end());
    // Only now, so that a kernel which wrote over its inputs changes it.
    report_.set_input_digest(DigestInputs(*problem_));
    Record(problem_->Check(result.output, Reference()));
    return absl::OkStatus();
  }

  void NotePeakMemory() {
    if (const auto peak = os::ReadKibibyteField("/proc/self/status", "VmHWM")) {
      report_.set_peak_memory_bytes(*peak);
    }
  }

  absl::Status WorkAsLoad(backends::Backend& backend) {
    NotePeakMemory();
    report_.set_sampling_at_s(SecondsSinceBoot(clock_.Now()));
    absl::Status status = tell_(report_);
    while (status.ok()) status = Sample(backend).status();
    return status;
  }

  absl::StatusOr<Samples> Sample(backends::Backend& backend) {
    double operations = 0;
    const os::ProcessorUse before = os::ProcessorUseSoFar();
    ASSIGN_OR_RETURN(Samples samples, TakeSamples(request_.sampling(), clock_,
                                                  [&](uint64_t count) {
                                                    operations += count;
                                                    return backend.Run(count);
                                                  }));
    const os::ProcessorUse after = os::ProcessorUseSoFar();
    report_.set_cpu_s((after.time - before.time).count() / operations);
    report_.set_preemptions((after.preemptions - before.preemptions) /
                            operations);
    return samples;
  }

  absl::Status MakeInputs() {
    problem::ProblemParams params{.numbers = ProblemNumbers()};
    for (const auto& [name, value] : values_.fields()) {
      if (value.has_string_value()) params.words[name] = value.string_value();
    }
    const Instant start = clock_.Now();
    catalog::Dataset table;
    if (params_.Has("data")) {
      ASSIGN_OR_RETURN(table, LoadTable(request_, params_));
      params.data = &table;
    }
    problem_ = problem::MakeProblem(spec_->name, params);
    report_.set_inputs_s(Seconds(clock_.Now() - start).count());
    return absl::OkStatus();
  }

  std::map<std::string, double> ProblemNumbers() const {
    std::map<std::string, double> numbers;
    for (const auto& [name, value] : values_.fields()) {
      if (value.has_number_value() && !spec_->FindParam(name)->variant) {
        numbers[name] = value.number_value();
      }
    }
    return numbers;
  }

  std::vector<double> Reference() {
    if (problem_->ReferenceSize() == 0) return {};
    std::string key = absl::StrCat(spec_->name, " ", spec_->version, " ",
                                   report_.input_digest());
    for (const auto& [name, number] : ProblemNumbers()) {
      absl::StrAppend(&key, " ", name, "=", NumberText(number));
    }
    const os::Path folder = request_.cache_dir();
    const os::Path file = folder.empty()
                              ? os::Path()
                              : folder / ("reference-" + pki::Sha256Of(key));
    if (auto kept = LoadReference(file, problem_->ReferenceSize())) {
      return *std::move(kept);
    }
    const Instant start = clock_.Now();
    std::vector<double> reference = problem_->Reference();
    StoreReference(file, reference);
    report_.set_reference_s(Seconds(clock_.Now() - start).count());
    return reference;
  }

  void Record(const problem::CheckResult& verdict) {
    report_.set_outcome(verdict.verified() ? Report::VERIFIED
                        : verdict.kind == problem::CheckResult::kWrong
                            ? Report::WRONG
                            : Report::FAILED);
    report_.set_reason(verdict.reason);
    for (const auto& [name, value] : verdict.metrics) {
      if (std::isfinite(value)) (*report_.mutable_metrics())[name] = value;
    }
  }

  const v1::RoundRequest& request_;
  const Clock& clock_;
  const Tell& tell_;
  backends::Phases phases_;
  const catalog::WorkloadSpec* spec_ = nullptr;
  google::protobuf::Struct values_;
  const catalog::Params params_{values_};
  std::unique_ptr<problem::Problem> problem_;
  Report report_;
};

}  // namespace

Report RunRound(const v1::RoundRequest& request, const Backends& backends,
                const Clock& clock, const Tell& tell) {
  return Round(request, clock, tell).Run(backends);
}

}  // namespace boardbench::runner
