// OpenVINO's IR: layers with numbered ports, and edges between those.
#include <algorithm>
#include <boost/property_tree/xml_parser.hpp>
#include <map>
#include <sstream>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "common/base/status_macros.h"
#include "workloads/inference/outline.h"

namespace boardbench::openvino {
namespace {

using inference::Outline;
using Element = boost::property_tree::ptree;

// Planning has a use for these. Others need no name, or have ONNX's.
constexpr std::pair<std::string_view, const char*> kOnnxNames[] = {
    {"ShapeOf", "Shape"},
    {"Convert", "Cast"},
    {"Convolution", "Conv"},
    {"GroupConvolution", "Conv"},
    {"ConvolutionBackpropData", "ConvTranspose"},
    {"LSTMSequence", "MatMul"},
    {"GRUSequence", "MatMul"},
    {"ScaledDotProductAttention", "Attention"},
    {"SoftMax", "Softmax"},
    {"ReLU", "Relu"},
    {"FakeQuantize", "QuantizeLinear"},
    {"Subtract", "Sub"},
    {"Multiply", "Mul"},
    {"Divide", "Div"},
    {"Select", "Where"},
    {"StridedSlice", "Slice"},
    {"Broadcast", "Expand"},
    {"Interpolate", "Resize"},
    {"DetectionOutput", "NonMaxSuppression"},
    {"MulticlassNms", "NonMaxSuppression"},
    {"MatrixNms", "NonMaxSuppression"},
    {"NMSRotated", "NonMaxSuppression"},
    {"CTCGreedyDecoderSeqLen", "CTCGreedyDecoder"}};

absl::Status Damaged(const std::string& fault) {
  return absl::InvalidArgumentError(
      absl::StrCat("it is damaged (", fault, "); copy or convert it again"));
}

std::string Attribute(const Element& element, const std::string& name) {
  return element.get("<xmlattr>." + name, "");
}

// The elements called `name` in the child `list`.
std::vector<const Element*> Items(const Element& parent, const char* list,
                                  const char* name) {
  std::vector<const Element*> items;
  if (const auto found = parent.get_child_optional(list)) {
    for (const auto& [key, item] : *found) {
      if (key == name) items.push_back(&item);
    }
  }
  return items;
}

// From such as "FP32", "U8" or "I4".
void SetType(const std::string& precision, Outline::Tensor& tensor) {
  const size_t digit = precision.find_first_of("0123456789");
  const std::string letters = precision.substr(0, digit);
  size_t bits = 8;
  if (digit != std::string::npos &&
      !absl::SimpleAtoi(precision.substr(digit), &bits))
    return;
  const std::map<std::string, char> kinds = {
      {"FP", 'f'}, {"I", 'i'}, {"U", 'u'}, {"BOOL", 'b'}, {"STRING", 'U'}};
  if (kinds.contains(letters)) tensor.kind = kinds.at(letters);
  tensor.bytes = std::max<size_t>(bits / 8, 1);
}

// A tensor may have several names. The layer's is the one that users know.
std::string NameOf(const std::string& names, const std::string& layer) {
  const std::vector<std::string> all =
      absl::StrSplit(names, ',', absl::SkipEmpty());
  return all.empty() || std::ranges::count(all, layer) > 0 ? layer : all[0];
}

Outline::Tensor ReadPort(const Element& port, const Element& layer) {
  Outline::Tensor tensor{
      .name = NameOf(Attribute(port, "names"), Attribute(layer, "name"))};
  SetType(Attribute(port, "precision"), tensor);
  if (layer.get("data.<xmlattr>.shape", "") == "...") return tensor;
  tensor.dims.emplace();
  for (const auto& [key, size] : port) {
    if (key == "dim") tensor.dims->push_back(size.get_value<int64_t>(-1));
  }
  return tensor;
}

class IrOutliner {
 public:
  absl::StatusOr<Outline> Read(const Element& net) && {
    const std::vector<const Element*> layers = Items(net, "layers", "layer");
    for (const Element* layer : layers) {
      for (const Element* port : Items(*layer, "output", "port")) {
        tensors_[PortOf(*layer, *port)] = outline_.tensors.size();
        outline_.tensors.push_back(ReadPort(*port, *layer));
      }
    }
    for (const Element* edge : Items(net, "edges", "edge")) {
      const auto from = tensors_.find(
          {Attribute(*edge, "from-layer"), Attribute(*edge, "from-port")});
      if (from == tensors_.end()) return Damaged("an edge has no start");
      tensors_[{Attribute(*edge, "to-layer"), Attribute(*edge, "to-port")}] =
          from->second;
    }
    for (const Element* layer : layers) RETURN_IF_ERROR(AddLayer(*layer));
    if (!outline_.constants.empty()) outline_.weights_ending = ".bin";
    return std::move(outline_);
  }

