#include "common/table/sample.h"

#include <optional>
#include <utility>

#include "absl/strings/match.h"
#include "common/base/text.h"
#include "common/table/cell.h"

namespace boardbench::table {
namespace {

Sample ReadSample(const RowReader& reader) {
  constexpr size_t kMostRows = 1000;
  constexpr size_t kEnoughCells = 100'000;
  // Room for a title and a header, however wide the table is.
  constexpr size_t kFewestRows = 16;
  Sample sample{.reader = reader};
  size_t cells = 0;
  Row row;
  while (sample.rows.size() <
             (cells < kEnoughCells ? kMostRows : kFewestRows) &&
         sample.reader.Next(row)) {
    cells += row.cells.size();
    sample.rows.push_back(row);
  }
  return sample;
}

std::optional<char> DeclaredDelimiter(std::string_view line) {
  constexpr std::string_view kKey = "sep=";
  if (line.starts_with('"')) line.remove_prefix(1);
  if (line.size() <= kKey.size() ||
      !absl::StartsWithIgnoreCase(AbslView(line), AbslView(kKey))) {
    return std::nullopt;
  }
  const char delimiter = line[kKey.size()];
  const bool usable =
      std::string_view(",;\t| :").find(delimiter) != std::string_view::npos;
  return usable ? std::optional(delimiter) : std::nullopt;
}

}  // namespace

Census TakeCensus(const Row& row) {
  Census census;
  for (const Cell& cell : row.cells) {
    if (cell.text.empty()) continue;
    const bool number = IsNumber(cell.text);
    ++census.filled;
    census.numbers += number;
    census.values += number || ResemblesValue(cell.text);
  }
  return census;
}

// The later figures matter when no row is all numbers.
SplitScore RateNumbers(const Sample& sample) {
  SplitScore score = {};
  for (const Row& row : sample.rows) {
    const Census census = TakeCensus(row);
    score[0] += census.AllNumbers();
    score[1] += census.numbers;
    score[2] += census.values;
  }
  // Cutting "1 234,5" into more pieces does not make a delimiter better.
  if (score[0] > 0) return {score[0], 0, 0};
  if (score[1] > 0) return {0, score[1], 0};
  return score;
}

Sample TakeSample(std::string_view text,
                  const std::function<SplitScore(const Sample&)>& rate) {
  const std::string_view first_line = text.substr(0, text.find('\n'));
  if (const auto declared = DeclaredDelimiter(first_line)) {
    return ReadSample(RowReader(text.substr(first_line.size()), *declared));
  }
  // A tie goes to the earlier: commas and spaces also occur within numbers.
  Sample best = ReadSample(RowReader(text, '\t'));
  SplitScore best_score = rate(best);
  for (const char delimiter : {';', '|', ',', kWhitespace}) {
    if (text.find(delimiter) == std::string_view::npos) continue;
    Sample sample = ReadSample(RowReader(text, delimiter));
    const SplitScore score = rate(sample);
    // Spaces also split "12 kg", so they must show more than a stray number.
    const bool weak = delimiter == kWhitespace && score[0] == 0 &&
                      best.reader.delimiter() != '\t';
    if (weak || score <= best_score) continue;
    best = std::move(sample);
    best_score = score;
  }
  return best;
}

}  // namespace boardbench::table
