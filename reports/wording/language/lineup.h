// The cases of one language model, and short names for them. Cases and results
// are indexes into the report's.
#ifndef BOARDBENCH_REPORTS_WORDING_LANGUAGE_LINEUP_H_
#define BOARDBENCH_REPORTS_WORDING_LANGUAGE_LINEUP_H_

#include <map>
#include <string>
#include <vector>

#include "reports/model/report.h"

namespace boardbench::language {

struct Lineup {
  // The model's, with its precision if it has one file.
  std::string name;
  // In the suite's order: those that some device has the back end for.
  std::vector<size_t> cases;
  // By case: what tells it from others of the same tokens, such as "Q4_K_M
  // ollama threads=2". Empty if nothing does.
  std::map<size_t, std::string> forms;
  // The results that are ok, for the first tokens that have any. Those that can
  // be ranked come first, the fastest first.
  std::vector<size_t> front;
};

std::vector<Lineup> LineupsOf(const model::Report& report);

// "nano, Q4_0": those of its device and its form that tell it from others. The
// model's name if neither does.
std::string NameIn(const model::Report& report, const Lineup& lineup,
                   size_t result);

// "Q2_K (mostly Q4_0)": the result's file, as its lineup calls it.
std::string FileNameOf(const model::Report& report, size_t result);

}  // namespace boardbench::language

#endif  // BOARDBENCH_REPORTS_WORDING_LANGUAGE_LINEUP_H_
