#include "reports/render/document/run_json.h"

#include <string>

#include "absl/strings/str_cat.h"
#include "reports/wording/ailment_text.h"

namespace boardbench {
namespace {

void SetDevice(const Report& report, const ReportedDevice& device,
               JsonWriter& json) {
  json.Set("name", device.name);
  if (report.runs.size() > 1) {
    json.Set("run_id", report.runs[device.run].plan.run_id())
        .Set("name_in_run", device.own_name);
  }
  json.SetAny("address", device.address)
      .Set("tags", device.tags)
      .Set("price", device.price)
      .SetAny("not_restored", device.not_restored);
  if (!device.facts) return;
  json.Set("facts", *device.facts)
      .SetAny("agent_version", device.agent_version)
      .Set("agent_restarts", device.agent_restarts);
  SetAilments(AilmentTexts(device), json);
  json.Set("checkup", device.checkup)
      .SetIf(device.reference_kernel_version > 0, "reference_kernel_version",
             device.reference_kernel_version);
}

void SetSettings(const v1::Settings& settings, JsonWriter& json) {
  json.Set("budget_s", settings.budget_s())
      .Set("precision", settings.precision())
      .Set("timeout_s", settings.timeout_s())
      .Set("min_rounds", settings.min_rounds())
      .Set("max_rounds", settings.max_rounds())
      .SetIf(settings.energy(), "energy", true)
      .SetIf(settings.has_cool_to_c(), "cool_to_c", settings.cool_to_c())
      .SetIf(settings.has_duration_s(), "duration_s", settings.duration_s());
}

void SetFiles(const google::protobuf::Map<std::string, v1::FileRef>& files,
              JsonWriter& json) {
  json.EachEntry("files", files, [&](const v1::FileRef& file) {
    json.Set("sha256", file.sha256()).Set("size_bytes", file.size_bytes());
  });
}

void SetCase(const v1::Case& spec, JsonWriter& json) {
  SetCaseIdentity(spec, json);
  json.Set("workload_version", spec.workload_version())
      .SetAny("group", spec.group())
      .SetAny("against_case_id", spec.against_case_id())
      .SetAny("on", spec.on());
  SetFiles(spec.files(), json);
  if (!spec.arch_files().empty()) {
    json.EachEntry(
        "arch_files", spec.arch_files(),
        [&](const v1::FileSet& set) { SetFiles(set.files(), json); });
  }
  json.Set("settings", [&] { SetSettings(spec.settings(), json); });
  json.Set("work", [&] {
    const v1::Work& work = spec.work();
    json.SetIf(work.flops() > 0, "flops", work.flops())
        .SetIf(work.bytes() > 0, "bytes", work.bytes())
        .Set("rates", work.rates());
  });
  json.SetIf(spec.has_task(), "task", spec.task());
}

void SetRunHead(const ReportedRun& run, JsonWriter& json) {
  const v1::RunPlan& plan = run.plan;
  json.Set("run_id", plan.run_id())
      .SetAny("label", plan.label())
      .SetAny("git_commit", plan.git_commit())
      .SetIf(!plan.git_commit().empty(), "git_dirty", plan.git_dirty())
      .Set("started_unix_s", plan.started_unix_s())
      .Set("finished_unix_s", run.finished_unix_s)
      .SetAny("coordinator_version", plan.coordinator_version())
      .SetAny("command", plan.command());
  json.Set("suite", [&] {
    json.Set("name", plan.suite_name()).Set("text", plan.suite_text());
  });
  // As text, because many readers of JSON round 64-bit integers.
  json.Set("shuffle_seed", absl::StrCat(plan.job().shuffle_seed()));
}

}  // namespace

void SetRuns(const Report& report, JsonWriter& json) {
  SetRunHead(report.runs.front(), json);
  if (report.runs.size() > 1) {
    json.Each("runs", report.runs, [&](const ReportedRun& run) {
      SetRunHead(run, json);
      json.Each("cases", run.plan.job().cases(),
                [&](const v1::Case& spec) { SetCase(spec, json); });
    });
  }
  json.Each("devices", report.devices, [&](const ReportedDevice& device) {
    SetDevice(report, device, json);
  });
  json.Each("cases", report.cases,
            [&](const ReportedCase& own) { SetCase(own.spec, json); });
}

void SetCaseIdentity(const v1::Case& spec, JsonWriter& json) {
  json.Set("name", spec.name())
      .Set("label", spec.label())
      .Set("case_id", spec.id())
      .Set("workload", spec.workload())
      .Set("backend", spec.backend())
      .Set("params", spec.params());
}

void SetAilments(const std::vector<AilmentText>& ailments, JsonWriter& json) {
  json.Each("ailments", ailments, [&](const AilmentText& ailment) {
    json.Set("kind", ailment.kind)
        .Set("serious", ailment.serious)
        .Set("what", ailment.what)
        .Set("command", ailment.command);
  });
}

}  // namespace boardbench
