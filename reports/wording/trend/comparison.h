// What `compare` says, for a terminal or a page.
#ifndef BOARDBENCH_REPORTS_WORDING_TREND_COMPARISON_H_
#define BOARDBENCH_REPORTS_WORDING_TREND_COMPARISON_H_

#include <string>
#include <vector>

#include "reports/model/changes.h"
#include "reports/wording/tables.h"

namespace boardbench::trend {

// Its id, label, commit and date, as far as it has them.
std::vector<std::string> RunNames(const model::Occasion& run);

// A row for each change, and under it, indented, one for each other figure.
wording::WordTable ChangeTable(const model::Changes& changes);

// "CASE on DEVICE".
std::string SubjectText(const model::Change& change);

// Cases with the same note share a line.
std::vector<std::string> ChangeNotes(const model::Changes& changes);

// Where the models that got slower lost their time.
std::vector<std::string> LayerNotes(const model::Changes& changes);

// "2 slower, 9 same. Same means within 5%."
std::string CountsText(const model::Changes& changes);

// Empty unless a paired run has cases that are in no pair.
std::string UnpairedText(const model::Changes& changes);

// "Passed: ...". Empty if there is no gate and nothing is amiss.
wording::WordCell OutcomeCell(const model::Changes& changes);

}  // namespace boardbench::trend

#endif  // BOARDBENCH_REPORTS_WORDING_TREND_COMPARISON_H_
