#include "reports/render/page/cells.h"

#include <algorithm>
#include <iterator>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "common/base/text.h"
#include "reports/wording/fairness_text.h"
#include "reports/wording/wording.h"

namespace boardbench::page {

using absl::StrCat;

std::string CaseAnchor(size_t case_index) {
  return StrCat("case-", case_index + 1);
}
std::string DeviceAnchor(size_t device) {
  return StrCat("device-", device + 1);
}

std::string Joined(std::vector<std::string> parts) {
  std::erase(parts, "");
  return absl::StrJoin(parts, " · ");
}

HtmlCell NumberHeading(const std::string& title) {
  return {.text = title, .style = "n"};
}

HtmlCell StripHeading(const std::string& title, const charts::Strips& strips) {
  HtmlCell heading{
      .text = title, .style = "strip", .markup = "<div class=\"axis\">"};
  for (const std::string& label : strips.axis_labels)
    absl::StrAppend(&heading.markup, "<i>", charts::Escape(label), "</i>");
  heading.markup += "</div>";
  return heading;
}

HtmlCell DeviceCell(const model::Report& report, size_t device) {
  return {.text = report.devices[device].name, .link = DeviceAnchor(device)};
}

HtmlCell CaseCell(const model::Report& report, size_t case_index) {
  return {.text = report.cases[case_index].spec.label(),
          .link = CaseAnchor(case_index)};
}

HtmlCell ResultCell(const model::Report& report, size_t result) {
  HtmlCell cell = CaseCell(report, report.results[result].case_index);
  if (report.devices.size() > 1) {
    cell.notes = {std::move(cell.text)};
    cell.text = report.results[result].device;
  }
  return cell;
}

HtmlCell MedianCell(const stats::Estimate& time) {
  return {.text = FormatTime(Seconds(time.value)),
          .notes = {wording::TimeIntervalText(time)},
          .style = "main",
          .key = time.value};
}

HtmlCell PaceCell(const model::Measurement& measured) {
  HtmlCell cell = MedianCell(measured.time);
  if (measured.language) {
    cell.text = wording::PaceText(measured);
    cell.notes = {wording::HalfWidthText(measured.language->decode_per_s)};
  }
  return cell;
}

HtmlCell DurationCell(std::optional<Seconds> time) {
  return time ? HtmlCell{.text = FormatTime(*time), .key = time->count()}
              : HtmlCell{};
}

HtmlCell MemoryCell(const model::Measurement& measured) {
  if (!measured.peak_memory_bytes) return {};
  const auto bytes = static_cast<double>(*measured.peak_memory_bytes);
  return {.text = FormatBytes(bytes), .key = bytes};
}

HtmlCell RatioCell(const model::Comparison& comparison) {
  return {.text = wording::RatioText(comparison),
          .notes = {wording::RatioIntervalText(comparison)},
          .style = "ratio",
          .key = comparison.ratio.value};
}

HtmlCell StatusCell(const model::Result& result) {
  return {.text = wording::StatusText(result.status),
          .notes = {BriefReason(wording::ReasonText(result.reason))},
          .style = model::IsHarmless(result.status) ? "pill" : "pill bad"};
}

HtmlCell StripCell(const charts::StripRow& row) {
  return {.markup = charts::InlineStrip(row.shapes)};
}

HtmlCell FairnessCell(const model::Fairness& fairness) {
  return {.text = wording::FairnessTitle(fairness.kind),
          .notes = {wording::DifferencesText(fairness)},
          .style = "pill " + wording::FairnessName(fairness.kind)};
}

std::string PillOf(wording::TextStyle style) {
  return style == wording::TextStyle::kGood      ? "pill good"
         : style == wording::TextStyle::kWarning ? "pill warn"
         : style == wording::TextStyle::kBad     ? "pill bad"
                                                 : "";
}

std::string WordsHtml(const wording::WordTable& words, const Retouch& retouch,
                      const std::string& style) {
  std::vector<HtmlCell> headings;
  for (std::string title : words.header) {
    if (!title.empty() && title != "p50" && title != "p99")
      title[0] = absl::ascii_toupper(title[0]);
    headings.push_back(
        std::ranges::count(words.numbers, headings.size()) > 0
            ? NumberHeading(title)
            : HtmlCell{.text = title, .style = title == "Why" ? "wide" : ""});
  }
  HtmlTable table(style, std::move(headings));
  for (size_t i = 0; i < words.rows.size(); ++i) {
    std::vector<HtmlCell> cells;
    for (const wording::WordCell& cell : words.rows[i]) {
      const bool plain = cells.empty() || cell.text.empty();
      cells.push_back(
          {.text = cell.text, .style = plain ? "" : PillOf(cell.style)});
    }
    cells.resize(words.header.size());
    if (retouch) retouch(i, cells);
    table.Add(std::move(cells));
  }
  return table.Html();
}

std::string BriefReason(const std::string& reason) {
  constexpr int kMostWidth = 1000;
  const std::vector<std::string> lines =
      absl::StrSplit(reason, absl::ByAnyChar("\r\n"), absl::SkipWhitespace());
  if (lines.empty()) return "";
  return charts::Shorten(
      lines.size() == 1
          ? lines.front()
          : StrCat(lines.front(), lines.size() > 2 ? " … " : " ", lines.back()),
      kMostWidth);
}

std::string KeysHtml(const charts::Strips& strips) {
  std::string html;
  for (const auto& [style, name] : strips.legend) {
    absl::StrAppend(&html, "<span class=\"key\"><i class=\"", style, "\"></i>",
                    charts::Escape(name), "</span> ");
  }
  return html;
}

View FigureView(const charts::Chart& chart) {
  std::vector<View> captions;
  captions.reserve(chart.captions.size());
  for (const charts::Caption& caption : chart.captions) {
    captions.emplace_back()
        .Text("caption", Unbroken(caption.text))
        .Text("colour", caption.colour);
  }
  View view;
  view.Text("figure_title", chart.title)
      .Text("figure_note", chart.note)
      .Markup("svg", charts::InlineSvg(chart))
      .Flag("wordy", chart.captions.size() > 1)
      .List("captions", std::move(captions));
  return view;
}

std::vector<View> FigureViews(const std::vector<charts::Chart>& charts) {
  std::vector<View> views;
  views.reserve(charts.size());
  for (const charts::Chart& chart : charts) views.push_back(FigureView(chart));
  return views;
}

void AddFigures(const std::string& name, std::vector<View> figures,
                size_t first, View& view) {
  const auto split = figures.begin() + static_cast<std::ptrdiff_t>(
                                           std::min(first, figures.size()));
  std::vector<View> rest(std::make_move_iterator(split),
                         std::make_move_iterator(figures.end()));
  figures.erase(split, figures.end());
  view.Text(StrCat("more_", name, "_count"), Count(rest.size(), "more chart"));
  view.List(name, std::move(figures)).List("more_" + name, std::move(rest));
}

std::string Unbroken(const std::string& text) {
  return absl::StrReplaceAll(text, {{" = ", "\u00a0=\u00a0"},
                                    {" – ", "\u00a0–\u2060\u00a0"},
                                    {" fps", "\u00a0fps"},
                                    {" ms", "\u00a0ms"},
                                    {" µs", "\u00a0µs"},
                                    {" ns", "\u00a0ns"}});
}

}  // namespace boardbench::page
