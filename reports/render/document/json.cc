// results.json as a whole.
#include <string_view>

#include "absl/strings/str_cat.h"
#include "reports/render/document/parts.h"
#include "reports/render/document/result_lists.h"
#include "reports/render/document/results_document.h"
#include "reports/render/formats.h"
#include "reports/wording/warning_texts.h"

namespace boardbench::document {
namespace {

std::string MessageOf(const model::Warning& warning) {
  const wording::WarningText text = wording::TextOf(warning.kind);
  return absl::StrCat(text.title, ". ", text.advice);
}

Shape<model::Warning> WarningShape() {
  return Shape<model::Warning>("warning")
      .Key("kind", GET(wording::TextOf(it.kind).name), {Required()})
      .Key("device", GET(report.devices[it.device].name), {Required()})
      .Key("case_id",
           GET_IF(it.case_index, report.cases[*it.case_index].spec.id()),
           {"Absent if it concerns the whole device."})
      .Key("detail", GET(wording::WarningDetail(report, it)), {UnlessEmpty()})
      .Key("message", GET(MessageOf(it)), {Required()});
}

v1::Case SpecOf(const model::ReportedCase& reported) { return reported.spec; }

struct StreamedComparisons {
  void Stream(const model::Report& report, std::string_view key,
              const auto& set, json::JsonWriter& json) const {
    const auto add = [&](size_t result, json::JsonWriter& items) {
      const auto list = [&](const char* kind, const auto& comparison) {
        if (comparison)
          items.Add([&] { set({kind, result, *comparison}, items); });
      };
      list("devices", report.results[result].against_fastest);
      list("group", report.results[result].against_group);
    };
    StreamList(report, {key, add}, json, sink);
  }

  const render::Sink& sink;
};

struct StreamedFindings {
  void Stream(const model::Report& report, std::string_view key,
              const auto& set, json::JsonWriter& json) const {
    const auto add = [&](size_t finding, json::JsonWriter& items) {
      items.Add([&] { set(report.findings[finding], items); });
    };
    StreamItems(key, report.findings.size(), add, json, sink);
  }

  const render::Sink& sink;
};

struct StreamedResults {
  void Stream(const model::Report& report, std::string_view key,
              const auto& set, json::JsonWriter& json) const {
    const auto add = [&](size_t result, json::JsonWriter& items) {
      items.Add([&] { set(result, items); });
    };
    StreamList(report,
               {key, add, json::JsonLayout::kRows, /*needs_rounds=*/true}, json,
               sink);
  }

  const render::Sink& sink;
};

Shape<render::Sink> DocumentShape() {
  return Shape<render::Sink>(
             "",
             {"What was not measured is absent. A key that ends in _s holds "
              "seconds. New keys may appear without a change of `schema`."})
      .Key("schema", GET(kResultsSchema), {Required(), Rule(R"("const": 1)")})
      .With(GET(report.runs.front()), RunHeadShape(), {Required()})
      .Key("runs", GET_IF(report.runs.size() > 1, report.runs), RunShape(),
           {Stored(),
            "Only in a report of several runs. The keys above are then the "
            "first's."})
      .Key("decision", GET_IF(report.decision, *report.decision),
           DecisionShape())
      .Key("devices", GET(report.devices), DeviceShape(), {Required()})
      .Key("cases", GET(Mapped(report.cases, SpecOf)), CaseShape(),
           {Stored(), "Those of all runs."})
      .Key("fleet", GET_IF(report.fleet.baseline, report.fleet), FleetShape())
      .Key("tasks", GET(report.tasks), TaskShape())
      .Key("comparisons", GET(StreamedComparisons{it}), ComparisonShape())
      .Key("warnings", GET(report.warnings), WarningShape())
      .Key("findings", GET(StreamedFindings{it}), FindingShape())
      .Key("results", GET(StreamedResults{it}), ResultShape(),
           {Required(), "In the order of the devices, then of the cases."});
}

void WriteJson(const model::Report& report, const render::Sink& sink) {
  json::JsonWriter json(json::JsonLayout::kRows);
  json.Add([&] { DocumentShape().Write(report, sink, json); });
  sink(json.Drain());
  sink("\n");
}

const bool kRegistered = render::RegisterFormat(
    {"json", WriteJson,
     R"re(\{\n  "schema": \d+,\n  "run_id": .*\n  \]\n\}\n)re"});

}  // namespace

std::string ResultsJsonSchema() {
  return DocumentShape().Schema("boardbench results.json");
}

const StoredKeys& StoredKeysOfResults() {
  static const auto* const kKeys = new StoredKeys{
      DocumentShape().StoredKeyNames(), DeviceShape().StoredKeyNames(),
      CaseShape().StoredKeyNames(), ResultShape().StoredKeyNames()};
  return *kKeys;
}

}  // namespace boardbench::document
