// The parameters that a table of results could be pivoted on.
#ifndef BOARDBENCH_REPORTS_RENDER_TEXT_SWEPT_PARAMS_H_
#define BOARDBENCH_REPORTS_RENDER_TEXT_SWEPT_PARAMS_H_

#include <map>
#include <string>
#include <vector>

#include "reports/model/report.h"

namespace boardbench::text {

// Those in which cases of one workload differ, however the suite wrote them:
// by name, the value of each case, or "". An entry of a table is named as in
// "env.MODE", but one of the user's own `params` by itself.
std::map<std::string, std::vector<std::string>> SweptParams(
    const std::vector<model::ReportedCase>& cases);

}  // namespace boardbench::text

#endif  // BOARDBENCH_REPORTS_RENDER_TEXT_SWEPT_PARAMS_H_
