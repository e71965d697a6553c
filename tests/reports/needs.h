// Those runs, held against a need.
#ifndef BOARDBENCH_TESTS_REPORTS_NEEDS_H_
#define BOARDBENCH_TESTS_REPORTS_NEEDS_H_

#include <string>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "reports/wording/advice/board_table.h"
#include "reports/wording/advice/term_text.h"
#include "tests/reports/cameras.h"

namespace boardbench {

class NeedsTest : public CamerasTest {
 protected:
  // Such as "a yes, b no", in the decision's order.
  std::string Verdicts() {
    Summarize({.need = need_});
    return absl::StrJoin(report_.decision->rows, ", ",
                         [&](std::string* out, const model::Candidate& row) {
                           absl::StrAppend(out,
                                           report_.results[row.result].device,
                                           " ", advice::MeetsName(row.meets));
                         });
  }
  std::string Why(size_t row) const {
    return advice::DecidingReasons(report_, report_.decision->rows[row]);
  }

  v1::Need need_;
};

}  // namespace boardbench

#endif  // BOARDBENCH_TESTS_REPORTS_NEEDS_H_
