// The words of a table's cell, and what to make of them.
#ifndef BOARDBENCH_REPORTS_WORDING_CELL_H_
#define BOARDBENCH_REPORTS_WORDING_CELL_H_

#include <string>

namespace boardbench {

enum class TextStyle { kPlain, kBold, kFaint, kGood, kWarning, kBad };

struct WordCell {
  std::string text;
  TextStyle style = TextStyle::kPlain;
};

}  // namespace boardbench

#endif  // BOARDBENCH_REPORTS_WORDING_CELL_H_
