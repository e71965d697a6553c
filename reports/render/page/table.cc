#include "reports/render/page/table.h"

#include <algorithm>
#include <cstddef>

#include "absl/strings/str_cat.h"
#include "reports/render/charts/svg.h"

namespace boardbench::page {
namespace {

using absl::StrAppend;

// End tags are optional, and left out for their weight.
void AppendCell(const char* tag, const HtmlCell& cell,
                const std::string& column_style, std::string& html) {
  StrAppend(&html, "<", tag);
  if (!column_style.empty() || !cell.style.empty()) {
    StrAppend(&html, " class=\"", column_style,
              column_style.empty() || cell.style.empty() ? "" : " ", cell.style,
              "\"");
  }
  if (cell.key) StrAppend(&html, " data-key=\"", *cell.key, "\"");
  if (!cell.hint.empty())
    StrAppend(&html, " title=\"", charts::Escape(cell.hint), "\"");
  html += ">";
  const std::string target = cell.link.empty() ? cell.address : "#" + cell.link;
  if (!target.empty()) {
    StrAppend(&html, "<a href=\"", charts::Escape(target), "\">",
              charts::Escape(cell.text), "</a>");
  } else if (!cell.text.empty()) {
    StrAppend(&html, "<span>", charts::Escape(cell.text), "</span>");
  }
  html += cell.markup;
  for (const std::string& note : cell.notes) {
    if (!note.empty())
      StrAppend(&html, "<small>", charts::Escape(note), "</small>");
  }
}

}  // namespace

bool HtmlCell::empty() const {
  return text.empty() && markup.empty() &&
         std::all_of(notes.begin(), notes.end(),
                     [](const std::string& note) { return note.empty(); });
}

void HtmlTable::Add(std::vector<HtmlCell> row) {
  row.resize(headings_.size());
  rows_.push_back(std::move(row));
}

std::string HtmlTable::Html() const {
  std::vector<size_t> columns = {0};
  for (size_t i = 1; i < headings_.size(); ++i) {
    if (std::any_of(rows_.begin(), rows_.end(),
                    [&](const auto& row) { return !row[i].empty(); }))
      columns.push_back(i);
  }
  if (columns.size() == 1) return "";
  std::string html =
      absl::StrCat("<div class=\"scroll\"><table class=\"", style_, "\"");
  if (style_.find("stacks") != std::string::npos) {
    html += " style=\"";
    for (size_t i = 1; i < columns.size(); ++i)
      StrAppend(&html, "--h", i + 1, ":'", headings_[columns[i]].text, "';");
    html += "\"";
  }
  html += "><thead><tr>";
  for (const size_t i : columns) AppendCell("th", headings_[i], "", html);
  html += "<tbody>";
  for (const std::vector<HtmlCell>& row : rows_) {
    html += "<tr>\n";
    for (const size_t i : columns)
      AppendCell(i == 0 ? "th" : "td", row[i], headings_[i].style, html);
  }
  html += "</table></div>";
  return html;
}

}  // namespace boardbench::page
