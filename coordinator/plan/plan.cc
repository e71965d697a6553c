#include "coordinator/plan/plan.h"

#include <map>
#include <memory>
#include <vector>

#include "absl/algorithm/container.h"
#include "absl/strings/str_cat.h"
#include "common/base/param_text.h"
#include "common/base/status_macros.h"
#include "coordinator/plan/cases/against.h"
#include "coordinator/plan/cases/beside.h"
#include "coordinator/plan/cases/case_identity.h"
#include "coordinator/plan/cases/case_planner.h"
#include "coordinator/plan/cases/user_data.h"
#include "coordinator/plan/command_planner.h"
#include "coordinator/plan/forms/inference_planner.h"
#include "coordinator/plan/language_planner.h"

namespace boardbench::plan {
namespace {

// Null if the workload needs none. Relative paths start at `directory`. Files
// to send are added to `files`, which must outlive the planner.
std::unique_ptr<cases::CasePlanner> MakeCasePlanner(const std::string& workload,
                                                    const os::Path& directory,
                                                    cases::PlanFiles& files,
                                                    const Tell& tell) {
  switch (catalog::RoleOf(workload)) {
    case catalog::WorkloadRole::kCommand:
      return MakeCommandPlanner(directory, files);
    case catalog::WorkloadRole::kModel:
      return forms::MakeInferencePlanner(directory, files);
    case catalog::WorkloadRole::kLanguageModel:
      return MakeLanguagePlanner(directory, files, tell);
    default:
      return nullptr;
  }
}

const suite::Sweep* FindSweep(const suite::CaseTable& table,
                              const std::string& name) {
  const auto found = absl::c_find_if(
      table.sweeps,
      [&](const suite::Sweep& sweep) { return sweep.param->name == name; });
  return found == table.sweeps.end() ? nullptr : &*found;
}

bool IsDefault(const suite::CaseTable& table, const catalog::ParamSpec& param,
               const catalog::ParamValue& value) {
  if (FindSweep(table, "data") != nullptr && cases::ComesFromData(param.name))
    return false;
  return param.default_value &&
         ParamLiteral(*param.default_value) == ParamLiteral(value);
}

// The parameter written first changes slowest.
std::vector<cases::SweepPoint> Expand(const suite::CaseTable& table,
                                      const std::string& backend) {
  std::vector<cases::SweepPoint> points = {
      {.table = &table, .backend = backend}};
  for (const suite::Sweep& sweep : table.sweeps) {
    if (sweep.ValuesOn(backend).empty()) continue;
    std::vector<cases::SweepPoint> wider;
    for (const cases::SweepPoint& point : points) {
      for (const catalog::ParamValue& value : sweep.ValuesOn(backend)) {
        wider.push_back(point);
        if (!IsDefault(table, *sweep.param, value)) {
          wider.back().params[sweep.param->name] = value;
        }
      }
    }
    points = std::move(wider);
  }
  return points;
}

// By workload.
using Planners = std::map<std::string, std::unique_ptr<cases::CasePlanner>>;

// Of two points with one id, which leaves some keys out.
bool IsRepeat(const cases::SweepPoint& point, const cases::SweepPoint& first) {
  return point.table->on == first.table->on &&
         point.table->settings.SerializeAsString() ==
             first.table->settings.SerializeAsString() &&
         absl::c_equal(
             point.params, first.params, [](const auto& a, const auto& b) {
               return ParamLiteral(a.second) == ParamLiteral(b.second);
             });
}

// Where sweeps overlap, the shared points are measured once.
absl::StatusOr<std::vector<cases::SweepPoint>> DistinctPoints(
    const suite::Suite& suite, const Planners& planners) {
  std::vector<cases::SweepPoint> points;
  std::map<std::string, size_t> place_by_id;
  for (const suite::CaseTable& table : suite.tables) {
    cases::CasePlanner* planner = planners.at(table.workload->name).get();
    for (const std::string& backend : table.backends) {
      for (cases::SweepPoint& point : Expand(table, backend)) {
        if (!table.names_backends && planner != nullptr &&
            !planner->Suits(point))
          continue;
        if (planner != nullptr) planner->AddDefaults(point);
        const auto [first, is_new] =
            place_by_id.try_emplace(cases::CaseId(point), points.size());
        if (is_new) {
          points.push_back(std::move(point));
        } else if (!IsRepeat(point, points[first->second])) {
          return absl::InvalidArgumentError(absl::StrCat(
              table.location, ": this repeats a case of ",
              points[first->second].table->location,
              " with other settings; give one of them a `name` of its own"));
        }
      }
    }
  }
  return points;
}

absl::Status FillCase(const cases::SweepPoint& point, cases::UserData& data,
                      cases::CasePlanner* planner, v1::Case& job_case) {
  const catalog::WorkloadSpec& workload = *point.table->workload;
  job_case.set_id(cases::CaseId(point));
  job_case.set_name(point.table->name);
  job_case.set_workload(workload.name);
  job_case.set_workload_version(workload.VersionOn(point.backend));
  job_case.set_backend(point.backend);
  job_case.set_group(cases::GroupId(point));
  job_case.set_on(point.table->on);
  job_case.set_implied(point.table->implied);
  *job_case.mutable_settings() = point.table->settings;
  job_case.mutable_params()->mutable_fields()->insert(point.params.begin(),
                                                      point.params.end());
  RETURN_IF_ERROR(data.Attach(job_case));
  ASSIGN_OR_RETURN(
      *job_case.mutable_params(),
      catalog::CompleteParams(workload, point.backend, job_case.params()));
  if (workload.work != nullptr) {
    *job_case.mutable_work() =
        workload.work(catalog::Params(job_case.params()));
  }
  if (planner == nullptr) return absl::OkStatus();
  RETURN_IF_ERROR(planner->Complete(point, job_case));
  ASSIGN_OR_RETURN(
      *job_case.mutable_params(),
      catalog::CompleteParams(workload, point.backend, job_case.params()));
  return absl::OkStatus();
}

void ClearGroupsOfOne(v1::Job& job) {
  std::map<std::string, size_t> members;
  for (const v1::Case& job_case : job.cases()) ++members[job_case.group()];
  for (v1::Case& job_case : *job.mutable_cases()) {
    if (members[job_case.group()] == 1) job_case.clear_group();
  }
}

}  // namespace

absl::StatusOr<Plan> MakePlan(const suite::Suite& suite, const Tell& tell) {
  Plan plan;
  Planners planners;
  for (const suite::CaseTable& table : suite.tables) {
    const std::string& name = table.workload->name;
    planners.try_emplace(
        name, MakeCasePlanner(name, suite.directory, plan.files, tell));
  }
  ASSIGN_OR_RETURN(const std::vector<cases::SweepPoint> points,
                   DistinctPoints(suite, planners));
  const std::vector<std::string> labels = cases::CaseLabels(points);
  cases::UserData data(suite.directory, plan.files);
  for (size_t i = 0; i < points.size(); ++i) {
    v1::Case& job_case = *plan.job.add_cases();
    job_case.set_label(labels[i]);
    cases::CasePlanner* planner =
        planners[points[i].table->workload->name].get();
    const absl::Status filled = FillCase(points[i], data, planner, job_case);
    if (!filled.ok()) {
      const suite::Sweep* file = FindSweep(*points[i].table, "data");
      return absl::InvalidArgumentError(absl::StrCat(
          file == nullptr ? points[i].table->location : file->location, ": ",
          filled.message()));
    }
    if (points[i].table->names_budget) plan.budgeted.insert(job_case.id());
  }
  for (const auto& [workload, planner] : planners) {
    if (planner == nullptr) continue;
    const absl::Status finished = planner->Finish(plan.notes);
    if (!finished.ok()) {
      return absl::InvalidArgumentError(
          absl::StrCat(suite.name, ": ", finished.message()));
    }
  }
  RETURN_IF_ERROR(cases::FindLoads(points, plan.job));
  RETURN_IF_ERROR(cases::PairVariants(points, plan.job));
  ClearGroupsOfOne(plan.job);
  return plan;
}

}  // namespace boardbench::plan
