// results.json, as docs/reference/results.md specifies it.
#include <cstddef>

#include "absl/strings/str_cat.h"
#include "common/json/writer.h"
#include "reports/render/document/findings_json.h"
#include "reports/render/document/result_json.h"
#include "reports/render/document/result_lists.h"
#include "reports/render/document/results_schema.h"
#include "reports/render/document/run_json.h"
#include "reports/render/document/standings_json.h"
#include "reports/render/formats.h"
#include "reports/wording/warning_texts.h"

namespace boardbench {
namespace {

void SetWarning(const Report& report, const Warning& warning,
                JsonWriter& json) {
  const WarningText text = TextOf(warning.kind);
  json.Set("kind", text.name)
      .Set("device", report.devices[warning.device].name);
  if (warning.case_index)
    json.Set("case_id", report.cases[*warning.case_index].spec.id());
  json.SetAny("detail", WarningDetail(report, warning))
      .Set("message", absl::StrCat(text.title, ". ", text.advice));
}

void AddResultItem(const Report& report, size_t index, JsonWriter& json) {
  json.Add([&] { SetResult(report, index, json); });
}

void WriteJson(const Report& report, const Sink& sink) {
  JsonWriter json(JsonLayout::kRows);
  json.Add([&] {
    json.Set("schema", kResultsSchema);
    SetRuns(report, json);
    SetStandings(report, json);
    StreamList(report, {"comparisons", AddComparisons}, json, sink);
    json.Each("warnings", report.warnings, [&](const Warning& warning) {
      SetWarning(report, warning, json);
    });
    json.Each("findings", report.findings, [&](const Finding& finding) {
      SetFinding(report, finding, json);
    });
    StreamList(
        report,
        {"results", AddResultItem, JsonLayout::kRows, /*needs_rounds=*/true},
        json, sink);
  });
  sink(json.Drain());
  sink("\n");
}

const bool kRegistered =
    RegisterFormat({"json", WriteJson,
                    R"re(\{\n  "schema": \d+,\n  "run_id": .*\n  \]\n\}\n)re"});

}  // namespace
}  // namespace boardbench
