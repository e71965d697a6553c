// Splits delimited text into rows of cells, without copying it.
#ifndef BOARDBENCH_COMMON_TABLE_ROWS_H_
#define BOARDBENCH_COMMON_TABLE_ROWS_H_

#include <cstddef>
#include <string_view>
#include <vector>

namespace boardbench::table {

// As a delimiter: any run of spaces and tabs.
inline constexpr char kWhitespace = ' ';

inline constexpr size_t kMostColumns = 1'000'000;

struct Cell {
  // Trimmed, and without enclosing quotes. Inner quotes are still doubled.
  std::string_view text;
  size_t line = 0;
  bool quoted = false;
};

struct Row {
  // What went wrong at the last of `cells`. Reading resumes on the next line,
  // so that a flaw does not hide which delimiter the file has.
  enum class Flaw { kNone, kUnclosedQuote, kTooWide };

  // Never empty.
  std::vector<Cell> cells;
  Flaw flaw = Flaw::kNone;
  // Where the row starts in the text.
  size_t offset = 0;
  // Whether a blank or comment line comes just before.
  bool after_gap = false;
  // The last comment line since the previous row, with its "#".
  std::string_view comment;

  size_t line() const { return cells.front().line; }
  // Empty past the end of the row.
  std::string_view Text(size_t column) const {
    return column < cells.size() ? cells[column].text : std::string_view();
  }
  // The positions of the cells with text. Empty only in a row with a flaw.
  std::vector<size_t> FilledColumns() const;
};

// Skips comments and rows without any text. A copy reads on independently.
class RowReader {
 public:
  // `text` has "\n" line ends, and must outlive the reader and its rows.
  RowReader(std::string_view text, char delimiter, size_t first_line = 1)
      : text_(text), delimiter_(delimiter), line_(first_line) {}

  // False at the end of the text. Reuses the memory of `row`.
  bool Next(Row& row);

  // Makes `row`, which came from this reader, the next one again.
  void Rewind(const Row& row);

  char delimiter() const { return delimiter_; }

 private:
  bool IsComment(std::string_view line) const;
  void ReadCells(Row& row);
  // False if a quote is not closed.
  bool ReadCell(Cell& cell);
  void SkipPadding();
  size_t EndOfCell(size_t from) const;

  std::string_view text_;
  char delimiter_;
  size_t line_;
  size_t next_ = 0;
};

}  // namespace boardbench::table

#endif  // BOARDBENCH_COMMON_TABLE_ROWS_H_
