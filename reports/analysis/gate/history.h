// Finds the runs at which a case's time changed.
#ifndef BOARDBENCH_REPORTS_ANALYSIS_GATE_HISTORY_H_
#define BOARDBENCH_REPORTS_ANALYSIS_GATE_HISTORY_H_

#include "reports/model/history.h"

namespace boardbench::gate {

model::CaseHistory TraceHistory(model::Series series);

// Whether it is a language model's, whose time is that of one token.
bool IsOfTokens(const model::CaseHistory& history);

// The same runs, with a language model's time to its first token as their time.
// It has no points for other work.
model::CaseHistory FirstTokenHistory(const model::CaseHistory& history);

}  // namespace boardbench::gate

#endif  // BOARDBENCH_REPORTS_ANALYSIS_GATE_HISTORY_H_
