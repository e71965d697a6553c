// What the text of one cell means.
#ifndef BOARDBENCH_COMMON_TABLE_CELL_H_
#define BOARDBENCH_COMMON_TABLE_CELL_H_

#include <optional>
#include <string_view>

namespace boardbench::table {

enum class DecimalMark : char { kPoint = '.', kComma = ',' };

constexpr DecimalMark Other(DecimalMark mark) {
  return mark == DecimalMark::kPoint ? DecimalMark::kComma
                                     : DecimalMark::kPoint;
}

// Without the spaces around it, no-break and invisible ones included.
std::string_view Trim(std::string_view text);

// The nearest double, or infinity if the number is out of a double's range.
// Thousands may be set off by the other mark, a space or an apostrophe.
std::optional<double> ParseNumber(std::string_view text, DecimalMark mark);

// With either mark.
bool IsNumber(std::string_view text);

// Digits alone, after an optional "-".
bool IsInteger(std::string_view text);

// "#DIV/0!", "#N/A" and their translations.
bool IsSpreadsheetError(std::string_view text);

// "NA", "nan", "?", a spreadsheet error and the like.
bool MarksMissingValue(std::string_view text);

bool IsInfinity(std::string_view text);

// "Total", "Mean" and the like.
bool LabelsSummary(std::string_view text);

// More like a value than a name, even if no number: "NA", "12 kg", "$5".
bool ResemblesValue(std::string_view text);

}  // namespace boardbench::table

#endif  // BOARDBENCH_COMMON_TABLE_CELL_H_