 private:
  // The ids of a layer and of one of its ports.
  using Port = std::pair<std::string, std::string>;

  static Port PortOf(const Element& layer, const Element& port) {
    return {Attribute(layer, "id"), Attribute(port, "id")};
  }

  absl::StatusOr<std::vector<size_t>> TensorsAt(const Element& layer,
                                                const char* side) const {
    std::vector<size_t> found;
    for (const Element* port : Items(layer, side, "port")) {
      const auto tensor = tensors_.find(PortOf(layer, *port));
      if (tensor == tensors_.end()) return Damaged("a port has no edge");
      found.push_back(tensor->second);
    }
    return found;
  }

  absl::Status AddLayer(const Element& layer) {
    Outline::Step step{.name = Attribute(layer, "type")};
    ASSIGN_OR_RETURN(step.inputs, TensorsAt(layer, "input"));
    ASSIGN_OR_RETURN(step.outputs, TensorsAt(layer, "output"));
    if (step.name == "Parameter" || step.name == "Const") {
      auto& list = step.name == "Const" ? outline_.constants : outline_.inputs;
      list.insert(list.end(), step.outputs.begin(), step.outputs.end());
    } else if (step.name == "Result") {
      if (step.inputs.size() != 1) return Damaged("a result has no input");
      outline_.outputs.push_back(step.inputs[0]);
      std::string& name = outline_.tensors[step.inputs[0]].name;
      name = NameOf(Attribute(layer, "output_names"), name);
    } else {
      AddStep(std::move(step));
    }
    return absl::OkStatus();
  }

  void AddStep(Outline::Step step) {
    outline_.quantized |= step.name == "FakeQuantize";
    outline_.keeps_state |= step.name == "ReadValue";
    if (step.name == "Loop" && step.inputs.size() > 2) {
      // Only the first two inputs say how often.
      outline_.steps.push_back({"", step.inputs, step.outputs});
      step.inputs.resize(2);
    }
    for (const auto& [own, onnx] : kOnnxNames) {
      if (step.name == own) step.name = onnx;
    }
    outline_.steps.push_back(std::move(step));
  }

  Outline outline_;
  std::map<Port, size_t> tensors_;
};

// The parser recurses, and so does the tree. This errs on the deep side, unless
// text that no IR has looks like the end of an element.
bool IsShallow(std::string_view xml) {
  constexpr int kDeepest = 200;
  int depth = 0;
  for (size_t at = 0; at + 1 < xml.size() && depth <= kDeepest; ++at) {
    const std::string_view two = xml.substr(at, 2);
    if (two == "</" || two == "/>") {
      depth = std::max(depth - 1, 0);
    } else if (two[0] == '<' && two[1] != '!' && two[1] != '?') {
      ++depth;
    }
  }
  return depth <= kDeepest;
}

absl::StatusOr<Outline> OutlineIr(std::string_view bytes) {
  constexpr size_t kMostBytes = 128 << 20;
  if (bytes.size() > kMostBytes || !IsShallow(bytes))
    return Damaged("it is larger or deeper than any IR");
  Element file;
  try {
    std::istringstream text{std::string(bytes)};
    read_xml(text, file, boost::property_tree::xml_parser::no_comments);
  } catch (const boost::property_tree::xml_parser_error& error) {
    return Damaged(absl::StrCat(error.message(), " in line ", error.line()));
  }
  if (file.get("net.<xmlattr>.version", 0) < 10) {
    return absl::InvalidArgumentError(
        "its IR is older than version 10; convert the original again with "
        "OpenVINO's `ovc`");
  }
  return IrOutliner().Read(file.get_child("net"));
}

bool IsIr(std::string_view bytes) {
  const std::string start(bytes.substr(0, 512));
  return (start.starts_with('<') || start.starts_with("\xef\xbb\xbf<")) &&
         absl::StrContains(start, "<net ");
}

const bool kReader = inference::RegisterReader({.format = "xml",
                                                .title = "an OpenVINO IR",
                                                .recognises = IsIr,
                                                .outline = OutlineIr});

}  // namespace
}  // namespace boardbench::openvino
