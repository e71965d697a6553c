// HTML tables. They escape all text, and are quick enough for a fleet's many
// thousand cells, which a template is not.
#ifndef BOARDBENCH_REPORTS_RENDER_PAGE_TABLE_H_
#define BOARDBENCH_REPORTS_RENDER_PAGE_TABLE_H_

#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace boardbench::page {

struct HtmlCell {
  std::string text;
  // Smaller, each on a line of its own. Empty ones are left out.
  std::vector<std::string> notes;
  // CSS classes. A heading's are given to its whole column.
  std::string style;
  // The id of the element that the text leads to.
  std::string link;
  // Shown when it is pointed at, and searched by filters.
  std::string hint;
  // What it is sorted by, in place of its text.
  std::optional<double> key;
  // Follows the text. It must not hold unescaped text from outside.
  std::string markup;
  // In place of `link`, another page's.
  std::string address;

  bool empty() const;
};

// The first cell of a row is its heading. Empty columns are left out.
class HtmlTable {
 public:
  // With the style "stacks", a phone shows each row as a few lines, in which
  // the headings' texts name the cells. Those must then be our own words.
  HtmlTable(std::string style, std::vector<HtmlCell> headings)
      : style_(std::move(style)), headings_(std::move(headings)) {}

  // Cells that are missing at its end are empty.
  void Add(std::vector<HtmlCell> row);

  // Empty if there is nothing but headings.
  std::string Html() const;

 private:
  std::string style_;
  std::vector<HtmlCell> headings_;
  std::vector<std::vector<HtmlCell>> rows_;
};

}  // namespace boardbench::page

#endif  // BOARDBENCH_REPORTS_RENDER_PAGE_TABLE_H_
