#include "coordinator/inputs/networks/model.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>

#include <algorithm>
#include <cmath>

#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "common/base/status_macros.h"
#include "common/base/text.h"

namespace boardbench::networks {
namespace {

// Empty for indices and the like.
std::string PrecisionOf(const ElementType* type) {
  if (type == nullptr || type->kind == 'b') return "";
  if (type->is_float()) return type->bytes == 2 ? "fp16" : "fp32";
  return type->bytes == 1 ? "int8" : "";
}

absl::Status CheckEnds(const Model& model) {
  if (model.inputs.empty() || model.outputs.empty())
    return absl::InvalidArgumentError(
        "it has no inputs or no outputs; convert it again");
  for (const auto* ends : {&model.inputs, &model.outputs}) {
    for (const TensorSpec& tensor : *ends) {
      if (tensor.dims.size() > kMostDims || !std::isfinite(tensor.scale) ||
          tensor.scale < 0 || tensor.name != ValidUtf8(tensor.name) ||
          tensor.alias != ValidUtf8(tensor.alias)) {
        return absl::InvalidArgumentError(
            "one of its tensors is damaged; copy or convert it again");
      }
    }
  }
  for (const TensorSpec& input : model.inputs) {
    if (input.type != nullptr || input.text) continue;
    return absl::InvalidArgumentError(absl::StrCat(
        "its input \"", Printable(input.name),
        "\" is not a tensor of plain numbers or text; export the model "
        "without the steps that take lists or maps"));
  }
  return absl::OkStatus();
}

absl::StatusOr<Model> ParseAny(std::string_view bytes,
                               std::string_view signature) {
  const std::string_view mark = bytes.size() >= 8 ? bytes.substr(4, 4) : "";
  if (mark == "TFL3") return ParseLiteRtModel(bytes, signature);
  if (mark == "ORTM") return ParseOnnxModel(bytes, /*ort=*/true);
  // Every writer begins with field 1, the format's version.
  if (bytes.starts_with('\x08')) return ParseOnnxModel(bytes, /*ort=*/false);
  for (const inference::FormatReader& reader : inference::AllReaders()) {
    if (!reader.recognises(bytes)) continue;
    ASSIGN_OR_RETURN(const inference::Outline outline, reader.outline(bytes));
    return OutlinedModel(outline, reader.format);
  }
  if (bytes.empty())
    return absl::InvalidArgumentError("it is empty; copy it again");
  if (bytes.starts_with("version https://git-lfs"))
    return absl::InvalidArgumentError(
        "it is a Git LFS pointer; fetch the model with `git lfs pull`");
  return absl::InvalidArgumentError(
      "it is neither a LiteRT (.tflite) nor an ONNX model, nor in a built-in "
      "runtime's own format; `boardbench models convert` makes the first two "
      "from Keras, and `backend` names an outside runtime for others");
}

}  // namespace

void TensorSpec::AddSize(int64_t size, std::string_view size_name) {
  // Some exporters give these, or the batch's name, to sizes that have nothing
  // in common. The others could not be typed in a flag.
  const bool is_name = size <= 0 && size_name != "?" && size_name != "None" &&
                       size_name != "-1" &&
                       (size_names.empty() || size_name != size_names[0]) &&
                       size_name.find('=') == std::string_view::npos &&
                       size_name == Printable(size_name);
  dims.push_back(size > 0 ? size : -1);
  size_names.emplace_back(is_name ? size_name : "");
}

std::string TensorSpec::PlainName() const {
  if (!alias.empty()) return alias;
  // TensorFlow's converter turns "x" into "serving_default_x:0".
  absl::string_view plain = name;
  return absl::ConsumePrefix(&plain, "serving_default_") &&
                 absl::ConsumeSuffix(&plain, ":0")
             ? std::string(plain)
             : name;
}

bool TensorSpec::IsCalled(std::string_view given) const {
  return given == name || given == PlainName() ||
         absl::StrCat("serving_default_", AbslView(given), ":0") == name;
}

void WeightTally::Add(const ElementType* type, double count) {
  const std::string precision = PrecisionOf(type);
  if (!precision.empty() && count > 0) counts_[precision] += count;
}

std::string WeightTally::Precision(const Model& model) const {
  if (!counts_.empty())
    return std::ranges::max_element(
               counts_, {}, [](const auto& entry) { return entry.second; })
        ->first;
  const std::string own =
      model.inputs.empty() ? "" : PrecisionOf(model.inputs.front().type);
  return own.empty() ? "fp32" : own;
}

absl::StatusOr<Model> ParseModel(std::string_view bytes,
                                 const std::string& name,
                                 std::string_view signature) {
  absl::StatusOr<Model> model = ParseAny(bytes, signature);
  const absl::Status status = model.ok() ? CheckEnds(*model) : model.status();
  if (status.ok()) return model;
  return absl::InvalidArgumentError(
      absl::StrCat("cannot use the model ", name, ": ", status.message()));
}

absl::StatusOr<Model> ReadModel(const os::Path& path, const std::string& name,
                                std::string_view signature) {
  ASSIGN_OR_RETURN(const os::Fd fd, os::OpenFile(path, O_RDONLY | O_NONBLOCK));
  struct stat facts {};
  if (fstat(fd.get(), &facts) != 0) return os::FileError("read", path);
  if (!S_ISREG(facts.st_mode)) {
    return absl::InvalidArgumentError(
        absl::StrCat(name, " is not a file; name a .tflite or .onnx model"));
  }
  const auto size = static_cast<size_t>(facts.st_size);
  if (size == 0) return ParseModel("", name);
  void* mapped = mmap(nullptr, size, PROT_READ, MAP_PRIVATE, fd.get(), 0);
  if (mapped == MAP_FAILED) return os::FileError("read", path);
  absl::StatusOr<Model> model =
      ParseModel({static_cast<const char*>(mapped), size}, name, signature);
  munmap(mapped, size);
  return model;
}

}  // namespace boardbench::networks
