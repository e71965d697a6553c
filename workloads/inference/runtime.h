// What a model runtime declares. Each has a folder in runtimes/.
#ifndef BOARDBENCH_WORKLOADS_INFERENCE_RUNTIME_H_
#define BOARDBENCH_WORKLOADS_INFERENCE_RUNTIME_H_

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "workloads/catalog/param_spec.h"
#include "workloads/catalog/params.h"

namespace boardbench::inference {

// A format is called by its files' usual ending. These are the coordinator's
// own; a runtime may bring another, as outline.h says.
inline constexpr char kLiteRt[] = "tflite";
inline constexpr char kOnnx[] = "onnx";

// What decides whether a runtime can take a model, and at what precision.
struct ModelTraits {
  std::string format;
  // "fp32", "fp16" or "int8": that of most of its weights.
  std::string precision;
  // An ONNX model that has its own ranges for int8.
  bool quantized = false;
  size_t edgetpu_operators = 0;
  // An ONNX model in ONNX Runtime's own encoding.
  bool ort = false;
};

// A board's Python, for which `deploy --with` wants a runtime.
struct WheelRequest {
  std::string runtime;
  std::string architecture;
  // 6 for Python 3.6, and 27 for glibc 2.27.
  int python_minor = 0;
  int glibc_minor = 0;
  bool has_libedgetpu = false;

  // NOLINTNEXTLINE(modernize-use-nullptr): version 14 misreads the implied 0.
  auto operator<=>(const WheelRequest&) const = default;
};

struct RuntimeSpec {
  // The back end's name, and the folder's.
  std::string name;
  // Runtimes are listed, and a case's back ends run, in the order of this.
  int rank = 100;
  // Added to the workload's version. Raise it when only this runtime's stored
  // times stop comparing with new ones.
  uint32_t revision = 0;
  // A case without `backend` runs on it if its model has one of these.
  std::vector<std::string> formats;
  // These it takes only where a case asks for it, so that a suite does not gain
  // cases, or ways to fail, with a release.
  std::vector<std::string> formats_if_asked;
  // Whether it takes `threads`.
  bool threaded = false;
  // Its own, or shared with a runtime that declares it alike. One that is
  // `quiet` says what is computed, the others how.
  std::vector<catalog::ParamSpec> params;
  // Set if it runs compiled models, which no reference can: what the compiler
  // adds to a file's name. The file without it is the reference.
  std::string compiled_suffix;

  // Each may be null.
  absl::Status (*check_params)(const catalog::Params&) = nullptr;
  // The error is a clause about the model.
  absl::Status (*check_model)(const ModelTraits&) = nullptr;
  // Whether it can run a model that is not quantised in another precision.
  bool (*converts_to)(const std::string& precision,
                      const catalog::Params&) = nullptr;
  // In place of `dtype`, or else the model's own.
  absl::StatusOr<std::string> (*choose_precision)(
      const ModelTraits&, const catalog::Params&) = nullptr;
  // Requirements for pip, the best first: from its index, or the user's folder.
  std::vector<std::string> (*wheels)(const WheelRequest&,
                                     bool from_folder) = nullptr;
};

// Call from a namespace-scope initializer in the runtime's spec.cc.
bool RegisterRuntime(RuntimeSpec spec);

const std::vector<RuntimeSpec>& AllRuntimes();

// Those that have wheels.
std::vector<std::string> InstallableRuntimes();

// Whether it is a runtime's own parameter, and says how to run a model.
bool IsRuntimeSetting(const std::string& param);

// For any other name, what an outside runtime is taken to be.
const RuntimeSpec& RuntimeNamed(const std::string& name);

// `name` is the model's, for messages.
absl::Status CheckModelSuits(const ModelTraits& model, const std::string& name,
                             const RuntimeSpec& runtime);

// The first that has it among its `formats`, as one must: the runtime that runs
// such a model as a reference.
const RuntimeSpec& PlainRuntime(const std::string& format);

absl::StatusOr<std::string> ChoosePrecision(const ModelTraits& model,
                                            const RuntimeSpec& runtime,
                                            const catalog::Params& params);

}  // namespace boardbench::inference

#endif  // BOARDBENCH_WORKLOADS_INFERENCE_RUNTIME_H_
