#include "coordinator/inputs/samples/shapes.h"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "common/base/status_macros.h"
#include "common/base/text.h"
#include "coordinator/inputs/samples/made_up.h"
#include "coordinator/inputs/samples/open_sizes.h"

namespace boardbench::samples {
namespace {

bool AreChannels(int64_t size) { return size == 1 || size == 3 || size == 4; }

absl::Status ApplyShape(absl::string_view entry, const networks::Model& model,
                        std::vector<ShapedInput>& inputs) {
  const size_t colon = entry.rfind(':');
  const std::string name(
      colon == absl::string_view::npos
          ? ""
          : absl::StripAsciiWhitespace(entry.substr(0, colon)));
  ShapedInput* input = &inputs.front();
  if (!name.empty() || inputs.size() > 1) {
    ASSIGN_OR_RETURN(const size_t place, FindInput(model, "shape", name));
    input = &inputs[place];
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

absl::Status ApplySize(const std::string& name, int64_t size, Shapes& shapes) {
  std::set<std::string> names;
  for (const ShapedInput& input : shapes.inputs)
    names.insert(input.spec.size_names.begin(), input.spec.size_names.end());
  names.erase("");
  if (!names.contains(name)) {
    return absl::InvalidArgumentError(absl::StrCat(
        "`sizes` has \"", Printable(name),
        "\", but no input has a size of that name; ",
        names.empty() ? "this model names none, so use `shape` or `batch`"
                      : SuggestName(name, {names.begin(), names.end()})));
  }
  if (NamedSizes(shapes).emplace(name, size).first->second != size) {
    return absl::InvalidArgumentError(absl::StrCat(
        "`sizes` and `shape` differ on \"", name, "\"; leave one out"));
  }
  SetNamedSize(name, size, shapes);
  return absl::OkStatus();
}

bool SaysBatch(const std::string& name) {
  return absl::StrContains(absl::AsciiStrToLower(name), "batch");
}

// Whether its name, if it has one, lets an input's first size be the batch.
bool NameSuitsBatch(const ShapedInput& input, const Shapes& shapes) {
  const std::string name = input.SizeName(0);
  if (SaysBatch(name)) return true;
  if (std::ranges::any_of(input.spec.size_names, SaysBatch)) return false;
  // Such as "N", or what a converter numbers.
  if (name.size() <= 1 || name.starts_with("unk__")) return true;
  const bool is_signal = input.dims.size() == 1 && input.spec.is_real() &&
                         shapes.inputs.size() == 1;
  return !is_signal &&
         std::ranges::none_of(shapes.inputs, [&](const ShapedInput& other) {
           const std::vector<std::string>& names = other.spec.size_names;
           return names.size() > 1 && other.spec.dims[0] <= 1 &&
                  std::find(names.begin() + 1, names.end(), name) !=
                      names.end();
         });
}

// Sets `batched` where the first size may be the batch. It comes after `shape`,
// which makes a list one item, and before `sizes`, which does not.
void MarkBatches(Shapes& shapes) {
  for (ShapedInput& input : shapes.inputs) {
    const networks::Dims& dims = input.dims;
    const bool is_lone_image = dims.size() == 3 && dims[0] > 4 && dims[2] == 3;
    input.batched =
        (dims.size() == 1 ? IsOpen(dims[0]) && input.source.dims.empty()
                          : !dims.empty() && !is_lone_image) &&
        NameSuitsBatch(input, shapes);
  }
}

// Empty if the batch has none.
std::string BatchName(const Shapes& shapes) {
  for (const ShapedInput& input : shapes.inputs) {
    const auto name = std::ranges::find_if(input.spec.size_names, SaysBatch);
    if (name != input.spec.size_names.end()) return *name;
  }
  const auto leader =
      std::ranges::find_if(shapes.inputs, &ShapedInput::batched);
  return leader == shapes.inputs.end() ? "" : leader->SizeName(0);
}

absl::Status ChooseBatch(const networks::Model& model,
                         const catalog::Params& params, Shapes& shapes) {
  const std::string name = BatchName(shapes);
  for (ShapedInput& input : shapes.inputs) {
    // It has the batch on another axis.
    if (!name.empty() && input.SizeName(0) != name &&
        std::ranges::count(input.spec.size_names, name) > 0)
      input.batched = false;
  }
  const auto leader =
      std::ranges::find_if(shapes.inputs, &ShapedInput::batched);
  const bool has_leader = leader != shapes.inputs.end();
  const int64_t named = NamedSizes(shapes)[name];
  const int64_t own =
      !IsOpen(named) && (has_leader || shapes.inputs.front().dims.size() > 1)
          ? named
      : has_leader ? std::max<int64_t>(leader->dims[0], 1)
                   : 1;
  shapes.batch = params.Has("batch") ? params.Integer("batch") : own;
  if (!IsOpen(named) && shapes.batch != own)
    return absl::InvalidArgumentError(
        "`batch` and `shape` or `sizes` give different batches; leave one out");
  if (!has_leader && name.empty() && shapes.batch != 1)
    return absl::InvalidArgumentError(
        "the model's inputs have no batch dimension; leave `batch` out");
  if (model.edgetpu_operators > 0 && shapes.batch != own)
    return absl::InvalidArgumentError(
        "an Edge TPU takes one input at a time; leave `batch` out");
  for (ShapedInput& input : shapes.inputs) {
    input.batched =
        input.batched && (IsOpen(input.dims[0]) || input.dims[0] == own);
    if (!input.batched) continue;
    if (!IsOpen(input.dims[0]) && shapes.batch != own) {
      if (input.dims != input.spec.dims)
        return absl::InvalidArgumentError(
            "`batch` and `shape` give different batches; leave one out");
      // LiteRT can resize most models that were converted for one batch.
      if (model.format != inference::kLiteRt) {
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
         (!AreChannels(item[2]) || model.format != inference::kLiteRt);
}

// The sizes of the input's own file or list, for as many of the last
// dimensions.
absl::StatusOr<networks::Dims> SizesOfSource(const ShapedInput& input,
                                             const InputSet& set) {
  const Source& source = input.source;
  if (source.kind == Source::Kind::kArray) return source.array->dims;
  if (source.kind != Source::Kind::kImages) return source.dims;
  ASSIGN_OR_RETURN(const std::string bytes,
                   os::ReadFile(set.folder / set.images.front()));
  ASSIGN_OR_RETURN(const ImageSize size,
                   MeasureImage(bytes, set.images.front()));
  if (input.planar || input.Item().size() == 2)
    return networks::Dims{size.height, size.width};
  return networks::Dims{size.height, size.width, size.channels};
}

absl::Status CloseBySource(const InputSet& set, ShapedInput& input) {
  if (!input.is_open()) return absl::OkStatus();
  ASSIGN_OR_RETURN(const networks::Dims sizes, SizesOfSource(input, set));
  if (input.dims.empty() && input.source.kind != Source::Kind::kImages)
    input.dims = sizes;
  for (size_t back = 1; back <= std::min(sizes.size(), input.dims.size());
       ++back) {
    int64_t& size = input.dims[input.dims.size() - back];
    if (IsOpen(size)) size = sizes[sizes.size() - back];
  }
  return absl::OkStatus();
}

absl::Status Finish(ShapedInput& input) {
  constexpr size_t kUsualTextBytes = 1024;
  const size_t width =
      input.spec.text ? kUsualTextBytes : input.spec.type->bytes;
  if (networks::ElementCount(input.dims) * static_cast<double>(width) >
      kMaxInputBytes) {
    return absl::InvalidArgumentError(
        absl::StrCat(Title(input.spec), " of ", networks::DimsText(input.dims),
                     " would take more than ", FormatBytes(kMaxInputBytes),
                     "; lower `batch`, `sizes` or `shape`"));
  }
  const networks::Dims item = input.Item();
  if (item.size() == 2) input.image = {item[0], item[1], 1};
  if (item.size() == 3)
    input.image = input.planar ? ImageSize{item[1], item[2], item[0]}
                               : ImageSize{item[0], item[1], item[2]};
  return absl::OkStatus();
}

}  // namespace

bool ShapedInput::is_open() const {
  // One given number is a scalar.
  if (spec.shapeless && dims.empty())
    return source.kind != Source::Kind::kGiven || !source.dims.empty();
  return std::ranges::any_of(dims, IsOpen);
}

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
                                    const InputSet& set, Needs needs) {
  ASSIGN_OR_RETURN(std::vector<Source> sources,
                   ChooseSources(model, params, set, needs));
  Shapes shapes;
  for (const networks::TensorSpec& spec : model.inputs)
    shapes.inputs.push_back({.spec = spec,
                             .source = std::move(sources[shapes.inputs.size()]),
                             .dims = spec.dims});
  for (const absl::string_view entry :
       absl::StrSplit(params.Text("shape"), ',', absl::SkipWhitespace()))
    RETURN_IF_ERROR(ApplyShape(entry, model, shapes.inputs));
  MarkBatches(shapes);
  for (const auto& [name, size] : params.Table("sizes"))
    RETURN_IF_ERROR(
        ApplySize(name, static_cast<int64_t>(size.number_value()), shapes));
  RETURN_IF_ERROR(ChooseBatch(model, params, shapes));
  for (ShapedInput& input : shapes.inputs) {
    // The layout, and so an image's sizes, depend on where the channels are.
    if (input.source.kind == Source::Kind::kImages) CloseImpliedSizes(shapes);
    input.planar = IsPlanar(input.Item(), model, params);
    RETURN_IF_ERROR(CloseBySource(set, input));
  }
  SetNamedSize(BatchName(shapes), shapes.batch, shapes);
  CloseImpliedSizes(shapes);
  for (ShapedInput& input : shapes.inputs)
    input.planar = IsPlanar(input.Item(), model, params);
  SuggestSizes(params.Text("shape"), shapes, needs);
  MakeUpValues(shapes, needs);
  RETURN_IF_ERROR(needs.status());
  for (ShapedInput& input : shapes.inputs) RETURN_IF_ERROR(Finish(input));
  return shapes;
}

}  // namespace boardbench::samples
