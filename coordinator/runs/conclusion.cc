#include "coordinator/runs/conclusion.h"

#include <unistd.h>

#include <algorithm>
#include <functional>
#include <iostream>

#include "absl/algorithm/container.h"
#include "absl/strings/str_cat.h"
#include "common/base/status_macros.h"
#include "common/base/text.h"
#include "coordinator/archive/load_report.h"
#include "coordinator/archive/returned_files.h"
#include "coordinator/console/screen.h"
#include "coordinator/fleet/selector.h"
#include "coordinator/runs/follow_run.h"
#include "coordinator/runs/publish.h"
#include "reports/analysis/compare/comparisons.h"
#include "reports/analysis/gate/matching.h"
#include "reports/analysis/selftest/checks.h"
#include "reports/analysis/summarize.h"
#include "reports/render/text/terminal.h"

namespace boardbench::runs {
namespace {

console::ExitCode Judge(const model::Report& report,
                        const std::set<std::string>& required,
                        size_t allow_unreachable) {
  console::ExitCode code = selftest::AnyFailed(report)
                               ? console::ExitCode::kFailed
                               : console::ExitCode::kDone;
  std::set<std::string> down;
  std::set<std::string> lacking;
  for (const model::Result& result : report.results) {
    if (compare::IsDisputed(result)) code = console::ExitCode::kFailed;
    if (result.status == v1::CASE_OK || result.not_run) continue;
    if (result.status == v1::CASE_UNREACHABLE) {
      down.insert(result.device);
      if (down.size() <= allow_unreachable &&
          down.size() < report.devices.size())
        continue;
    }
    if (result.status == v1::CASE_UNSUPPORTED) {
      if (!required.contains(result.device) || report.CaseOf(result).implied())
        continue;
      lacking.insert(result.device);
    }
    code = console::ExitCode::kFailed;
  }
  for (const std::string& device : lacking) {
    std::cerr << "boardbench: " << device
              << " does not support every case, as --require demands\n";
  }
  return code;
}

console::CommandResult Detach(const v1::RunRecord& record,
                              const FollowOptions& options) {
  const std::string& id = record.plan().run_id();
  std::cout << (options.json ? absl::StrCat("{\"run_id\": \"", id, "\"}") : id)
            << "\n";
  std::cerr << "`boardbench resume " << id
            << "` collects the results, and `boardbench cancel " << id
            << "` ends the run.\n";
  return absl::c_any_of(record.devices(),
                        std::mem_fn(&v1::DeviceRecord::has_given_up))
             ? console::ExitCode::kFailed
             : console::ExitCode::kDone;
}

// Prints the verdicts on the paired variants, if a gate was asked for.
console::CommandResult GateVariants(const model::Report& report,
                                    const FollowOptions& options) {
  ASSIGN_OR_RETURN(const model::GateRules rules,
                   archive::ReadGateRules(options.gate));
  if (!rules.gated()) return console::ExitCode::kDone;
  const model::Changes changes = gate::CompareVariants(report, rules);
  (options.json ? std::cerr : std::cout)
      << "\n"
      << text::ChangesText(changes,
                           console::WantsColour(options.json ? STDERR_FILENO
                                                             : STDOUT_FILENO));
  return archive::ExitCodeOf(changes);
}

}  // namespace

absl::StatusOr<std::set<std::string>> RequiredDevices(
    const std::vector<fleet::Device>& devices,
    const std::vector<std::string>& selectors) {
  std::set<std::string> names;
  if (selectors.empty()) return names;
  const absl::StatusOr<std::vector<fleet::Device>> required =
      fleet::SelectDevices(devices, selectors);
  if (!required.ok()) {
    return absl::InvalidArgumentError(
        absl::StrCat("--require: in this run, ", required.status().message()));
  }
  if (required->front().is_local() && !devices.front().is_local()) {
    return absl::InvalidArgumentError(
        "--require: local is not in this run; add it to --on");
  }
  for (const fleet::Device& device : *required) names.insert(device.name);
  return names;
}

absl::Status CheckConclusion(const FollowOptions& options, const v1::Job& job,
                             const std::vector<fleet::Device>& devices) {
  std::vector<std::string> names;
  names.reserve(devices.size());
  for (const fleet::Device& device : devices) names.push_back(device.name);
  RETURN_IF_ERROR(analysis::CheckBaseline(options.baseline, names));
  ASSIGN_OR_RETURN(const model::GateRules rules,
                   archive::ReadGateRules(options.gate));
  if (!rules.gated()) return absl::OkStatus();
  if (options.detach) {
    return absl::InvalidArgumentError(
        "a detached run has no results to gate; give --fail-above or --strict "
        "to the `resume` that collects them");
  }
  if (gate::HasVariants(job)) return absl::OkStatus();
  return absl::InvalidArgumentError(
      "this suite has nothing to gate; add --against GIT_REF, give the new "
      "variant `against = "
      "\"OLD NAME\"`, or gate two runs with `boardbench compare`");
}

console::CommandResult Conclude(const lab::Lab& lab,
                                const v1::RunRecord& record,
                                const std::set<std::string>& required,
                                const FollowOptions& options) {
  if (options.detach) return Detach(record, options);
  const std::string& id = record.plan().run_id();
  const size_t left = absl::c_count_if(record.devices(), MayHaveMore);
  ASSIGN_OR_RETURN(
      const model::Report report,
      archive::LoadReport(lab, {id}, options.baseline, /*need=*/{}));
  RETURN_IF_ERROR(Publish(lab, report, id, options));
  if (options.writes_files)
    RETURN_IF_ERROR(archive::WriteReturnedFiles(lab, report, options.out));
  if (left > 0)
    std::cerr << "`boardbench resume " << id << "` tries again for "
              << Count(left, "device") << ".\n";
  ASSIGN_OR_RETURN(const console::ExitCode gate, GateVariants(report, options));
  return console::Graver(
      gate, Judge(report, required, options.gate.allow_unreachable));
}

}  // namespace boardbench::runs
