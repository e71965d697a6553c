// The parts of results.json that say what was run, and where.
#include "absl/strings/str_cat.h"
#include "reports/render/document/parts.h"
#include "reports/render/document/results_document.h"
#include "reports/wording/checklist/lines.h"

namespace boardbench::document {
namespace {

Shape<v1::Settings> SettingsShape() {
  return Shape<v1::Settings>("settings")
      .Key("budget_s", GET(it.budget_s()))
      .Key("precision", GET(it.precision()), {"A fraction."})
      .Key("timeout_s", GET(it.timeout_s()))
      .Key("min_rounds", GET(it.min_rounds()))
      .Key("max_rounds", GET(it.max_rounds()))
      .Key("energy", GET_IF(it.energy(), true))
      .Key("cool_to_c", GET_IF(it.has_cool_to_c(), it.cool_to_c()))
      .Key("duration_s", GET_IF(it.has_duration_s(), it.duration_s()))
      .Key("needed_p99_s", GET_IF(it.has_needed_p99_s(), it.needed_p99_s()),
           {"The need's, for which samples were gathered."})
      .Key("question", GET_IF(it.has_question(), it.question()),
           {"The gate's, which took the place of `precision`."});
}

Shape<v1::FileRef> FileShape() {
  return Shape<v1::FileRef>("file")
      .Key("sha256", GET(it.sha256()), {Required()})
      .Key("size_bytes", GET(it.size_bytes()), {Required()});
}

Shape<v1::Task> ModelTaskShape() {
  return Shape<v1::Task>(
             "model_task",
             {"What a model computes: see Task in proto/job.proto."})
      .Key("name", GET(it.name()), {UnlessEmpty()})
      .Key("precision", GET(it.precision()), {UnlessEmpty()})
      .Key("model_sha256", GET(it.model_sha256()), {UnlessEmpty()})
      .Key("network", GET(it.network()), {UnlessEmpty()})
      .Key("input_shape", GET(it.input_shape()), {UnlessEmpty()})
      .Key("batch", GET_IF(it.batch() > 0, it.batch()))
      .Key("classes", GET_IF(it.classes() > 0, it.classes()))
      .Key("source_digest", GET(it.source_digest()), {UnlessEmpty()})
      .Key("output_shape", GET(it.output_shape()), {UnlessEmpty()})
      .Key("language", GET_IF(it.has_language(), it.language()),
           Shape<v1::LanguageModel>("language_model")
               .Key("weight_bytes", GET(it.weight_bytes()))
               .Key("cache_bytes", GET(it.cache_bytes()))
               .Key("bits_per_weight", GET(it.bits_per_weight())));
}

Shape<v1::Work> WorkShape() {
  return Shape<v1::Work>("work", {"Of one operation."})
      .Key("flops", GET_IF(it.flops() > 0, it.flops()), {Positive()})
      .Key("bytes", GET_IF(it.bytes() > 0, it.bytes()), {Positive()})
      .Key("rates", GET(it.rates()),
           {Required(),
            "Amounts that become metrics when divided by the median."});
}

Shape<checklist::Line> SelftestShape() {
  return Shape<checklist::Line>("check", {"One line of a self-test."})
      .Key("check", GET(it.check), {Required()})
      .Key("outcome", GET(it.outcome),
           {Required(), Rule(R"("enum": ["held", "failed", "not_tried"])")})
      .Key("detail", GET(it.detail), {Required()});
}

}  // namespace

Shape<model::ReportedRun> RunHeadShape() {
  return Shape<model::ReportedRun>()
      .Key("run_id", GET(it.plan.run_id()), {Required(), Stored()})
      .Key("label", GET(it.plan.label()),
           {UnlessEmpty(), Stored(), "From `run --label`."})
      .Key("title", GET(it.plan.title()),
           {UnlessEmpty(), Stored(), "The suite's."})
      .Key("need", GET_IF(it.plan.has_need(), it.plan.need()),
           {Stored(), "The run's own. `decision` has the one that was asked."})
      .Key("git_commit", GET(it.plan.git_commit()),
           {UnlessEmpty(), Stored(),
            "Of the folder that the run was started in."})
      .Key("git_dirty",
           GET_IF(!it.plan.git_commit().empty(), it.plan.git_dirty()),
           {Stored()})
      .Key("against_commit", GET(it.plan.against_commit()),
           {UnlessEmpty(), Stored(),
            "From `run --against`: where the old variants' files came from."})
      .Key("selftest", GET_IF(it.plan.selftest(), true),
           {Stored(), "From `run selftest`: its devices have `checks`."})
      .Key("started_unix_s", GET(it.plan.started_unix_s()),
           {Stored(), "The coordinator's clock."})
      .Key("finished_unix_s", GET(it.finished_unix_s),
           {Stored(), "Absent until the run ends."})
      .Key("coordinator_version", GET(it.plan.coordinator_version()),
           {UnlessEmpty(), Stored()})
      .Key(
          "command", GET(it.plan.command()),
          {UnlessEmpty(), Stored(), "What repeats the run, one argument each."})
      .Key("suite", GET(it.plan),
           Shape<v1::RunPlan>("suite")
               .Key("name", GET(it.suite_name()), {Required()})
               .Key("text", GET(it.suite_text()), {Required()}),
           {Stored()})
      // As text, because many readers of JSON round 64-bit integers.
      .Key(
          "shuffle_seed", GET(absl::StrCat(it.plan.job().shuffle_seed())),
          {Stored(), Rule(R"("pattern": "^[0-9]+$")"), "64 bits, in decimal."});
}

Shape<model::ReportedRun> RunShape() {
  return Shape<model::ReportedRun>(
             "run",
             {Rule(R"("allOf": [{"required": ["started_unix_s", "suite"]}])")})
      .With(GET(it), RunHeadShape(), {Required()})
      .Key("cases", GET(it.plan.job().cases()), CaseShape(),
           {Required(), Stored()});
}

Shape<wording::AilmentText> AilmentShape() {
  return Shape<wording::AilmentText>("ailment")
      .Key("kind", GET(it.kind), {Required()})
      .Key("serious", GET(it.serious), {Required()})
      .Key("what", GET(it.what), {Required()})
      .Key("command", GET(it.command), {Required()});
}

Shape<model::ReportedDevice> DeviceShape() {
  return Shape<model::ReportedDevice>("device")
      .Key("name", GET(it.name), {Required(), Stored(), "Unique in the file."})
      .Key("run_id",
           GET_IF(report.runs.size() > 1, report.runs[it.run].plan.run_id()),
           {"With several runs: the device's own."})
      .Key("name_in_run", GET_IF(report.runs.size() > 1, it.own_name),
           {"With several runs: its name there."})
      .Key("address", GET(it.address), {UnlessEmpty(), Stored()})
      .Key("tags", GET(it.tags), {Required(), Stored()})
      .Key("price", GET(it.price), {Positive(), Stored()})
      .Key("currency", GET(it.currency), {UnlessEmpty(), Stored()})
      .Key("not_restored", GET(it.not_restored),
           {UnlessEmpty(), Stored(),
            "Why its power settings could not be put back."})
      .Key("facts", GET(it.facts),
           {Stored(), "Absent if the job never started."})
      .Key("agent_version", GET(it.agent_version), {UnlessEmpty(), Stored()})
      .Key("agent_restarts", GET_IF(it.facts, it.agent_restarts))
      .Key("ailments", GET_IF(it.facts, wording::AilmentTexts(it)),
           AilmentShape())
      .Key("checks",
           GET(checklist::LinesOf(report, &it - report.devices.data())),
           SelftestShape(), {UnlessEmpty()})
      .Key("checkup", GET_IF(it.facts, it.checkup),
           {Stored(), "What the ailments come from."})
      .Key("reference_kernel_version",
           GET_IF(it.reference_kernel_version > 0, it.reference_kernel_version),
           {Stored()});
}

Shape<v1::Case> CaseIdentityShape() {
  return Shape<v1::Case>()
      .Key("name", GET(it.name()),
           {Required(), Stored(), "Sweep points share it."})
      .Key("label", GET(it.label()),
           {Stored(), "The name, with what tells this case from the others."})
      .Key("case_id", GET(it.id()),
           {Required(), Stored(),
            "One for each sweep point; stable across runs and file contents."})
      .Key("workload", GET(it.workload()), {Required(), Stored()})
      .Key("backend", GET(it.backend()), {Required(), Stored()})
      .Key("params", GET(it.params()), {Required(), Stored(), "Defaults too."});
}

Shape<v1::Case> CaseShape() {
  return Shape<v1::Case>("case",
                         {Rule(R"("allOf": [{"required": ["case_id"]}])")})
      .With(GET(it), CaseIdentityShape())
      .Key(
          "workload_version", GET(it.workload_version()),
          {Required(), Stored(),
           "Changes when the inputs or work do. Among several runs, cases that "
           "differ in it or in `files` share a `case_id` but not a `label`."})
      .Key("group", GET(it.group()),
           {UnlessEmpty(), Stored(),
            "Shared by cases that are compared on one device."})
      .Key("against_case_id", GET(it.against_case_id()),
           {UnlessEmpty(), Stored(),
            "The case that this one is a new variant of."})
      .Key("beside_case_ids", GET(it.beside_case_ids()),
           {UnlessEmpty(), Stored(), "The cases that ran as load."})
      .Key("on", GET(it.on()),
           {UnlessEmpty(), Stored(),
            "A selector of the devices that have a result of this case."})
      .Key("implied", GET_IF(it.implied(), true),
           {Stored(),
            "It was added to explain another case, and fails no gate and no "
            "`--require`."})
      .Key("files", GET(it.files()), FileShape(), {Stored()})
      .Key("arch_files", GET(it.arch_files()),
           Shape<v1::FileSet>("file_set")
               .Key("files", GET(it.files()), FileShape(), {Required()}),
           {UnlessEmpty(), Stored(),
            "By `uname -m`, the `files` of such a device."})
      .Key("settings", GET(it.settings()), SettingsShape(),
           {Required(), Stored()})
      .Key("work", GET(it.work()), WorkShape(), {Required(), Stored()})
      .Key("task", GET_IF(it.has_task(), it.task()), ModelTaskShape(),
           {Stored()});
}

void SetCaseIdentity(const v1::Case& spec, json::JsonWriter& json) {
  static const auto* const kShape = new auto(CaseIdentityShape());
  kShape->Write(model::Report(), spec, json);
}

void SetAilments(const std::vector<wording::AilmentText>& ailments,
                 json::JsonWriter& json) {
  static const auto* const kShape = new auto(AilmentShape());
  json.Each("ailments", ailments, [&](const wording::AilmentText& ailment) {
    kShape->Write(model::Report(), ailment, json);
  });
}

}  // namespace boardbench::document
