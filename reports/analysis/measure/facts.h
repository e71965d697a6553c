// The facts of a board. Reports list them, the gate and history tell their
// changes, and odd boards their differences, each from this one declaration.
#ifndef BOARDBENCH_REPORTS_ANALYSIS_MEASURE_FACTS_H_
#define BOARDBENCH_REPORTS_ANALYSIS_MEASURE_FACTS_H_

#include <string>
#include <string_view>
#include <vector>

#include "proto/device.pb.h"
#include "reports/model/difference.h"

namespace boardbench::measure {

struct Fact {
  model::FactKind kind = model::FactKind::kSoftware;
  std::string_view name;
  // Empty if it is not known.
  std::string value;
  // What precedes the value in a report's list of a device's set-up. Empty if
  // the report has another place for it.
  std::string_view listed_as = name;
  // Its name among boards of one model. Empty if another fact stands for it.
  std::string_view among_boards = name;
  // Whether to compare it between runs: not if another fact stands for it, or
  // only a part of it is known.
  bool between_runs = true;
};

// In the order in which to tell them. Names may point into `facts`.
std::vector<Fact> FactsOf(const v1::DeviceFacts& facts);

}  // namespace boardbench::measure

#endif  // BOARDBENCH_REPORTS_ANALYSIS_MEASURE_FACTS_H_
