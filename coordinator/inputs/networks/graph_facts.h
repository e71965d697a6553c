// What following values through a model's graph tells of its ends.
#ifndef BOARDBENCH_COORDINATOR_INPUTS_NETWORKS_GRAPH_FACTS_H_
#define BOARDBENCH_COORDINATOR_INPUTS_NETWORKS_GRAPH_FACTS_H_

#include "absl/status/status.h"
#include "coordinator/inputs/networks/dataflow.h"
#include "coordinator/inputs/networks/model.h"

namespace boardbench::networks {

// `flow` has a value for each of the model's inputs and outputs.

// Sets `random_operators`, and each output's `selected_by`.
void FindChance(const Dataflow& flow, Model& model);
// Sets each input's `steering` and `takes_only_zero`.
void FindSteering(const Dataflow& flow, Model& model);
// Sets each input's `ties`.
void FindSizeTies(const Dataflow& flow, Model& model);

// All of those, unless the flow could not be laid out.
inline absl::Status FindFacts(const Dataflow& flow, Model& model) {
  if (!flow.status().ok()) return flow.status();
  FindChance(flow, model);
  FindSteering(flow, model);
  FindSizeTies(flow, model);
  return absl::OkStatus();
}

}  // namespace boardbench::networks

#endif  // BOARDBENCH_COORDINATOR_INPUTS_NETWORKS_GRAPH_FACTS_H_
