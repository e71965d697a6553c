// Failures and warnings, gathered so that each thing is said once.
#ifndef BOARDBENCH_REPORTS_WORDING_NOTICES_H_
#define BOARDBENCH_REPORTS_WORDING_NOTICES_H_

#include <string>
#include <vector>

#include "reports/model/report.h"

namespace boardbench::wording {

struct Notice {
  // A status, or a warning's title.
  std::string title;
  // The reason or the advice. It may have several lines.
  std::string text;
  // Whom it concerns, a few lines at most: "nano-1, nano-2: all 12 cases".
  std::vector<std::string> subjects;
  // False for a warning, and for a case that a device does not support.
  bool is_failure = false;
};

// One for each status and reason among the results that are not ok, gravest
// first. Those whose back end is missing are left out.
std::vector<Notice> StatusNotices(const model::Report& report);

// "14 cuda cases unsupported on pi-1, pi-2: ...", one for each reason.
std::vector<std::string> MissingBackendLines(const model::Report& report);

// The start says what happened and the end holds a crash's last words, so a
// long reason loses its middle.
std::vector<std::string> ReasonLines(const std::string& reason);

// One for each kind of warning.
std::vector<Notice> WarningNotices(const model::Report& report);

}  // namespace boardbench::wording

#endif  // BOARDBENCH_REPORTS_WORDING_NOTICES_H_
