// The lab's pages, downloads and metrics, by their addresses.
#ifndef BOARDBENCH_COORDINATOR_SITE_SITE_H_
#define BOARDBENCH_COORDINATOR_SITE_SITE_H_

#include <memory>

#include "coordinator/http/handler.h"
#include "coordinator/lab/lab.h"
#include "coordinator/lookout/lookout.h"

namespace boardbench::site {

// Both must outlive it. The lab need not exist yet.
std::unique_ptr<http::Handler> MakeSite(const lab::Lab& lab,
                                        const lookout::Lookout& lookout);

}  // namespace boardbench::site

#endif  // BOARDBENCH_COORDINATOR_SITE_SITE_H_
