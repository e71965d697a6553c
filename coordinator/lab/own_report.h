// Tells the reports that boardbench wrote from the user's own files.
#ifndef BOARDBENCH_COORDINATOR_LAB_OWN_REPORT_H_
#define BOARDBENCH_COORDINATOR_LAB_OWN_REPORT_H_

#include "common/os/files.h"

namespace boardbench::lab {

// Whether writing a report there loses nothing of the user's: there is no file,
// or an empty one, a pipe or a device, or a report in any format.
bool MayHoldReport(const os::Path& path);

}  // namespace boardbench::lab

#endif  // BOARDBENCH_COORDINATOR_LAB_OWN_REPORT_H_
