// The command that repeats a run.
#ifndef BOARDBENCH_REPORTS_WORDING_COMMAND_TEXT_H_
#define BOARDBENCH_REPORTS_WORDING_COMMAND_TEXT_H_

#include <string>

#include "proto/record.pb.h"

namespace boardbench {

// Quoted for a POSIX shell. Empty if the run did not record one.
std::string CommandText(const v1::RunPlan& plan);

}  // namespace boardbench

#endif  // BOARDBENCH_REPORTS_WORDING_COMMAND_TEXT_H_
