// The figures of language models, as tables.
#ifndef BOARDBENCH_REPORTS_WORDING_LANGUAGE_FIGURES_H_
#define BOARDBENCH_REPORTS_WORDING_LANGUAGE_FIGURES_H_

#include <vector>

#include "reports/model/report.h"
#include "reports/wording/tables.h"

namespace boardbench::language {

// The first columns name a result. The figures follow, the weightiest first.
inline constexpr size_t kNameColumns = 3;

// One for each model, with a row for each result. The last one's notes say how
// to read them all.
std::vector<wording::WordTable> FigureTables(const model::Report& report);

}  // namespace boardbench::language

#endif  // BOARDBENCH_REPORTS_WORDING_LANGUAGE_FIGURES_H_
