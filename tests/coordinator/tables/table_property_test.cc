// Seeded random files: what is written is read back, and noise does no harm.

#include <utf8cpp/utf8.h>

#include <algorithm>
#include <cmath>
#include <iterator>
#include <random>
#include <string>
#include <vector>

#include "absl/strings/str_format.h"
#include "absl/strings/str_replace.h"
#include "coordinator/inputs/tables/table.h"
#include "tests/support/support.h"
#include "tests/support/wide_text.h"
#include "workloads/catalog/dataset_file.h"

namespace boardbench {
namespace {

using Strings = std::vector<std::string>;

// Avoids the standard distributions, which differ between libraries.
class Dice {
 public:
  explicit Dice(int seed) : engine_(seed) {}
  size_t Below(size_t limit) { return engine_() % limit; }
  bool OneIn(size_t odds) { return Below(odds) == 0; }
  std::string Pick(const Strings& from) { return from[Below(from.size())]; }

 private:
  std::mt19937_64 engine_;
};

// The first value has a fraction, so the file always shows its decimal mark.
tables::Table RandomTable(Dice& dice) {
  tables::Table table{.columns = 2 + dice.Below(5)};
  table.values.resize(table.columns * (1 + dice.Below(8)));
  for (double& value : table.values) {
    value = static_cast<double>(dice.Below(dice.OneIn(2) ? 2000 : 2000000000));
    value /= std::pow(10, dice.Below(7));
    if (dice.OneIn(3)) value = -value;
  }
  table.values[0] = 0.25 + static_cast<double>(dice.Below(5000));
  if (dice.OneIn(4)) return table;
  for (size_t i = 0; i < table.columns; ++i) {
    table.names.push_back(
        dice.Pick({"x", "größe", "a, b", "c; d", "say \"hi\"", "t (s)"}) +
        std::to_string(i));
  }
  return table;
}

// One way to save a table.
class Dialect {
 public:
  explicit Dialect(Dice& dice)
      : dice_(dice),
        delimiter_(dice.Pick({",", ";", "\t"})),
        mark_(dice.Pick({".", ","})),
        group_(dice.Pick({"", "", mark_ == "." ? "," : ".", "\u00A0"})),
        minus_(dice.Pick({"-", "−"})),
        padding_(dice.Pick({"", "", " "})),
        line_end_(dice.Pick({"", delimiter_}) +
                  dice.Pick({"\n", "\r\n", "\r"})),
        quote_all_(dice.OneIn(4)) {
    // Between commas, a lone "1.234" is refused rather than read as thousands.
    if (delimiter_ == "," && group_ == ".") group_ = "";
  }

  std::string Write(const tables::Table& table) {
    const bool index = !table.names.empty() && dice_.OneIn(4);
    std::string text = dice_.OneIn(8) ? "sep=" + delimiter_ + "\n" : "";
    if (!table.names.empty()) {
      text += dice_.Pick({"", "Results\n", "Run 7, rig 2; day 3\n\n",
                          "Lab notes" + delimiter_ + delimiter_ + "\n"});
      text += (index ? delimiter_ : "") + Line(table.names);
    }
    for (size_t row = 0; row < table.rows(); ++row) {
      if (dice_.OneIn(5)) {
        text += dice_.Pick({"", delimiter_, "# 1, 2; 3"}) + line_end_;
      }
      Strings cells;
      if (index) cells.push_back(std::to_string(row));
      for (size_t i = 0; i < table.columns; ++i) {
        cells.push_back(Number(table.values[row * table.columns + i]));
      }
      text += Line(cells);
    }
    return Encode(text);
  }

 private:
  std::string Number(double value) {
    std::string text = dice_.OneIn(6)
                           ? absl::StrFormat("%.16e", std::abs(value))
                           : absl::StrFormat("%.15g", std::abs(value));
    for (size_t at = std::min(text.find_first_of(".e"), text.size()); at > 3;) {
      text.insert(at -= 3, "_");
    }
    return (std::signbit(value) ? minus_ : "") +
           absl::StrReplaceAll(text, {{".", mark_}, {"_", group_}});
  }

  std::string Line(const Strings& cells) const {
    std::string line;
    for (const std::string& cell : cells) {
      if (!line.empty()) line += delimiter_ + padding_;
      const bool quote =
          quote_all_ || cell.find_first_of(delimiter_ + '"') != cell.npos;
      line += quote ? '"' + absl::StrReplaceAll(cell, {{"\"", "\"\""}}) + '"'
                    : cell;
    }
    return line + line_end_;
  }

  std::string Encode(const std::string& text) {
    std::string marked = dice_.Pick({"", "\uFEFF"}) + text;
    if (dice_.OneIn(2)) return marked;
    std::u16string wide;
    utf8::utf8to16(marked.begin(), marked.end(), std::back_inserter(wide));
    return WideText(wide,
                    dice_.OneIn(2) ? std::endian::little : std::endian::big);
  }

  Dice& dice_;
  std::string delimiter_;
  std::string mark_;
  std::string group_;
  std::string minus_;
  std::string padding_;
  std::string line_end_;
  bool quote_all_;
};

TEST(ReadTableProperty, EveryDialectGivesTheSameBytes) {
  for (int seed = 0; seed < 300; ++seed) {
    Dice dice(seed);
    const tables::Table written = RandomTable(dice);
    const std::string file = Dialect(dice).Write(written);
    SCOPED_TRACE(testing::PrintToString(file));
    ASSERT_OK_AND_ASSIGN(const tables::Table read,
                         tables::ReadTable(file, "d.csv"));
    ASSERT_EQ(read.names, written.names);
    ASSERT_EQ(read.values, written.values);
    ASSERT_EQ(catalog::EncodeDataset(tables::SplitTarget(read, {}).value()),
              catalog::EncodeDataset(tables::SplitTarget(written, {}).value()));
  }
}

void ExpectSoundTableOrError(const std::string& file) {
  SCOPED_TRACE(testing::PrintToString(file));
  const auto table = tables::ReadTable(file, "d.csv");
  if (!table.ok()) {
    EXPECT_EQ(table.status().code(), absl::StatusCode::kInvalidArgument);
    EXPECT_THAT(ErrorOf(table), testing::StartsWith("d.csv:"));
    return;
  }
  EXPECT_GE(table->rows(), 1);
  EXPECT_EQ(table->values.size(), table->rows() * table->columns);
  EXPECT_TRUE(table->names.empty() || table->names.size() == table->columns);
  for (const double value : table->values) EXPECT_TRUE(std::isfinite(value));
}

TEST(ReadTableProperty, NoiseGivesASoundTableOrAnError) {
  const Strings pieces = {"0", "1",  "234", ".",  ",",    ",",   ";", "\t",
                          " ", "\n", "\n",  "\r", "\"",   "#",   "x", "e",
                          "-", "NA", "[m]", "−",  "\xa0", "sep="};
  Dice dice(1);
  for (int round = 0; round < 2000; ++round) {
    std::string syntax;
    std::string bytes = dice.Pick({"", "\xff\xfe", "\xfe\xff"});
    for (size_t left = dice.Below(24); left > 0; --left) {
      syntax += dice.Pick(pieces);
      bytes += static_cast<char>(dice.OneIn(8) ? 0 : dice.Below(256));
    }
    ExpectSoundTableOrError(syntax);
    ExpectSoundTableOrError(bytes);
  }
}

}  // namespace
}  // namespace boardbench
