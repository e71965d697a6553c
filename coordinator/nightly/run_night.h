// One scheduled run: measured, gated against earlier nights, and those pruned.
#ifndef BOARDBENCH_COORDINATOR_NIGHTLY_RUN_NIGHT_H_
#define BOARDBENCH_COORDINATOR_NIGHTLY_RUN_NIGHT_H_

#include <string>

#include "coordinator/console/exit_code.h"
#include "coordinator/lab/lab.h"
#include "coordinator/runs/run_options.h"

namespace boardbench::nightly {

// The gate of `options` is against earlier nights. `keep` is at least 1.
console::CommandResult RunNight(const lab::Lab& lab, runs::RunOptions options,
                                size_t keep);

// Makes the results of that night the references of its label.
console::CommandResult AcceptNight(const lab::Lab& lab, const std::string& run);

}  // namespace boardbench::nightly

#endif  // BOARDBENCH_COORDINATOR_NIGHTLY_RUN_NIGHT_H_
