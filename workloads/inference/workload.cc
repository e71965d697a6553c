#include "workloads/inference/workload.h"

#include <algorithm>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "common/base/credible_streams.h"
#include "common/base/status_macros.h"
#include "common/base/text.h"
#include "workloads/catalog/expected.h"
#include "workloads/catalog/outside.h"
#include "workloads/catalog/scores.h"
#include "workloads/inference/runtime.h"

namespace boardbench::inference {
namespace {

using Files = catalog::ParamSpec::Files;

constexpr char kPath[] = "a path, relative to the suite";

catalog::ParamSpec Path(std::string name, std::string help, Files names) {
  return {.name = std::move(name),
          .help = std::move(help),
          .text = kPath,
          .names = names};
}

// A case keeps its history when it is given a bar to clear, or no profile.
catalog::ParamSpec OutsideIdentity(catalog::ParamSpec spec) {
  spec.identity = [](const catalog::ParamValue&) {
    return std::optional<catalog::ParamValue>();
  };
  return spec;
}

catalog::ParamSpec Text(std::string name, std::string help, std::string text) {
  return {.name = std::move(name),
          .help = std::move(help),
          .text = std::move(text)};
}

catalog::ParamSpec Number(std::string name, std::string help,
                          catalog::ParamSpec::Range range) {
  return {.name = std::move(name), .help = std::move(help), .range = range};
}

void AddRuntimesOwn(bool quiet, std::vector<catalog::ParamSpec>& params) {
  for (const RuntimeSpec& runtime : AllRuntimes()) {
    for (catalog::ParamSpec param : runtime.params) {
      if (param.quiet != quiet) continue;
      param.variant = !quiet;
      auto known =
          std::ranges::find(params, param.name, &catalog::ParamSpec::name);
      if (known == params.end()) known = params.insert(known, std::move(param));
      known->backends.push_back(runtime.name);
    }
  }
}

catalog::ParamSpec RuntimeThreads() {
  catalog::ParamSpec threads = catalog::ThreadsParam();
  threads.backends.clear();
  for (const RuntimeSpec& runtime : AllRuntimes()) {
    if (runtime.threaded) threads.backends.push_back(runtime.name);
  }
  threads.backends.emplace_back(catalog::kAnyOutsideRuntime);
  return threads;
}

catalog::ParamSpec PerChannel(std::string name, std::string help) {
  catalog::ParamSpec spec =
      Number(std::move(name), std::move(help), {-1e9, 1e9, false});
  spec.text = "numbers for the channels, as \"123.7, 116.3, 103.5\"";
  return spec;
}

catalog::ParamSpec Sizes() {
  catalog::ParamSpec spec = Number(
      "sizes", "Dynamic sizes, by the model's names for them", {1, INT32_MAX});
  spec.shape = catalog::ParamSpec::Shape::kTable;
  return spec;
}

absl::Status CheckValue(const std::string& key,
                        const catalog::ParamValue& value) {
  for (const catalog::ParamValue& item : value.list_value().values())
    RETURN_IF_ERROR(CheckValue(key, item));
  if (value.has_struct_value() || absl::StrContains(value.string_value(), '\0'))
    return absl::InvalidArgumentError(
        "give a number, true, false, text or a list; an input's name needs "
        "quotes if it has a dot");
  return absl::OkStatus();
}

catalog::ParamSpec Values() {
  return {.name = "values",
          .help = "Fixes inputs, by their names",
          .text = "a number, a list or text",
          .shape = catalog::ParamSpec::Shape::kTable,
          .quiet = true,
          .check_item = CheckValue};
}

// What is computed, and how it is checked. A label shows these only where it
// must.
std::vector<catalog::ParamSpec> TaskParams() {
  std::vector<catalog::ParamSpec> params = {
      {.name = "model",
       .help = "A LiteRT (.tflite) or ONNX (.onnx, .ort) model, or one in its "
               "runtime's own format",
       .text = kPath,
       .required = true,
       .names = Files::kWork},
      {.name = "weights",
       .help = "The file of a model's weights; its .bin, if any, if left out",
       .text = kPath,
       .backends = {catalog::kAnyOutsideRuntime},
       .names = Files::kWork},
      Text("signature",
           "Which of a LiteRT model's to time; serving_default if left out",
           "a name"),
      Text("task", "Results of one task are set side by side", "a name"),
      Text("network", "Says which files hold the same architecture and weights",
           "a name"),
      {.name = "input",
       .help = "An image, an .npy or IDX file, lines of text, or a folder",
       .default_value = catalog::TextValue("random"),
       .words = {"random"},
       .text = kPath,
       .names = Files::kInputs},
      Path("labels",
           "The inputs' classes, boxes or masks, or the classes' names",
           Files::kInputs),
      Number("count", "How many of the inputs to use; all if left out",
             {1, kMaxInferenceInputs}),
      catalog::IntegerParam("seed", "Of random input", 1, 0, 4e9),
      catalog::WordParam("resize", "The last two keep an image's proportions",
                         {"stretch", "crop", "letterbox"}),
      catalog::WordParam(
          "normalize", "From pixels to values",
          {"auto", "raw", "unit", "signed", "imagenet", "caffe"}),
      PerChannel("mean", "In place of `normalize`: (pixel - mean) / std"),
      PerChannel("std", "See `mean`"),
      {.name = "layout",
       .help = "Of an image input; from its shape if left out",
       .words = {"nhwc", "nchw"}},
      catalog::WordParam("background", "Whether class 0 is a background class",
                         {"auto", "first", "none"}),
      Number("first_label", "The label of the first real class", {0, 1e6}),
      {.name = "class_names",
       .help = "A detector's classes, in the order of its numbers",
       .words = {"labels", "coco80", "coco90"},
       .text = kPath,
       .names = Files::kWork},
      {.name = "corners",
       .help =
           "Which comes first in an SSD's boxes; by its outputs if left out",
       .words = {"yx", "xy"}},
      Path("reference",
           "A model, or an .npy of the first output, to check against",
           Files::kWork),
      Number("tolerance",
             "The check's relative error; from the model itself if left out",
             {0, 1e9, false}),
      Number("flops", "Operations for one input, to report gflops",
             {1, 1e18, false}),
  };
  for (catalog::ParamSpec& param : params) param.quiet = true;
  AddRuntimesOwn(/*quiet=*/true, params);
  return params;
}

std::vector<catalog::ParamSpec> InferenceParams() {
  std::vector<catalog::ParamSpec> params = TaskParams();
  params.insert(
      params.end(),
      {
          Number("batch",
                 "Inputs in one inference; the model's own if left out",
                 {1, 65536}),
          Text("shape", "Sizes for dynamic inputs",
               "sizes, as \"1x3x224x224\" or \"ids:1x128,mask:1x128\""),
          catalog::DurationParam("interval",
                                 "A frame arrives this often, as from a camera",
                                 Seconds(1e-4), Seconds(60)),
          {.name = "streams",
           .help = "Instances at once; \"max\" finds the most that keep up",
           .range = catalog::ParamSpec::Range{1, kMaxStreams},
           .words = {"max"}},
          {.name = "dtype",
           .help = "The precision to compute in, where a runtime has a choice",
           .words = {"fp32", "fp16", "int8"}},
          RuntimeThreads(),
      });
  AddRuntimesOwn(/*quiet=*/false, params);
  for (catalog::ParamSpec& param : params) param.by_backend = true;
  params.insert(
      params.end(),
      {Sizes(), Values(), OutsideIdentity(catalog::ExpectParam()),
       OutsideIdentity({.name = "profile",
                        .help = "Times the layers too; true if left out",
                        .flag = true,
                        .quiet = true})});
  return params;
}

absl::Status Check(const catalog::Params& params) {
  if ((params.Has("mean") || params.Has("std")) &&
      params.Text("normalize") != "auto")
    return absl::InvalidArgumentError(
        "`mean` and `std` take the place of `normalize`; leave one out");
  if (params.Text("streams") == "max" && !params.Has("interval"))
    return absl::InvalidArgumentError(
        "streams = \"max\" needs a rate to keep up with; add one, such as "
        "interval = \"33ms\" for 30 frames a second");
  if (params.Has("class_names") && params.Has("first_label"))
    return absl::InvalidArgumentError(
        "`class_names` takes the place of `first_label`; leave one out");
  std::vector<std::string> checkable = {"top1", "output_error",
                                        "cpu_operators"};
  for (const catalog::ScoreSpec& score : catalog::kScores)
    checkable.emplace_back(score.name);
  for (const auto& [name, entry] : params.Table("expect")) {
    const auto& bounds = entry.struct_value().fields();
    const double least =
        (bounds.contains("min") ? bounds.at("min") : entry).number_value();
    if (least > 1 &&
        std::ranges::any_of(catalog::kScores,
                            [&name = name](const catalog::ScoreSpec& score) {
                              return score.name == name;
                            })) {
      return absl::InvalidArgumentError(
          absl::StrCat(name, " is a share from 0 to 1; for ", least,
                       "%, expect ", least / 100));
    }
    if (std::ranges::count(checkable, name) > 0) continue;
    return absl::InvalidArgumentError(absl::StrCat(
        "expect names \"", name, "\", which is no metric of a model's output; ",
        SuggestName(name, checkable)));
  }
  for (const RuntimeSpec& runtime : AllRuntimes()) {
    if (runtime.check_params != nullptr)
      RETURN_IF_ERROR(runtime.check_params(params));
  }
  return absl::OkStatus();
}

}  // namespace

catalog::WorkloadSpec InferenceWorkload() {
  catalog::WorkloadSpec spec{
      .name = "inference",
      .role = catalog::WorkloadRole::kModel,
      .summary = "A LiteRT or ONNX model, on the runtimes that a device has",
      .metrics =
          "inferences_per_s, top1, accuracy, map50, map50_95, mean_iou, "
          "agreement, output_error, cpu_operators, dropped_frames, "
          "stream_fps, max_streams",
      .params = InferenceParams(),
      // Only the runtime knows.
      .memory_bytes = [](const catalog::Params&, int) { return 0.0; },
      .check = Check,
  };
  for (const RuntimeSpec& runtime : AllRuntimes()) {
    spec.backends.push_back(runtime.name);
    spec.revisions[runtime.name] = runtime.revision;
  }
  return spec;
}

}  // namespace boardbench::inference
