// So that no model is sent to a board that has nothing to run it.
#ifndef BOARDBENCH_AGENT_SERVICE_LANGUAGE_SERVERS_H_
#define BOARDBENCH_AGENT_SERVICE_LANGUAGE_SERVERS_H_

#include "proto/device.pb.h"

namespace boardbench::service {

// Adds those that it has to `runtimes`, by their programs' names. None is run.
void ListLanguageServers(v1::DeviceFacts& facts);

}  // namespace boardbench::service

#endif  // BOARDBENCH_AGENT_SERVICE_LANGUAGE_SERVERS_H_
