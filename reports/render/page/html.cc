// report.html: one page that loads nothing, and is whole without its script.
#include "reports/render/page/html.h"

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "common/base/text.h"
#include "common/pki/sha256.h"
#include "reports/analysis/compare/comparisons.h"
#include "reports/render/formats.h"
#include "reports/render/page/sections.h"

namespace boardbench::embedded {
extern const std::string_view kCaseTemplate;
extern const std::string_view kChartStyle;
extern const std::string_view kDeviceTemplate;
extern const std::string_view kFigureTemplate;
extern const std::string_view kFindingTemplate;
extern const std::string_view kPageScript;
extern const std::string_view kPageStyle;
extern const std::string_view kPageTemplate;
extern const std::string_view kSummaryTemplate;
}  // namespace boardbench::embedded

namespace boardbench::page {
namespace {

constexpr char kPageEnd[] = "</html>\n";

std::string Fill(std::string_view mustache, View view) {
  view.Markup("figure", std::string(embedded::kFigureTemplate));
  return FillTemplate(mustache, view);
}

View PageView(const model::Report& report, const std::string& bar) {
  View page;
  for (const auto add :
       {AddAnswer, AddScore, AddSelftest, AddTroubles, AddFindings, AddModels,
        AddLayers, AddCosts, AddHistory, AddMethod})
    add(report, page);
  page.Markup("script", std::string(embedded::kPageScript))
      .Markup("site_bar", bar)
      .Markup("policy", ReportPolicy())
      .Markup("style", PageStyle())
      .Markup("finding", std::string(embedded::kFindingTemplate))
      .Markup("summary", std::string(embedded::kSummaryTemplate))
      .Flag("any_device", !report.devices.empty());
  return page;
}

// The matrix and the cards go where the template has a mark, one at a time, so
// that a fleet's are never all in memory. Escaped text cannot hold such a mark.
void WriteCards(const std::string& bar, const model::Report& report,
                const render::Sink& sink) {
  View page = PageView(report, bar);
  std::string matrix = AddMatrix(report, page);
  const std::string frame = Fill(embedded::kPageTemplate, std::move(page));
  const std::vector<absl::string_view> parts =
      absl::StrSplit(frame, "<!--cards-->");
  sink(StdView(parts[0]));
  sink(std::exchange(matrix, {}));
  sink(StdView(parts[1]));
  const charts::Selection selection(report);
  for (size_t i = 0; i < report.cases.size(); ++i) {
    if (!compare::RankedThenRest(report, i).empty())
      sink(Fill(embedded::kCaseTemplate, CaseView(report, selection, i)));
  }
  sink(StdView(parts[2]));
  for (size_t i = 0; i < report.devices.size(); ++i)
    sink(Fill(embedded::kDeviceTemplate, DeviceView(report, selection, i)));
  sink(StdView(absl::StripSuffix(parts[3], kPageEnd)));
}

// People add notes to a page. Its digest shows that, so that no run replaces
// it.
void WriteHtml(const model::Report& report, const render::Sink& sink) {
  pki::Sha256 digest;
  WriteCards("", report, [&](std::string_view piece) {
    digest.Update(piece);
    sink(piece);
  });
  sink(absl::StrCat(render::kSealStart, digest.Finish(), " -->\n", kPageEnd));
}

const bool kRegistered = render::RegisterFormat(
    {"html", WriteHtml,
     R"re(<!DOCTYPE html>\n.*\n<title>boardbench: [^\n]*</title>\n<style>.*</html>\n)re"});

}  // namespace

std::string PageStyle() {
  return absl::StrCat(AbslView(embedded::kChartStyle),
                      AbslView(embedded::kPageStyle));
}

std::string PolicyFor(std::string_view script) {
  return absl::StrCat(
      "style-src 'unsafe-inline'; img-src data:; script-src 'sha256-",
      absl::Base64Escape(absl::HexStringToBytes(pki::Sha256Of(script))), "'");
}

std::string ReportPolicy() { return PolicyFor(embedded::kPageScript); }

void WriteReportUnder(const std::string& bar, const model::Report& report,
                      const render::Sink& sink) {
  WriteCards(bar, report, sink);
  sink(kPageEnd);
}

}  // namespace boardbench::page
