// Ctrl-C, SIGTERM and a closed terminal, as requests to stop in good order.
#ifndef BOARDBENCH_COORDINATOR_CONSOLE_STOP_SIGNALS_H_
#define BOARDBENCH_COORDINATOR_CONSOLE_STOP_SIGNALS_H_

namespace boardbench::console {

void CatchStopSignals();

// Call before CatchStopSignals, for work that must survive a dropped ssh
// session.
void OutliveTerminal();

// How many have come.
int StopRequests();

}  // namespace boardbench::console

#endif  // BOARDBENCH_COORDINATOR_CONSOLE_STOP_SIGNALS_H_
