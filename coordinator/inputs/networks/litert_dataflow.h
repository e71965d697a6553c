#ifndef BOARDBENCH_COORDINATOR_INPUTS_NETWORKS_LITERT_DATAFLOW_H_
#define BOARDBENCH_COORDINATOR_INPUTS_NETWORKS_LITERT_DATAFLOW_H_

#include <set>

#include "coordinator/inputs/networks/dataflow.h"
#include "coordinator/inputs/networks/litert_graph.h"

namespace boardbench::networks {

// One subgraph of a LiteRT model, with those that it calls.
struct LiteRtDataflow {
  static LiteRtDataflow Of(const LiteRtGraph& model, const Subgraph& start);

  Dataflow flow;
  std::set<const Subgraph*> subgraphs;
  bool has_resource_variables = false;
};

}  // namespace boardbench::networks

#endif  // BOARDBENCH_COORDINATOR_INPUTS_NETWORKS_LITERT_DATAFLOW_H_
