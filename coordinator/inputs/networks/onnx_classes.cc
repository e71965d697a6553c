#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "coordinator/inputs/networks/model.h"
#include "coordinator/inputs/networks/onnx_graph.h"

namespace boardbench::networks {

void FindClassLists(const OnnxGraph& graph, std::vector<TensorSpec>& outputs) {
  using List = const std::vector<std::string>*;
  std::map<std::string_view, List> by_tensor;
  List of_map = nullptr;
  for (const OnnxNode& node : graph.nodes) {
    if (node.inputs.empty() || node.outputs.empty()) continue;
    if ((node.name == "Cast" || node.name == "Identity") &&
        by_tensor.contains(node.inputs.front()))
      by_tensor[node.outputs.front()] = by_tensor[node.inputs.front()];
    for (const OnnxAttribute& attribute : node.attributes) {
      if (attribute.classes.size() < 2 ||
          attribute.classes.size() > OnnxAttribute::kMostClasses)
        continue;
      (node.name == "ZipMap" ? of_map : by_tensor[node.outputs.front()]) =
          &attribute.classes;
    }
  }
  for (TensorSpec& output : outputs) {
    if (!output.text && (output.type == nullptr || output.is_real())) continue;
    // A network's choice is made by other operators, beside a map of scores.
    const List list = by_tensor.contains(output.name) ? by_tensor[output.name]
                      : outputs.size() == 2           ? of_map
                                                      : nullptr;
    if (list != nullptr) output.classes = *list;
  }
}

}  // namespace boardbench::networks
