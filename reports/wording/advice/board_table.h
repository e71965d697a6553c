// The boards against the need, as rows. The report must have a decision.
#ifndef BOARDBENCH_REPORTS_WORDING_ADVICE_BOARD_TABLE_H_
#define BOARDBENCH_REPORTS_WORDING_ADVICE_BOARD_TABLE_H_

#include <cstddef>
#include <string>
#include <vector>

#include "reports/model/report.h"
#include "reports/wording/tables.h"

namespace boardbench::advice {

// Its case's label; empty if all rows have one case.
std::string FormText(const model::Report& report, const model::Candidate& row);

// Those to show first, cheapest first: each board in its best form, or a lone
// board's forms. Of more than `most`, the answer and its closest rivals.
std::vector<const model::Candidate*> ShortList(const model::Report& report,
                                               size_t most);

// "Of all 50 boards, 12 meet it, 3 are unsure and 35 miss it." Empty if a short
// list of `most` has them all.
std::string TallyText(const model::Report& report, size_t most);

wording::TextStyle StyleOf(model::Meets meets);

// The short list, with each verdict in a few words.
wording::WordTable ShortTable(const model::Report& report, size_t most);

// The first `most` rows, with all their reasons.
wording::WordTable FullTable(const model::Report& report, size_t most);

}  // namespace boardbench::advice

#endif  // BOARDBENCH_REPORTS_WORDING_ADVICE_BOARD_TABLE_H_
