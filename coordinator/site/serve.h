// Serves the lab's page until it is stopped.
#ifndef BOARDBENCH_COORDINATOR_SITE_SERVE_H_
#define BOARDBENCH_COORDINATOR_SITE_SERVE_H_

#include <string>
#include <vector>

#include "coordinator/console/exit_code.h"
#include "coordinator/lab/lab.h"

namespace boardbench::site {

struct ServeOptions {
  std::string listen = "127.0.0.1:7480";
  // Other names that it answers to, as behind a proxy.
  std::vector<std::string> hosts;
  // On loopback too.
  bool require_token = false;
};
console::CommandResult Serve(const lab::Lab& lab, const ServeOptions& options);

}  // namespace boardbench::site

#endif  // BOARDBENCH_COORDINATOR_SITE_SERVE_H_
