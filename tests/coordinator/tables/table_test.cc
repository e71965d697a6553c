#include "coordinator/inputs/tables/table.h"

#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include "tests/support/support.h"

namespace boardbench {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::StartsWith;
using Files = std::initializer_list<std::string_view>;
using Names = std::vector<std::string>;
using Values = std::vector<double>;

void ExpectTable(std::string_view file, const Names& names,
                 const Values& values, size_t columns = 2) {
  SCOPED_TRACE(file);
  ASSERT_OK_AND_ASSIGN(const tables::Table table,
                       tables::ReadTable(file, "d.csv"));
  EXPECT_EQ(table.columns, columns);
  EXPECT_EQ(table.names, names);
  EXPECT_EQ(table.values, values);
}

void ExpectClean(Files files, const Names& names = {"x", "y"}) {
  for (const auto file : files) ExpectTable(file, names, {1.5, -2, 3, 1234.25});
}

void ExpectError(std::string_view file, const std::string& place,
                 const std::string& words) {
  SCOPED_TRACE(file);
  const auto table = tables::ReadTable(file, "d.csv");
  EXPECT_EQ(table.status().code(), absl::StatusCode::kInvalidArgument);
  EXPECT_THAT(ErrorOf(table),
              AllOf(StartsWith("d.csv:" + place), HasSubstr(words)));
}

absl::StatusOr<catalog::Dataset> Split(std::string_view file,
                                       const tables::ColumnChoice& how) {
  ASSIGN_OR_RETURN(const tables::Table table, tables::ReadTable(file, "d.csv"));
  return tables::SplitTarget(table, how);
}

TEST(ReadTable, FindsTheDelimiterAndDecimalMark) {
  ExpectClean({
      "x,y\n1.5,-2\n3,1234.25\n",
      "x;y\n1.5;-2\n3;1234.25",
      "x;y\n1,5;-2\n3;1234,25\n",
      "x\ty\n1,5\t-2\n3\t1234,25\n",
      "x|y\n1.5|-2\n3|1234.25\n",
      "x,y\n\"1,5\",-2\n3,\"1234,25\"\n",
      "  x    y\n1.5 \t -2\n  3 1234.25  \n",
      "sep=;\nx;y\n1,5;-2\n3;1234,25\n",
      "\"sep=:\"\nx:y\n1.5:-2\n3:1234.25\n",
  });
}

TEST(ReadTable, ReadsNumbersHoweverTheyAreSpelled) {
  ExpectClean({
      "x,y\n15e-1,−2.\n+3,1.23425E+03\n",
      "x,y\n.15e1,-02\n3.0,\"1,234.25\"\n",
      "x;y\n15E−1;–2\n3;1.234,25\n",
      "x;y\n1,5;-2\n3;1\u202F234,25\n",
      "x;y\n1.5;-2\n3;1'234.25\n",
      " x ,\u00A0y\n 1.5\u00A0, \" -2 \" \n3,\t1234.25\n",
  });
  ExpectTable("0.1,5e-324\n9007199254740993,1.7976931348623157e308", {},
              {0.1, 5e-324, 9007199254740992, 1.7976931348623157e308});
}

TEST(ReadTable, SkipsWhatIsNotData) {
  ExpectClean({
      "\n,\nx,y\n\n1.5,-2\n  \n,,,\n3,1234.25\n,\n",
      "# a \"note\nx,y\n1.5,-2\n#7,8\n# 9,10\n3,1234.25\n#end",
      "```csv\nx,y\n1.5,-2\n3,1234.25\n```\n",
      "x,y,\n1.5,-2,\n3,1234.25\n",
      ",x,,y,,\n,1.5,,-2,,\n,3,,1234.25,,\n",
      "x,y\n[m],(1/s)\n1.5,-2\n3,1234.25\n",
  });
}

TEST(ReadTable, SkipsTitles) {
  for (const std::string title :
       {"Results", "Results,\n,", "Results, March", "a; b; c; d", "2024",
        "Run 3, rig 2, 20 °C", "Exported,2024-01-31\nSamples,2", "Rig,B\n",
        "\"Two\nlines\"", "\"Best\" 5\" disks", ",Values"}) {
    ExpectClean({title + "\nx,y\n1.5,-2\n3,1234.25\n",
                 title + "\nx;y\n1,5;-2\n3;1234,25\n"});
  }
}

TEST(ReadTable, NeedsNoHeader) {
  ExpectClean({"1.5,-2\n3,1234.25\n", "1,5;-2\n3;1234,25\n",
               "Results,\n1.5,-2\n3,1234.25\n",
               "# made on Monday\n1.5e+00 -2.0e+00\n3.0e+00 1.23425e+03\n"},
              {});
  ExpectTable("1,5\n2,7\n", {}, {1, 5, 2, 7});
  ExpectTable("0,1\n1,3\n", {}, {0, 1, 1, 3});
}

TEST(ReadTable, TakesNamesFromQuotesAndNumpyComments) {
  ExpectClean({"\"a, \"\"b\"\"\",\"c\nd\"\n1.5,-2\n3,1234.25\n"},
              {"a, \"b\"", "c d"});
  ExpectClean({"2theta,y\n1.5,-2\n3,1234.25\n"}, {"2theta", "y"});
  ExpectClean({"Na,K\n1.5,-2\n3,1234.25\n"}, {"Na", "K"});
  ExpectClean({"#,y\n1.5,-2\n3,1234.25\n"}, {"#", "y"});
  ExpectClean({"# x y\n1.5 -2\n3 1234.25\n", "# x,y\n1.5,-2\n3,1234.25\n"});
}

TEST(ReadTable, DropsTheIndexOfPandasAndR) {
  ExpectClean({
      ",x,y\n7,1.5,-2\n0,3,1234.25\n",
      "Unnamed: 0,x,y\n0,1.5,-2\n1,3,1234.25\n",
      "\"\",\"x\",\"y\"\n\"Fiat 128\",1.5,-2\n\"Volvo\",3,1234.25\n",
      "\"x\" \"y\"\n\"1\" 1.5 -2\n\"2\" 3 1234.25\n",
  });
  ExpectClean({",0,1\n0,1.5,-2\n1,3,1234.25\n"}, {"0", "1"});
  ExpectError(",x,y\n0.5,1,2\n", "2:1:", "name the column");
}

TEST(ReadTable, ReadsThreeDecimalsAsDecimals) {
  for (const auto file :
       Files{"1.234,2.500\n3.125,4.001\n", "1.234\t2.500\n3.125\t4.001\n",
             "1.234;2.500\n3.125;4.001\n", "1,234;2,500\n3,125;4,001\n"}) {
    ExpectTable(file, {}, {1.234, 2.5, 3.125, 4.001});
  }
  ExpectTable("950,7\n1.050,8\n", {}, {950, 7, 1.05, 8});
  ExpectTable("1,125;7\n2;800\n", {}, {1.125, 7, 2, 800});
}

TEST(ReadTable, LetsAnyCellDecideBetweenThousandsAndDecimals) {
  ExpectTable("\"1,234\",2\n3,0.5\n", {}, {1234, 2, 3, 0.5});
  ExpectTable("\"1,234\",2\n3,\"0,5\"\n", {}, {1.234, 2, 3, 0.5});
  ExpectTable("1.234,2\n3,\"1.000,5\"\n", {}, {1234, 2, 3, 1000.5});
  ExpectTable("1.234;2\n3;0,5\n", {}, {1234, 2, 3, 0.5});
  ExpectTable("1,234\t2\n3\t1,000,000\n", {}, {1234, 2, 3, 1e6});
}

TEST(ReadTable, RefusesToGuess) {
  ExpectError("x,y\n1,\"1,234\"\n", "2:2:", "\"1,234\" is ambiguous");
  ExpectError("x\ty\n1,234\t5\n", "2:1:", "write this one as \"1,2340\"");
  ExpectError("x;y\n3;250.000\n", "2:2:", "may mean 250000");
  ExpectError("x;y\n1;950\n2;1,050\n", "3:2:", "ambiguous");
  ExpectError("x;y\n1.234;1,234\n", "2:2:", "ambiguous");
  ExpectError("x,y\n1.234,\"2,5\"\n", "2:1:", "ambiguous");
  ExpectError("x\n1,5\n2,25\n", "1:1:", "single column with decimal commas");
  ExpectError("0,1\n0.5,2.5\n", "1:1:", "may number the columns");
  ExpectError("x;y\n1,5;2\n3;4.5\n",
              "3:2:", "\"4.5\" implies a decimal point, but \"1,5\" on line 2");
}

TEST(ReadTable, PointsAtThePhysicalLineAndTheColumn) {
  EXPECT_EQ(
      ErrorOf(tables::ReadTable(
          "Title\r\n\r\n\"x\r\n\",y\r\n1,2\r\n# c\r\n3,NA\r\n", "d.csv")),
      "d.csv:7:2: line 7, column 2 (\"y\"): \"NA\" marks a missing value; fill "
      "in a number or delete the row");
  ExpectError("sep=;\nx;y\n1;\n", "3:2:", "empty");
}

TEST(ReadTable, RefusesABadCellInAnyRowAndColumn) {
  const std::pair<std::string, std::string> cells[] = {
      {"", "empty"},
      {"nan", "missing"},
      {"#N/A", "missing"},
      {"#DIV/0!", "missing"},
      {"####", "not a number"},
      {"-inf", "not finite"},
      {"1e999", "out of the range"},
      {"abc", "\"abc\" is not a number"},
      {"0x10", "not a number"},
      {"1e", "not a number"},
      {"2024-01-31", "date"},
      {"31.01.2024", "date"},
      {"12 kg", "without a unit"},
      {"(5)", "brackets"},
      {"\"1,23.5\"", "not a number"},
      {"\x1b[2J", "\"\\x1b[2J\""},
  };
  for (const auto& [cell, words] : cells) {
    ExpectError("x,y\n" + cell + ",2\n3,4\n", "2:1:", words);
    ExpectError("x,y\n1," + cell + "\n3,4\n", "2:2:", words);
    ExpectError("x,y\n1,2\n" + cell + ",4\n", "3:1:", words);
    ExpectError("1,2\n3," + cell + "\n", "2:2:", words);
    ExpectError(cell + ",2\n3,4\n", "1:1:", words);
    ExpectError("1," + cell + "\n3,4\n", "1:2:", words);
  }
}

TEST(ReadTable, NeverTakesDamagedDataForATitleOrHeader) {
  ExpectError("x,y\nNA,NA\n1,2\n", "2:1:", "missing");
  ExpectError("x,y\n1kg,2m\n1,2\n", "2:1:", "unit");
  ExpectError("x,y\nfoo,bar\nbaz,qux\n1,2\n", "2:1:", "\"foo\"");
  ExpectError("t (s),v (V)\nerror,error\n1,2\n", "2:1:", "\"error\"");
  ExpectError("x, y\n\noff, NA\n1, 2\n", "3:1:", "\"off\"");
  ExpectError("x,y\nfoo,\nbar\n1,2\n", "2:1:", "\"foo\"");
  ExpectError("x,y\n1\n1,2\n", "2:2:", "ends after 1 cell");
  ExpectError("x,y\n1,NA\nx,y\n1,2\n", "2:2:", "missing");
  ExpectError("1,NA\nnote\n1.5,2\n", "1:2:", "missing");
  ExpectError("1;2\n3,4\n5,6\n", "1:1:", "\"1;2\"");
  ExpectError("\"x,y\n1,2\nz\"\n5.5,6\n", "1:1:", "encloses rows of numbers");
}

TEST(ReadTable, RefusesFootersAndTextColumns) {
  ExpectError("x,y\n1,2\nTotal,2\n", "3:1:", "totals row; delete the row");
  ExpectError(",x,y\na,1,2\nTotal,1,2\n", "3:1:", "totals row");
  ExpectError(",x,y\n0,1,2\n,1,2\n", "3:1:", "totals row");
  ExpectError("x,y\n1,2\n\nSource: lab\n", "4:1:", "footer");
  ExpectError("x,y\n1,2\nx,y\n3,4\n", "3:1:", "repeats the header");
  ExpectError("x,y\n1 kg,2 m\n", "2:1:", "(\"x\"): \"1 kg\"");
  ExpectError("x;kind\n1,5;cat\n2,5;dog\n", "2:2:", "(\"kind\"): \"cat\"");
}

TEST(ReadTable, RefusesRaggedRowsAndOpenQuotes) {
  ExpectError("x,y,z\n1,2\n3,4\n", "2:3:", "ends after 2 cells");
  ExpectError("x,y\n1,2\n3,4,5\n", "3:3:", "\"5\" is an extra cell");
  ExpectError("x,y\n1,5,2,5\n", "2:4:", "the header on line 1 has 2");
  ExpectError("x,y\n1,2\n3,\"4\n5,6\n", "3:2:", "never closed");
  ExpectError("\"x,y\n1,2\n", "1:1:", "never closed");
  ExpectError("x,\"y\n1,2\n3,4\n", "1:2:", "never closed");
  ExpectError(std::string(1'000'000, ',') + "1", "1:1000001:", "at most");
  ExpectError("x,y\n\"1,2\n\"3\",4\n5,6\n", "2:1:", "never closed");
}

TEST(ReadTable, RefusesAFileWithoutNumbers) {
  ExpectError("\n# only this\n", " ", "empty");
  ExpectError("x,y\n", "1:1:", "no row of numbers");
}

TEST(ReadTable, ChecksRowsFarBelowTheStart) {
  std::string file = "x\ty\n";
  for (int i = 0; i < 1500; ++i) file += "1,234\t2\n";
  ASSERT_OK_AND_ASSIGN(const tables::Table table,
                       tables::ReadTable(file + "0,5\t1", "d.csv"));
  EXPECT_EQ(table.rows(), 1501);
  EXPECT_EQ(table.values[0], 1.234);
  ExpectError(file + "0,5\t", "1502:2:", "empty");
}

TEST(SplitTarget, TakesTheLastNamedOrNumberedColumn) {
  constexpr std::string_view kFile = "a,Price,c\n1,2,3\n4,5,6\n";
  ASSERT_OK_AND_ASSIGN(const catalog::Dataset last, Split(kFile, {}));
  EXPECT_EQ(last.features, 2);
  EXPECT_THAT(last.x, ElementsAre(1, 2, 4, 5));
  EXPECT_THAT(last.y, ElementsAre(3, 6));
  for (const tables::ColumnChoice& choice :
       std::vector<tables::ColumnChoice>{"Price", " price ", 2}) {
    ASSERT_OK_AND_ASSIGN(const catalog::Dataset middle, Split(kFile, choice));
    EXPECT_THAT(middle.x, ElementsAre(1, 3, 4, 6));
    EXPECT_THAT(middle.y, ElementsAre(2, 5));
  }
  ASSERT_OK_AND_ASSIGN(const catalog::Dataset exact,
                       Split("t,T,u\n1,2,3\n", "T"));
  EXPECT_THAT(exact.y, ElementsAre(2));
}

TEST(SplitTarget, ExplainsAChoiceItCannotFollow) {
  const auto error = [](std::string_view file,
                        const tables::ColumnChoice& choice) {
    return ErrorOf(Split(file, choice));
  };
  EXPECT_EQ(error("a,price\n1,2\n", "prcie"),
            "d.csv: no column is named \"prcie\"; did you mean \"price\"?");
  EXPECT_THAT(error("a,b\n1,2\n", "2"), HasSubstr("without quotes"));
  EXPECT_THAT(error("a,b,a\n1,2,3\n", "a"), HasSubstr("columns 1 and 3"));
  EXPECT_THAT(error("1,2\n", "y"), HasSubstr("has no header"));
  EXPECT_THAT(error("1,2\n", 0), HasSubstr("from 1 to 2"));
  EXPECT_THAT(error("1,2\n", 3), HasSubstr("no column 3"));
  EXPECT_THAT(error("y\n1.5\n2\n", {}), HasSubstr("only one column"));
}

}  // namespace
}  // namespace boardbench
