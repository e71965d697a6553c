#include "coordinator/inputs/samples/shapes.h"

#include <algorithm>
#include <map>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "common/base/status_macros.h"
#include "common/base/text.h"

namespace boardbench::samples {
namespace {

bool IsOpen(int64_t size) { return size <= 0; }
bool AreChannels(int64_t size) { return size == 1 || size == 3 || size == 4; }

std::string Title(const networks::TensorSpec& spec) {
  return absl::StrCat("the model's input \"", Printable(spec.name), "\"");
}

absl::Status ApplyShape(absl::string_view entry,
                        std::vector<ShapedInput>& inputs) {
  std::vector<std::string> names;
  names.reserve(inputs.size());
  for (const ShapedInput& input : inputs) names.push_back(input.spec.name);
  const size_t colon = entry.rfind(':');
  const std::string name(
      colon == absl::string_view::npos
          ? ""
          : absl::StripAsciiWhitespace(entry.substr(0, colon)));
  auto input = std::ranges::find_if(inputs, [&](const ShapedInput& each) {
    return each.spec.name == name ||
           each.spec.name == "serving_default_" + name + ":0";
  });
  if (name.empty() && inputs.size() == 1) input = inputs.begin();
  if (input == inputs.end()) {
    return absl::InvalidArgumentError(
        absl::StrCat("`shape` needs NAME:SIZES with the name of an input; ",
                     SuggestName(name, names)));
  }
  networks::Dims dims;
  for (const absl::string_view size :
       absl::StrSplit(entry.substr(colon + 1), 'x')) {
    if (!absl::SimpleAtoi(size, &dims.emplace_back()) || IsOpen(dims.back()))
      return absl::InvalidArgumentError(
          "`shape` needs sizes such as \"1x3x224x224\"");
  }
  if (!input->spec.shapeless &&
      !std::ranges::equal(dims, input->spec.dims,
                          [](int64_t given, int64_t own) {
                            return IsOpen(own) || given == own;
                          })) {
    return absl::InvalidArgumentError(
        absl::StrCat("`shape` gives ", networks::DimsText(dims), ", but ",
                     Title(input->spec), " has the shape ",
                     networks::DimsText(input->spec.dims),
                     "; only a size shown as ? can be chosen"));
  }
  input->dims = dims;
  return absl::OkStatus();
}

bool MayHaveBatch(const ShapedInput& input) {
  const networks::Dims& dims = input.dims;
  if (dims.size() <= 1) return dims.size() == 1 && IsOpen(dims[0]);
  const bool is_lone_image = dims.size() == 3 && dims[0] > 4 && dims[2] == 3;
  return !is_lone_image;
}

absl::Status ChooseBatch(const networks::Model& model,
                         const catalog::Params& params, Shapes& shapes) {
  const auto leader = std::ranges::find_if(shapes.inputs, MayHaveBatch);
  const int64_t own =
      leader == shapes.inputs.end() ? 1 : std::max<int64_t>(leader->dims[0], 1);
  shapes.batch = params.Has("batch") ? params.Integer("batch") : own;
  if (leader == shapes.inputs.end() && shapes.batch != 1)
    return absl::InvalidArgumentError(
        "the model's inputs have no batch dimension; leave `batch` out");
  if (model.edgetpu_operators > 0 && shapes.batch != own)
    return absl::InvalidArgumentError(
        "an Edge TPU takes one input at a time; leave `batch` out");
  for (ShapedInput& input : shapes.inputs) {
    input.batched =
        MayHaveBatch(input) && (IsOpen(input.dims[0]) || input.dims[0] == own);
    if (!input.batched) continue;
    if (!IsOpen(input.dims[0]) && shapes.batch != own) {
      if (input.dims != input.spec.dims)
        return absl::InvalidArgumentError(
            "`batch` and `shape` give different batches; leave one out");
      // LiteRT can resize most models that were converted for one batch.
      if (model.format == inference::ModelFormat::kOnnx) {
        return absl::InvalidArgumentError(absl::StrCat(
            Title(input.spec), " has a fixed batch of ", own,
            "; leave `batch` out, or export the model with a dynamic one"));
      }
    }
    input.dims[0] = shapes.batch;
  }
  return absl::OkStatus();
}

bool IsPlanar(const networks::Dims& item, const networks::Model& model,
              const catalog::Params& params) {
  if (item.size() != 3) return false;
  if (params.Has("layout")) return params.Text("layout") == "nchw";
  return AreChannels(item[0]) &&
         (!AreChannels(item[2]) ||
          model.format == inference::ModelFormat::kOnnx);
}

// The sizes of the input's own file, for as many of the last dimensions.
absl::StatusOr<networks::Dims> SizesOfFile(const ShapedInput& input,
                                           const Array* array,
                                           const InputSet& set) {
  if (array != nullptr) return array->dims;
  if (set.images.empty()) return networks::Dims();
  ASSIGN_OR_RETURN(const std::string bytes,
                   os::ReadFile(set.folder / set.images.front()));
  ASSIGN_OR_RETURN(const ImageSize size,
                   MeasureImage(bytes, set.images.front()));
  if (input.planar || input.Item().size() == 2)
    return networks::Dims{size.height, size.width};
  return networks::Dims{size.height, size.width, size.channels};
}

absl::Status CloseSizes(const Array* array, const InputSet& set,
                        ShapedInput& input) {
  const bool shapeless = input.spec.shapeless && input.dims.empty();
  if (!shapeless && std::ranges::none_of(input.dims, IsOpen))
    return absl::OkStatus();
  ASSIGN_OR_RETURN(const networks::Dims sizes, SizesOfFile(input, array, set));
  for (size_t back = 1; back <= std::min(sizes.size(), input.dims.size());
       ++back) {
    int64_t& size = input.dims[input.dims.size() - back];
    if (IsOpen(size)) size = sizes[sizes.size() - back];
  }
  if (!shapeless && std::ranges::none_of(input.dims, IsOpen))
    return absl::OkStatus();
  return absl::InvalidArgumentError(
      absl::StrCat(Title(input.spec), " has the dynamic shape ",
                   shapeless ? "?" : networks::DimsText(input.dims),
                   ", and the time depends on it; choose the sizes with "
                   "`shape`, such as \"1x3x224x224\""));
}

}  // namespace

networks::Dims ShapedInput::PlainItem() const {
  if (!image) return Item();
  networks::Dims plain = {image->height, image->width};
  if (image->channels > 1) plain.push_back(image->channels);
  return plain;
}

networks::Dims Shapes::PlainItem(const networks::TensorSpec& output) const {
  if (output.shapeless) return {-1};
  networks::Dims item = output.dims;
  const bool batched =
      item.size() > 1 && (IsOpen(item[0]) || item[0] == 1 || item[0] == batch);
  if (batched) item.erase(item.begin());
  // Converters may move an input's channels and leave the output's.
  if (inputs.front().planar && item.size() == 3 && item[0] != item[1] &&
      (item[0] < item[2] || item[1] == item[2]))
    std::rotate(item.begin(), item.begin() + 1, item.end());
  return networks::Squeezed(item);
}

absl::StatusOr<Shapes> ChooseShapes(const networks::Model& model,
                                    const catalog::Params& params,
                                    const InputSet& set) {
  Shapes shapes;
  for (const networks::TensorSpec& spec : model.inputs)
    shapes.inputs.push_back({.spec = spec, .dims = spec.dims});
  for (const absl::string_view entry :
       absl::StrSplit(params.Text("shape"), ',', absl::SkipWhitespace()))
    RETURN_IF_ERROR(ApplyShape(entry, shapes.inputs));
  RETURN_IF_ERROR(ChooseBatch(model, params, shapes));
  for (size_t i = 0; i < shapes.inputs.size(); ++i) {
    ShapedInput& input = shapes.inputs[i];
    input.planar = IsPlanar(input.Item(), model, params);
    ASSIGN_OR_RETURN(const Array* array,
                     set.ArrayFor(input.spec.name, i, shapes.inputs.size()));
    RETURN_IF_ERROR(CloseSizes(array, set, input));
    if (networks::ElementCount(input.dims) *
            static_cast<double>(input.spec.type->bytes) >
        kMaxInputBytes) {
      return absl::InvalidArgumentError(absl::StrCat(
          Title(input.spec), " of ", networks::DimsText(input.dims),
          " would take more than ", FormatBytes(kMaxInputBytes),
          "; lower `batch` or `shape`"));
    }
    const networks::Dims item = input.Item();
    if (item.size() == 2) input.image = {item[0], item[1], 1};
    if (item.size() == 3)
      input.image = input.planar ? ImageSize{item[1], item[2], item[0]}
                                 : ImageSize{item[0], item[1], item[2]};
  }
  return shapes;
}

}  // namespace boardbench::samples
