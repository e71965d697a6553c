// A float ONNX model with the very weights of a quantised LiteRT one, so that
// TensorRT and an Edge TPU can run one network.
//
// General converters need TensorFlow, and either keep the quantisation or drop
// it together with the ReLU6 that MobileNet expresses only as a range.
#ifndef BOARDBENCH_COORDINATOR_MODELS_ONNX_TWIN_H_
#define BOARDBENCH_COORDINATOR_MODELS_ONNX_TWIN_H_

#include <string>
#include <string_view>

#include "absl/status/statusor.h"

namespace boardbench::models {

// The twin takes the model's image as NCHW from 0 to 1, and gives its outputs
// as real numbers. Unimplemented if the model needs more than MobileNet v2 and
// U-Net do.
absl::StatusOr<std::string> OnnxTwin(std::string_view model);

}  // namespace boardbench::models

#endif  // BOARDBENCH_COORDINATOR_MODELS_ONNX_TWIN_H_
