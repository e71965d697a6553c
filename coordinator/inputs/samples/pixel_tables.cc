#include "coordinator/inputs/samples/pixel_tables.h"

#include <cmath>
#include <utility>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "common/base/param_text.h"
#include "common/base/status_macros.h"
#include "common/base/text.h"

namespace boardbench::samples {
namespace {

// (pixel - mean) / deviation, each with one number or one for each channel.
struct Normalization {
  std::vector<double> means = {0};
  std::vector<double> deviations = {1};
};

absl::StatusOr<std::vector<double>> Numbers(const catalog::Params& params,
                                            const std::string& key,
                                            double absent) {
  if (!params.Has(key)) return std::vector{absent};
  std::vector<double> numbers;
  const std::string text = ParamText(params.Find(key));
  for (const absl::string_view word : absl::StrSplit(text, ',')) {
    double& number = numbers.emplace_back();
    if (!absl::SimpleAtod(word, &number) || !std::isfinite(number) ||
        (key == "std" && number == 0)) {
      return absl::InvalidArgumentError(
          absl::StrCat("`", key,
                       "` needs one number, or one for each channel as in "
                       "\"58.4, 57.1, 57.4\"; `std` cannot be 0"));
    }
  }
  return numbers;
}

absl::StatusOr<Normalization> ChooseNormalization(
    const catalog::Params& params) {
  const std::string& scheme = params.Text("normalize");
  if (params.Has("mean") || params.Has("std")) {
    Normalization own;
    ASSIGN_OR_RETURN(own.means, Numbers(params, "mean", 0));
    ASSIGN_OR_RETURN(own.deviations, Numbers(params, "std", 1));
    return own;
  }
  if (scheme == "raw") return Normalization{};
  if (scheme == "signed") return Normalization{{127.5}, {127.5}};
  if (scheme == "imagenet")
    return Normalization{{123.675, 116.28, 103.53}, {58.395, 57.12, 57.375}};
  if (scheme == "caffe") return Normalization{{103.939, 116.779, 123.68}, {1}};
  return Normalization{{0}, {255}};
}

// What an integer input takes when nothing is asked for.
double StoredPixel(int pixel, const networks::TensorSpec& tensor, bool random) {
  const networks::ElementType& type = *tensor.type;
  if (tensor.scale > 0 || type.bytes == 1)
    return type.Lowest() + pixel * (type.Highest() - type.Lowest()) / 255;
  // These are indices or masks, for which larger numbers may be out of range.
  return random ? pixel % 2 : pixel;
}

}  // namespace

bool AsksToNormalize(const catalog::Params& params) {
  return params.Text("normalize") != "auto" || params.Has("mean") ||
         params.Has("std");
}

void AppendQuantized(double value, const networks::TensorSpec& tensor,
                     std::string& out) {
  tensor.type->Append(tensor.scale > 0
                          ? std::nearbyint(value / tensor.scale) +
                                static_cast<double>(tensor.zero_point)
                          : value,
                      out);
}

void TakeValuesOf(const PixelTables& other_tables,
                  const networks::TensorSpec& other,
                  const networks::TensorSpec& tensor, PixelTables& tables) {
  if (other_tables.by_channel.empty() || !other.is_real() ||
      !tensor.is_real() || (other.scale == 0 && tensor.scale == 0))
    return;
  const std::string& stored = other_tables.by_channel.front();
  std::string table;
  for (size_t at = 0; at < stored.size(); at += other.type->bytes) {
    double value = other.type->Read(&stored[at]);
    if (other.scale > 0)
      value = (value - static_cast<double>(other.zero_point)) * other.scale;
    AppendQuantized(value, tensor, table);
  }
  for (std::string& channel : tables.by_channel) channel = table;
}

absl::StatusOr<PixelTables> MakePixelTables(const ShapedInput& input,
                                            const catalog::Params& params) {
  const bool random = input.source.kind == Source::Kind::kRandom;
  const networks::TensorSpec& tensor = input.spec;
  const size_t channels = input.image ? input.image->channels : 1;
  const bool takes_reals = tensor.type->is_float() || tensor.scale > 0;
  const bool asked = AsksToNormalize(params);
  if (asked && !takes_reals && !random && params.Text("normalize") != "raw") {
    return absl::InvalidArgumentError(absl::StrCat(
        "the model's input \"", Printable(tensor.name),
        "\" takes whole numbers with no scale, so it cannot be normalised; "
        "leave `normalize`, `mean` and `std` out for it"));
  }
  ASSIGN_OR_RETURN(const Normalization rule, ChooseNormalization(params));
  for (const size_t given : {rule.means.size(), rule.deviations.size()}) {
    if (given == 1 || given == channels) continue;
    return absl::InvalidArgumentError(absl::StrCat(
        "this normalisation is for ", given,
        " channels, and the model's input \"", Printable(tensor.name),
        "\" has ", channels, "; check `normalize` and `layout`"));
  }
  const bool as_stored = !takes_reals || (!asked && !tensor.type->is_float());
  PixelTables tables{.reverse_channels = params.Text("normalize") == "caffe"};
  // Channels that are alike and stay in place need only one table.
  const bool alike =
      rule.means.size() == 1 && rule.deviations.size() == 1 && !input.planar;
  for (size_t channel = 0; channel < (alike ? 1 : channels); ++channel) {
    std::string& table = tables.by_channel.emplace_back();
    for (int pixel = 0; pixel < 256; ++pixel) {
      if (as_stored) {
        tensor.type->Append(StoredPixel(pixel, tensor, random), table);
      } else {
        AppendQuantized((pixel - rule.means[channel % rule.means.size()]) /
                            rule.deviations[channel % rule.deviations.size()],
                        tensor, table);
      }
    }
  }
  return tables;
}

std::map<std::string, PixelTables> OtherRanges(const ShapedInput& input,
                                               const catalog::Params& params) {
  std::map<std::string, PixelTables> others;
  if (AsksToNormalize(params) || !input.spec.type->is_float()) return others;
  for (const char* scheme : {"raw", "signed", "imagenet", "caffe"}) {
    google::protobuf::Struct asked;
    (*asked.mutable_fields())["normalize"] = catalog::TextValue(scheme);
    auto tables = MakePixelTables(input, catalog::Params(asked));
    if (tables.ok()) others[scheme] = *std::move(tables);
  }
  return others;
}

}  // namespace boardbench::samples
