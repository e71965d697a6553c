// Models, and their inputs and labels.

#include <algorithm>
#include <string>
#include <vector>

#include "absl/strings/str_split.h"
#include "coordinator/inputs/networks/model.h"
#include "coordinator/inputs/samples/array_file.h"
#include "coordinator/inputs/samples/image.h"
#include "coordinator/inputs/samples/items.h"
#include "coordinator/inputs/samples/labels.h"
#include "coordinator/inputs/samples/pixel_tables.h"
#include "coordinator/inputs/samples/shapes.h"
#include "coordinator/plan/plan.h"
#include "coordinator/suite/suite.h"
#include "tests/fuzz/target.h"
#include "tests/support/model_files.h"

namespace boardbench {
namespace {

using model_files::Bmp;
using model_files::LiteRt;
using model_files::Npy;
using model_files::Onnx;

bool CheckModel(const std::string& bytes) {
  const absl::StatusOr<networks::Model> model =
      networks::ParseModel(bytes, "model");
  if (!AcceptedOrExplained(model.status())) return false;
  for (const networks::TensorSpec& input : model->inputs) {
    Require(input.type != nullptr || input.text, "inputs hold numbers or text");
    networks::Dims fixed = input.dims;
    std::erase_if(fixed, [](int64_t size) { return size <= 0; });
    // Making so much random input would only be slow.
    if (networks::ElementCount(fixed) > 1e5) return true;
  }
  ScratchFile("model", bytes);
  const absl::StatusOr<plan::Plan> plan = plan::MakePlan(
      suite::ParseSuite(
          "[[case]]\nworkload = \"inference\"\nmodel = \"model\"\n",
          "suite.toml", ScratchFolder())
          .value());
  if (!AcceptedOrExplained(plan.status())) return false;
  Require(plan->job.cases_size() > 0, "some back end takes the model");
  v1::Job sent;
  Require(sent.ParseFromString(plan->job.SerializeAsString()),
          "the job can be sent");
  return true;
}

std::vector<std::string> LiteRtSamples() {
  return {LiteRt({1, 4, 4, 3}, {1, 10}),
          LiteRt({1, 8}, {1, 2, 2}, "edgetpu-custom-op"),
          LiteRt({1, 8}, {1, 2}, "FlexMultinomial", {"a", "serving_default"})};
}

std::vector<std::string> OrtSamples() { return {model_files::Ort("ArgMax")}; }

std::vector<std::string> IrSamples() {
  return {model_files::Ir("TopK", "Parameter", "I64"),
          model_files::Ir("FakeQuantize", "Parameter", "FP16", "U8")};
}

std::vector<std::string> OnnxSamples() {
  namespace onnx = model_files::onnx;
  const std::string body =
      onnx::Input("i", onnx::kInt64, "") + onnx::Input("go", onnx::kBool, "") +
      onnx::Node("Own s > t") + onnx::Output("go") + onnx::Output("t");
  const std::string steered =
      onnx::Input("x", onnx::kFloat, "batch,9,n") +
      onnx::Input("len", onnx::kInt64, "batch") + onnx::Integer("one", 1) +
      onnx::Weights("w", {4, 2}) + onnx::Node("MatMul x w > m") +
      onnx::Node("Slice x one len one > s") +
      onnx::Node("Loop len > y", onnx::Subgraph("body", body)) +
      onnx::Output("y");
  return {Onnx({{"x", {-1, 3, 4, 4}}}, {"y", {-1, 10}}),
          Onnx({{"a", {2, 3}}, {"b", {}}}, {"y", {2}}, "DequantizeLinear"),
          onnx::Model(steered) +
              onnx::Function("Own", onnx::Node("Bernoulli x > y"))};
}

// The input holds `shape`, `mean` and `std`, a line each.
bool CheckInputSettings(const std::string& bytes) {
  static const auto* const model = new networks::Model(
      networks::ParseModel(OnnxSamples()[0], "model").value());
  std::vector<std::string> lines = absl::StrSplit(bytes, '\n');
  lines.resize(3);
  google::protobuf::Struct values;
  auto& fields = *values.mutable_fields();
  fields["shape"].set_string_value(lines[0]);
  fields["mean"].set_string_value(lines[1]);
  fields["std"].set_string_value(lines[2]);
  const catalog::Params params(values);
  const absl::StatusOr<samples::Shapes> shapes =
      samples::ChooseShapes(*model, params, {});
  if (!AcceptedOrExplained(shapes.status())) return false;
  for (const int64_t size : shapes->inputs.at(0).dims)
    Require(size > 0, "every size is known");
  return AcceptedOrExplained(
      samples::MakePixelTables(shapes->inputs[0], params).status());
}

std::vector<std::string> InputSettingSamples() {
  return {"x:2x3x4x4\n123.7, 116.3, 103.5\n58.4", "1x3x4x4\n0\n255"};
}

bool CheckLines(const std::string& bytes) {
  const absl::StatusOr<samples::Items> items =
      samples::LineItems({.spec = {.text = true},
                          .source = {.file = ScratchFile("lines", bytes)},
                          .dims = {2}},
                         100);
  if (!AcceptedOrExplained(items.status())) return false;
  Require(items->bytes.size() % items->count == 0 &&
              static_cast<size_t>(std::ranges::count(items->bytes, '\0')) ==
                  2 * items->count,
          "items have one length, and a text for each element");
  return true;
}

std::vector<std::string> LineSamples() {
  return {"one\r\n\r\ntwo, \xe9\nthree", "\xef\xbb\xbfx\n"};
}

bool CheckArray(const std::string& bytes) {
  const absl::StatusOr<samples::Array> array =
      samples::ParseArray(bytes, "array");
  if (!AcceptedOrExplained(array.status())) return false;
  Require(array->size() > 0 && static_cast<double>(array->size()) ==
                                   networks::ElementCount(array->dims),
          "an array has all its values");
  return true;
}

std::vector<std::string> ArraySamples() {
  std::string fortran = Npy("i2", {2, 3, 2});
  fortran.replace(fortran.find("False"), 5, "True ");
  return {Npy("f4", {2, 3}), fortran,
          std::string("\0\0\x08\x01\0\0\0\x02\x07\x02", 10)};
}

bool CheckLabels(const std::string& bytes) {
  const absl::StatusOr<samples::Labels> labels =
      samples::ParseLabels(bytes, "labels", {"a.jpg", "cats/b.png"});
  if (!AcceptedOrExplained(labels.status())) return false;
  for (const int32_t label : labels->of_inputs)
    Require(label >= 0 &&
                (!labels->by_name || label < std::ssize(labels->class_names)),
            "a label is a class");
  return true;
}

std::vector<std::string> LabelSamples() {
  return {"label\r\n7\r\n2\r\n", "a.jpg 7\nb.png 2\n",
          "file,class\n\"a.jpg\",dog\ncats/b.png,cat\n", "0 cat\n1 dog\n",
          Npy("u1", {2, 2}, {0, 1, 1, 0})};
}

bool CheckImage(const std::string& bytes) {
  const absl::StatusOr<samples::ImageSize> size =
      samples::MeasureImage(bytes, "image");
  if (!AcceptedOrExplained(size.status())) return false;
  if (size->height * size->width > 1'000'000) return true;
  const absl::StatusOr<std::string> pixels = samples::DecodeImage(
      bytes, "image", {3, 5, 3}, static_cast<samples::Fit>(bytes.size() % 3));
  if (!AcceptedOrExplained(pixels.status())) return false;
  Require(pixels->size() == 45, "an image comes out at the size asked for");
  return true;
}

std::vector<std::string> ImageSamples() {
  return {Bmp({0}), Bmp({1, 2, 3, 4, 5, 6, 7})};
}

const bool kInferenceTargets =
    RegisterFuzzTarget("input_settings",
                       {InputSettingSamples, CheckInputSettings}) &&
    RegisterFuzzTarget("litert", {LiteRtSamples, CheckModel}) &&
    RegisterFuzzTarget("onnx", {OnnxSamples, CheckModel}) &&
    RegisterFuzzTarget("ort", {OrtSamples, CheckModel}) &&
    RegisterFuzzTarget("openvino_ir", {IrSamples, CheckModel}) &&
    RegisterFuzzTarget("lines", {LineSamples, CheckLines}) &&
    RegisterFuzzTarget("array", {ArraySamples, CheckArray}) &&
    RegisterFuzzTarget("labels", {LabelSamples, CheckLabels}) &&
    RegisterFuzzTarget("image", {ImageSamples, CheckImage});

}  // namespace

}  // namespace boardbench
