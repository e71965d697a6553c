// The cells, keys and figures that the page's sections share.
#ifndef BOARDBENCH_REPORTS_RENDER_PAGE_CELLS_H_
#define BOARDBENCH_REPORTS_RENDER_PAGE_CELLS_H_

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "reports/model/report.h"
#include "reports/render/charts/strips.h"
#include "reports/render/page/table.h"
#include "reports/render/page/view.h"
#include "reports/wording/tables.h"

namespace boardbench::page {

// The ids of a case's and a device's cards.
std::string CaseAnchor(size_t case_index);
std::string DeviceAnchor(size_t device);

// With " · " between those that are not empty.
std::string Joined(std::vector<std::string> parts);

// The heading of a column of figures.
HtmlCell NumberHeading(const std::string& title);
// The heading of a column of strips, with their axis.
HtmlCell StripHeading(const std::string& title, const charts::Strips& strips);

HtmlCell DeviceCell(const model::Report& report, size_t device);
HtmlCell CaseCell(const model::Report& report, size_t case_index);
// Names a result by its case and, if there are several, its device.
HtmlCell ResultCell(const model::Report& report, size_t result);

// The median over its interval.
HtmlCell MedianCell(const stats::Estimate& time);
// The same, but a language model's is in tokens a second.
HtmlCell PaceCell(const model::Measurement& measured);
HtmlCell DurationCell(std::optional<Seconds> time);
HtmlCell MemoryCell(const model::Measurement& measured);
HtmlCell RatioCell(const model::Comparison& comparison);
// With the start of the reason.
HtmlCell StatusCell(const model::Result& result);
HtmlCell StripCell(const charts::StripRow& row);
// The verdict over the differences.
HtmlCell FairnessCell(const model::Fairness& fairness);

// The classes of a cell in that style.
std::string PillOf(wording::TextStyle style);

// Changes the cells of a row, which are in the columns of its WordTable.
using Retouch = std::function<void(size_t row, std::vector<HtmlCell>& cells)>;
// Its headings must be our own words. Its title and notes are left out.
std::string WordsHtml(const wording::WordTable& words,
                      const Retouch& retouch = nullptr,
                      const std::string& style = "stacks");

// Its first and last lines, kept short.
std::string BriefReason(const std::string& reason);

// The legend of some strips.
std::string KeysHtml(const charts::Strips& strips);

// For figure.html.
View FigureView(const charts::Chart& chart);
std::vector<View> FigureViews(const std::vector<charts::Chart>& charts);

// The first few as the list `name`, and the rest as more_NAME with their count
// in more_NAME_count.
void AddFigures(const std::string& name, std::vector<View> figures,
                size_t first, View& view);

// So that no line breaks inside a figure.
std::string Unbroken(const std::string& text);

}  // namespace boardbench::page

#endif  // BOARDBENCH_REPORTS_RENDER_PAGE_CELLS_H_
