// Warnings in words, and what to do about each.
#ifndef BOARDBENCH_REPORTS_WORDING_WARNING_TEXTS_H_
#define BOARDBENCH_REPORTS_WORDING_WARNING_TEXTS_H_

#include <string>

#include "reports/model/report.h"
#include "reports/model/warning.h"

namespace boardbench::wording {

struct WarningText {
  // For scripts: "no_interval".
  const char* name;
  // For people: "No interval".
  const char* title;
  // What happened and what to do, in whole sentences.
  const char* advice;
};

WarningText TextOf(model::WarningKind kind);

// The figure behind it, such as "±4.1%". May be empty.
std::string WarningDetail(const model::Report& report,
                          const model::Warning& warning);

}  // namespace boardbench::wording

#endif  // BOARDBENCH_REPORTS_WORDING_WARNING_TEXTS_H_
