// JUnit XML, a suite for each device: see docs/reference/exports.md.
#include <cstddef>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "absl/time/time.h"
#include "common/base/text.h"
#include "reports/analysis/compare/comparisons.h"
#include "reports/analysis/warnings.h"
#include "reports/render/escaping.h"
#include "reports/render/formats.h"
#include "reports/wording/checklist/lines.h"
#include "reports/wording/warning_texts.h"
#include "reports/wording/wording.h"

namespace boardbench::text {
namespace {

constexpr size_t kMostJunitMetrics = 20;

// Null for a result that passed.
const char* ElementOf(const model::Result& result) {
  const v1::CaseStatus status = result.status;
  if (compare::IsDisputed(result)) return "failure";
  if (status == v1::CASE_OK) return nullptr;
  if (model::IsHarmless(status)) return "skipped";
  // A fault of the lab says nothing of the code.
  return model::IsBroken(status) ? "failure" : "error";
}

double SecondsOf(const model::Result& result) {
  return result.status == v1::CASE_OK ? result.measurement->time.value : 0;
}

const char* ElementOf(const checklist::Line& line) {
  if (line.outcome == "held") return "system-out";
  return line.outcome == "failed" ? "failure" : "skipped";
}

std::string Totals(std::span<const model::Result> results,
                   const std::vector<checklist::Line>& checks) {
  size_t tests = checks.size();
  std::map<std::string, size_t> counts;
  for (const checklist::Line& line : checks) ++counts[ElementOf(line)];
  double seconds = 0;
  for (const model::Result& result : results) {
    if (result.not_run) continue;
    ++tests;
    seconds += SecondsOf(result);
    if (const char* element = ElementOf(result)) ++counts[element];
  }
  return absl::StrFormat(
      R"(tests="%d" failures="%d" errors="%d" skipped="%d" time="%.9f")", tests,
      counts["failure"], counts["error"], counts["skipped"], seconds);
}

std::string Output(const model::Report& report, const model::Result& result,
                   const std::vector<const model::Warning*>& warnings) {
  const model::Measurement& measured = *result.measurement;
  std::vector<std::string> lines = {
      absl::StrCat("median ", FormatTime(Seconds(measured.time.value)), " (",
                   wording::TimeIntervalText(measured.time), ") over ",
                   Count(result.rounds.size(), "round")),
      wording::RatesText(measured),
      absl::StrJoin(wording::MetricTexts(measured, kMostJunitMetrics), " ")};
  for (const model::Warning* warning : warnings) {
    const std::string detail = wording::WarningDetail(report, *warning);
    lines.push_back(
        absl::StrCat("warning: ", wording::TextOf(warning->kind).title,
                     detail.empty() ? "" : ": ", detail));
  }
  std::erase(lines, "");
  return absl::StrJoin(lines, "\n");
}

std::string TestCase(const model::Report& report, const model::Result& result,
                     const std::vector<const model::Warning*>& warnings) {
  std::string text =
      absl::StrFormat(R"(    <testcase classname="%s" name="%s")",
                      render::XmlText(result.device),
                      render::XmlText(report.CaseOf(result).label()));
  if (const char* element = ElementOf(result)) {
    // A dispute is the gravest warning, so it is the first.
    const bool disputed = compare::IsDisputed(result);
    const std::string reason =
        disputed ? absl::StrCat(wording::TextOf(warnings[0]->kind).title, ": ",
                                wording::WarningDetail(report, *warnings[0]))
                 : wording::ReasonText(result.reason);
    std::string first = reason.substr(0, reason.find('\n'));
    // A skipped test has no type to tell it by.
    if (model::IsPending(result.status))
      first = absl::StrCat(wording::StatusText(result.status), ": ", first);
    absl::StrAppend(&text, ">\n      <", element);
    if (!model::IsHarmless(result.status)) {
      absl::StrAppend(
          &text, " type=\"",
          wording::StatusName(disputed ? v1::CASE_WRONG : result.status), "\"");
    }
    absl::StrAppend(&text, " message=\"", render::XmlText(first), "\">",
                    render::XmlText(reason), "</", element, ">\n");
  } else {
    absl::StrAppendFormat(
        &text, " time=\"%.9f\">\n      <system-out>%s</system-out>\n",
        SecondsOf(result), render::XmlText(Output(report, result, warnings)));
  }
  return text + "    </testcase>\n";
}

std::string CheckCase(const std::string& device, const checklist::Line& line) {
  return absl::StrFormat(
      "    <testcase classname=\"%s\" name=\"%s\">\n      <%s>%s</%s>\n    "
      "</testcase>\n",
      render::XmlText(device), render::XmlText("self-test: " + line.title),
      ElementOf(line), render::XmlText(line.detail), ElementOf(line));
}

void WriteJunit(const model::Report& report, const render::Sink& sink) {
  const auto warnings = analysis::WarningsByResult(report);
  sink(
      absl::StrCat("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites "
                   "name=\"boardbench ",
                   render::XmlText(report.plan().run_id()), "\" ",
                   Totals(report.results, checklist::AllLines(report)), ">\n"));
  for (size_t device = 0; device < report.devices.size(); ++device) {
    const size_t first = report.IndexOf(device, 0);
    const auto results =
        std::span(report.results).subspan(first, report.cases.size());
    const std::vector<checklist::Line> checks =
        checklist::LinesOf(report, device);
    const v1::RunPlan& plan = report.runs[report.devices[device].run].plan;
    sink(absl::StrCat(
        "  <testsuite name=\"", render::XmlText(report.devices[device].name),
        "\" ", Totals(results, checks), " timestamp=\"",
        absl::FormatTime("%Y-%m-%dT%H:%M:%S",
                         absl::FromUnixSeconds(plan.started_unix_s()),
                         absl::UTCTimeZone()),
        "\">\n"));
    for (size_t i = 0; i < results.size(); ++i) {
      if (results[i].not_run) continue;
      sink(TestCase(report, results[i], warnings[first + i]));
    }
    for (const checklist::Line& line : checks)
      sink(CheckCase(report.devices[device].name, line));
    sink("  </testsuite>\n");
  }
  sink("</testsuites>\n");
}

const bool kJunitRegistered = render::RegisterFormat(
    {"junit", WriteJunit,
     R"re(<\?xml [^\n]*\n<testsuites name="boardbench .*</testsuites>\n)re"});

}  // namespace
}  // namespace boardbench::text
