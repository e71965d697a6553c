// The formats that a report can be written in.
#ifndef BOARDBENCH_REPORTS_FORMATS_H_
#define BOARDBENCH_REPORTS_FORMATS_H_

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "reports/report.h"

namespace boardbench {

struct Format {
  std::string name;
  std::string (*render)(const Report&);
};

// By name.
const std::vector<Format>& Formats();

// The error suggests the nearest name.
absl::StatusOr<const Format*> FindFormat(const std::string& name);

// A file in formats/ calls this to initialise a variable, before main().
bool RegisterFormat(Format format);

}  // namespace boardbench

#endif  // BOARDBENCH_REPORTS_FORMATS_H_
