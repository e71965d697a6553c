#include <string>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "workloads/catalog/catalog.h"
#include "workloads/inference/rules.h"

namespace boardbench::inference {
namespace {

using Range = ParamSpec::Range;

ParamSpec Text(std::string name, std::string help, std::string text) {
  return {.name = std::move(name),
          .help = std::move(help),
          .text = std::move(text)};
}

ParamSpec Number(std::string name, std::string help, Range range) {
  return {.name = std::move(name), .help = std::move(help), .range = range};
}

ParamSpec Only(std::vector<std::string> backends, ParamSpec spec,
               bool variant = true) {
  spec.backends = std::move(backends);
  spec.variant = variant;
  return spec;
}

ParamSpec PerChannel(std::string name, std::string help) {
  ParamSpec spec = Number(std::move(name), std::move(help), {-1e9, 1e9, false});
  spec.text = "numbers for the channels, as \"123.7, 116.3, 103.5\"";
  return spec;
}

// What is computed, and how it is checked. A label shows these only where it
// must.
std::vector<ParamSpec> TaskParams() {
  constexpr char kPath[] = "a path, relative to the suite";
  std::vector<ParamSpec> params = {
      {.name = "model",
       .help = "A LiteRT (.tflite) or ONNX model",
       .text = kPath,
       .required = true},
      Text("task", "Results of one task are set side by side", "a name"),
      Text("network", "Says which files hold the same architecture and weights",
           "a name"),
      {.name = "input",
       .help = "An image, an .npy or IDX file, or a folder",
       .default_value = TextValue("random"),
       .words = {"random"},
       .text = kPath},
      Text("labels", "The inputs' classes, or the classes' names", kPath),
      Number("count", "How many of the inputs to use; all if left out",
             {1, kMaxInferenceInputs}),
      IntegerParam("seed", "Of random input", 1, 0, 4e9),
      WordParam("resize", "\"crop\" keeps an image's proportions",
                {"stretch", "crop"}),
      WordParam("normalize", "From pixels to values",
                {"auto", "raw", "unit", "signed", "imagenet", "caffe"}),
      PerChannel("mean", "In place of `normalize`: (pixel - mean) / std"),
      PerChannel("std", "See `mean`"),
      {.name = "layout",
       .help = "Of an image input; from its shape if left out",
       .words = {"nhwc", "nchw"}},
      WordParam("background", "Whether class 0 is a background class",
                {"auto", "first", "none"}),
      Number("first_label", "The label of the first real class", {0, 1e6}),
      Text("reference",
           "A model, or an .npy of the first output, to check against", kPath),
      Number("tolerance",
             "The check's relative error; by precision if left out",
             {0, 1e9, false}),
      Number("flops", "Operations for one input, to report gflops",
             {1, 1e18, false}),
      Only({"tensorrt"},
           Text("calibration", "A calibration cache, for int8", kPath), false),
  };
  for (ParamSpec& param : params) param.quiet = true;
  return params;
}

std::vector<ParamSpec> InferenceParams() {
  std::vector<ParamSpec> params = TaskParams();
  params.insert(
      params.end(),
      {
          Number("batch",
                 "Inputs in one inference; the model's own if left out",
                 {1, 65536}),
          Text("shape", "Sizes for dynamic inputs",
               "sizes, as \"1x3x224x224\" or \"ids:1x128,mask:1x128\""),
          DurationParam("interval",
                        "Starts an inference this often, as a camera would",
                        Seconds(1e-4), Seconds(60)),
          {.name = "dtype",
           .help = "TensorRT's precision; elsewhere it must be the model's own",
           .words = {"fp32", "fp16", "int8"}},
          Only({"litert", "edgetpu", "onnxruntime"}, ThreadsParam()),
          Only({"onnxruntime"}, WordParam("provider", "The execution provider",
                                          {"cpu", "cuda", "tensorrt"})),
          Only({"tensorrt"},
               Number("dla", "The DLA core to run on, in place of the GPU",
                      {0, 1})),
          Only({"edgetpu"}, Text("tpu", "Which Edge TPU; the first if left out",
                                 "a device, as \"usb\", \"pci\" or \"usb:1\"")),
      });
  for (ParamSpec& param : params) param.by_backend = true;
  return params;
}

bool IsTpuName(const std::string& name) {
  const size_t colon = name.find(':');
  const std::string kind = name.substr(0, colon);
  if (colon == std::string::npos) return kind == "usb" || kind == "pci";
  return (kind.empty() || kind == "usb" || kind == "pci") &&
         colon + 1 < name.size() &&
         name.find_first_not_of("0123456789", colon + 1) == std::string::npos;
}

absl::Status Check(const Params& params) {
  if ((params.Has("mean") || params.Has("std")) &&
      params.Text("normalize") != "auto")
    return absl::InvalidArgumentError(
        "`mean` and `std` take the place of `normalize`; leave one out");
  if (params.Has("tpu") && !IsTpuName(params.Text("tpu")))
    return absl::InvalidArgumentError(
        "tpu must be \"usb\" or \"pci\", with a number if there are several, "
        "as in \"usb:1\"");
  return absl::OkStatus();
}

const bool kRegistered = RegisterWorkload({
    .name = kInferenceWorkload,
    .summary = "A LiteRT or ONNX model, on the runtimes that a device has",
    .metrics = "inferences_per_s, top1, accuracy, output_error, cpu_operators",
    .backends = {"litert", "edgetpu", "onnxruntime", "tensorrt"},
    .params = InferenceParams(),
    // Only the runtime knows.
    .memory_bytes = [](const Params&, int) { return 0.0; },
    .check = Check,
});

}  // namespace

}  // namespace boardbench::inference
