// Aligned columns for a terminal.
#ifndef BOARDBENCH_REPORTS_RENDER_TEXT_TEXT_TABLE_H_
#define BOARDBENCH_REPORTS_RENDER_TEXT_TEXT_TABLE_H_

#include <cstddef>
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include "reports/wording/cell.h"

namespace boardbench {

// `text` must be printable already. Without `colour` it comes back as it is.
std::string Styled(const std::string& text, TextStyle style, bool colour);

// The code points in valid UTF-8.
size_t TextWidth(std::string_view text);

// All text passes through Printable(), and no line ends in a space.
class TextTable {
 public:
  explicit TextTable(std::vector<std::string> header);

  // A row may have fewer cells than the header, or more.
  void AddRow(std::vector<std::string> cells);
  void AddStyledRow(std::vector<WordCell> cells);
  // A line of its own, which does not widen any column.
  void AddHeading(const std::string& text);

  // Columns count from 0.
  void AlignRight(std::initializer_list<size_t> columns);
  // Leaves out the columns in which no row has text.
  void HideEmptyColumns() { hide_empty_columns_ = true; }

  bool has_rows() const { return rows_.size() > 1; }
  std::string Render(bool colour = false) const;

 private:
  struct Row {
    std::vector<WordCell> cells;
    bool is_heading = false;
  };
  struct Column {
    size_t width = 0;
    bool right_aligned = false;
    bool has_text = false;
  };

  std::string RenderRow(const Row& row, bool colour) const;

  // The header first.
  std::vector<Row> rows_;
  std::vector<Column> columns_;
  bool hide_empty_columns_ = false;
};

}  // namespace boardbench

#endif  // BOARDBENCH_REPORTS_RENDER_TEXT_TEXT_TABLE_H_
