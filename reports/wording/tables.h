// Tables as plain words, and those that the terminal and Markdown share.
#ifndef BOARDBENCH_REPORTS_WORDING_TABLES_H_
#define BOARDBENCH_REPORTS_WORDING_TABLES_H_

#include <cstddef>
#include <string>
#include <vector>

#include "reports/model/report.h"

namespace boardbench::wording {

enum class TextStyle { kPlain, kBold, kFaint, kGood, kWarning, kBad };

struct WordCell {
  std::string text;
  TextStyle style = TextStyle::kPlain;
};

struct WordTable {
  std::string title;
  std::vector<std::string> header;
  // The columns that hold numbers, from 0.
  std::vector<size_t> numbers;
  // None is longer than the header. A column may be empty throughout.
  std::vector<std::vector<WordCell>> rows;
  // Sentences that follow the rows.
  std::vector<std::string> notes;
};

// The columns in which some row has text.
std::vector<size_t> FilledColumns(const WordTable& table);

// "1.95× faster (1.90 – 2.01)".
WordCell RatioTextCell(const model::Comparison& comparison);

// Empty for a lone device.
WordCell DeviceNameCell(const model::Report& report, size_t result);

// The heading of a TimeRow()'s last cell.
std::string StandingHeader(const model::Report& report);

// One row for each run; none for a lone run.
WordTable RunsTable(const model::Report& report);
// With the odd boards among its notes.
WordTable ScoreTable(const model::Report& report);
WordTable VariantsTable(const model::Report& report);
WordTable EnergyTable(const model::Report& report);

// A row for each result with `interval`, `streams` or `beside`.
WordTable LoadTable(const model::Report& report);

// Of the results of models: their latency, and then their other figures.
std::vector<WordTable> ModelTables(const model::Report& report);

// Three of each model's result, under a row that names it.
WordTable CostliestLayersTable(const model::Report& report);

// One for each ranking of a task that has several cases. The pairs that are not
// comparable follow the task's last, with their reasons and no ratio.
std::vector<WordTable> TaskTables(const model::Report& report);

// Its median, interval, rounds, rate and standing, after the cells of `row`.
std::vector<WordCell> TimeRow(const model::Report& report, size_t index,
                              std::vector<WordCell> row);

}  // namespace boardbench::wording

#endif  // BOARDBENCH_REPORTS_WORDING_TABLES_H_
