// Aligned columns and wrapped lines for a terminal.
#ifndef BOARDBENCH_REPORTS_RENDER_TEXT_TEXT_TABLE_H_
#define BOARDBENCH_REPORTS_RENDER_TEXT_TEXT_TABLE_H_

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "reports/wording/tables.h"

namespace boardbench::text {

inline constexpr size_t kTerminalWidth = 100;

// `text` must be printable already. Without `colour` it comes back as it is.
std::string Styled(const std::string& text, wording::TextStyle style,
                   bool colour);

// The code points in valid UTF-8.
size_t TextWidth(std::string_view text);

enum class EmptyColumns { kHidden, kShown };

// The header and the rows. All text passes through Printable(), and no line
// ends in a space. A row of one bold cell is a heading, which widens no column.
std::string TableText(wording::WordTable table, bool colour = false,
                      EmptyColumns empty = EmptyColumns::kHidden);

// With its title, if it has one, and its notes. Empty if it has no rows or
// notes.
std::string TitledTable(const wording::WordTable& words, bool colour);

// Printable lines, broken at spaces. A word longer than a line stays whole.
std::string Wrapped(const std::string& text, size_t indent,
                    size_t later_indent);
std::string Paragraphs(const std::vector<std::string>& lines);

// Printable, and without its middle if it is wider.
std::string Clipped(const std::string& text, size_t width);

// Takes the columns that a line has no room for out of the table, and returns
// them after its first `names` columns, with its notes. If all fit, what it
// returns has no rows.
wording::WordTable CutToWidth(wording::WordTable& table, size_t names);

}  // namespace boardbench::text

#endif  // BOARDBENCH_REPORTS_RENDER_TEXT_TEXT_TABLE_H_
