// Cameras, streams and neighbours, in words.
#ifndef BOARDBENCH_REPORTS_WORDING_LOAD_TEXT_H_
#define BOARDBENCH_REPORTS_WORDING_LOAD_TEXT_H_

#include <string>
#include <vector>

#include "reports/model/report.h"
#include "reports/wording/tables.h"

namespace boardbench::wording {

// Whether it ran with `interval`, `streams` or `beside`.
bool HasLoad(const model::Load& load);

// The results of the first case that was searched for its most streams, with
// the most first. None if there is no such case.
std::vector<size_t> ByMostStreams(const model::Report& report);

// Who serves most streams, who keeps up where some do not, and the worst
// slowdown beside a load.
std::vector<std::string> LoadSentences(const model::Report& report);

// A row for each result that has a load.
WordTable LoadTable(const model::Report& report);

}  // namespace boardbench::wording

#endif  // BOARDBENCH_REPORTS_WORDING_LOAD_TEXT_H_
