#include "reports/render/document/run_json.h"

#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "common/base/text.h"
#include "reports/render/document/board_json.h"

namespace boardbench {
namespace {

Json DeviceJson(const Report& report, const ReportedDevice& device) {
  JsonObject object;
  object.Set("name", device.name);
  if (report.runs.size() > 1) {
    object.Set("run_id", report.runs[device.run].plan.run_id())
        .Set("name_in_run", device.own_name);
  }
  object.SetText("address", device.address)
      .Set("tags", device.tags)
      .SetIf(device.price.has_value(), "price", device.price.value_or(0))
      .SetText("not_restored", ValidUtf8(device.not_restored));
  if (device.facts) {
    object.Set("facts", MessageJson(*device.facts))
        .SetText("agent_version", device.agent_version)
        .Set("agent_restarts", device.agent_restarts)
        .Set("ailments", AilmentsJson(device.ailments))
        .Set("checkup", MessageJson(device.checkup))
        .SetIf(device.reference_kernel_version > 0, "reference_kernel_version",
               device.reference_kernel_version);
  }
  return object.Take();
}

Json SettingsJson(const v1::Settings& settings) {
  return JsonObject()
      .Set("budget_s", settings.budget_s())
      .Set("precision", settings.precision())
      .Set("timeout_s", settings.timeout_s())
      .Set("min_rounds", settings.min_rounds())
      .Set("max_rounds", settings.max_rounds())
      .SetIf(settings.energy(), "energy", true)
      .SetIf(settings.has_cool_to_c(), "cool_to_c", settings.cool_to_c())
      .SetIf(settings.has_duration_s(), "duration_s", settings.duration_s())
      .Take();
}

Json CaseJson(const v1::Case& spec) {
  const v1::Work& work = spec.work();
  const auto file_json = [](const v1::FileRef& file) {
    return JsonObject()
        .Set("sha256", file.sha256())
        .Set("size_bytes", file.size_bytes())
        .Take();
  };
  const auto set_json = [&](const v1::FileSet& set) {
    return JsonObject().Set("files", MapJson(set.files(), file_json)).Take();
  };
  JsonObject object;
  return AddCaseIdentity(spec, object)
      .Set("workload_version", spec.workload_version())
      .SetText("group", spec.group())
      .SetText("against_case_id", spec.against_case_id())
      .SetText("on", spec.on())
      .Set("files", MapJson(spec.files(), file_json))
      .SetIf(!spec.arch_files().empty(), "arch_files",
             MapJson(spec.arch_files(), set_json))
      .Set("settings", SettingsJson(spec.settings()))
      .Set("work", JsonObject()
                       .SetIf(work.flops() > 0, "flops", work.flops())
                       .SetIf(work.bytes() > 0, "bytes", work.bytes())
                       .Set("rates", MapJson(work.rates()))
                       .Take())
      .SetIf(spec.has_task(), "task", MessageJson(spec.task()))
      .Take();
}

JsonObject& AddRunHead(const ReportedRun& run, JsonObject& object) {
  const v1::RunPlan& plan = run.plan;
  return object.Set("run_id", plan.run_id())
      .SetText("label", plan.label())
      .SetText("git_commit", plan.git_commit())
      .SetIf(!plan.git_commit().empty(), "git_dirty", plan.git_dirty())
      .Set("started_unix_s", plan.started_unix_s())
      .SetIf(run.finished_unix_s.has_value(), "finished_unix_s",
             run.finished_unix_s.value_or(0))
      .SetText("coordinator_version", plan.coordinator_version())
      .SetIf(!plan.command().empty(), "command",
             std::vector<std::string>(plan.command().begin(),
                                      plan.command().end()))
      .Set("suite", JsonObject()
                        .Set("name", plan.suite_name())
                        .Set("text", plan.suite_text())
                        .Take())
      // As text, because many readers of JSON round 64-bit integers.
      .Set("shuffle_seed", absl::StrCat(plan.job().shuffle_seed()));
}

Json RunsJson(const Report& report) {
  Json runs = Json::array();
  for (const ReportedRun& run : report.runs) {
    Json cases = Json::array();
    for (const v1::Case& spec : run.plan.job().cases()) {
      cases.push_back(CaseJson(spec));
    }
    JsonObject object;
    runs.push_back(
        AddRunHead(run, object).Set("cases", std::move(cases)).Take());
  }
  return runs;
}

}  // namespace

void AddRunJson(const Report& report, JsonObject& object) {
  AddRunHead(report.runs.front(), object);
  if (report.runs.size() > 1) object.Set("runs", RunsJson(report));
  Json devices = Json::array();
  for (const ReportedDevice& device : report.devices) {
    devices.push_back(DeviceJson(report, device));
  }
  Json cases = Json::array();
  for (const ReportedCase& reported : report.cases) {
    cases.push_back(CaseJson(reported.spec));
  }
  object.Set("devices", std::move(devices)).Set("cases", std::move(cases));
}

JsonObject& AddCaseIdentity(const v1::Case& spec, JsonObject& object) {
  return object.Set("name", spec.name())
      .Set("label", spec.label())
      .Set("case_id", spec.id())
      .Set("workload", spec.workload())
      .Set("backend", spec.backend())
      .Set("params", ParamsJson(spec.params()));
}

}  // namespace boardbench
