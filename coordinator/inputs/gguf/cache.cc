#include "coordinator/inputs/gguf/cache.h"

#include <algorithm>
#include <cstdint>
#include <set>
#include <string>
#include <utility>

#include "absl/strings/str_cat.h"

namespace boardbench::gguf {
namespace {

constexpr double kKeyValueElementBytes = 2;
constexpr double kStateElementBytes = 4;
// A window's cache also has room for one batch of the prompt.
constexpr double kBatchTokens = 512;

// One layer in so many looks all the way back. These files seldom say so.
constexpr std::pair<const char*, uint32_t> kWindowPeriods[] = {
    {"gemma2", 2},  {"gemma3", 6}, {"gemma3n", 5}, {"cohere2", 4},
    {"gpt-oss", 2}, {"olmo2", 4},  {"exaone4", 4}};

class LayerReader {
 public:
  explicit LayerReader(const std::vector<Header>& parts)
      : header_(parts.front()),
        architecture_(header_.Text("general.architecture")) {
    for (const Header& part : parts) {
      for (const Tensor& tensor : part.tensors) tensors_.insert(tensor.name);
    }
  }

  LayerCache Read(size_t layer, size_t layers) const {
    LayerCache cache{.state_bytes = kStateElementBytes * StateElements(layer)};
    // A hybrid may give one count of heads for both its kinds of layer.
    if (cache.state_bytes > 0 && !Has(layer, "attn_output")) return cache;
    const bool slides = Slides(layer);
    cache.bytes_a_token =
        kKeyValueElementBytes * KeyValueElements(layer, slides);
    cache.window = slides ? Own("attention.sliding_window") : 0;
    cache.borrows = static_cast<double>(layers - layer) <=
                    Own("attention.shared_kv_layers");
    return cache;
  }

 private:
  double Own(const std::string& key, size_t layer = 0,
             double otherwise = 0) const {
    const auto number = header_.Number(architecture_ + "." + key, layer);
    return number ? *number : otherwise;
  }

  // Whether the name of one of the layer's tensors starts so.
  bool Has(size_t layer, const char* start) const {
    const std::string name = absl::StrCat("blk.", layer, ".", start);
    const auto next = tensors_.lower_bound(name);
    return next != tensors_.end() && next->starts_with(name);
  }

  // Where it is not known which layers slide, none is taken to.
  bool Slides(size_t layer) const {
    if (Own("attention.sliding_window") == 0) return false;
    const std::string key = architecture_ + ".attention.sliding_window_pattern";
    const auto pattern = header_.numbers.find(key);
    if (pattern != header_.numbers.end() && pattern->second.size() > 1)
      return header_.Number(key, layer) > 0;
    uint32_t period = 1;
    for (const auto& [architecture, known] : kWindowPeriods) {
      if (architecture_ == architecture) period = known;
    }
    period = header_.Number(key).value_or(period);
    return period == 0 || (layer + 1) % period != 0;
  }

  double KeyValueElements(size_t layer, bool slides) const {
    const double heads = Own("attention.head_count", layer);
    const auto length = [&](const std::string& key) {
      const double usual =
          Own(key, 0, heads > 0 ? Own("embedding_length") / heads : 0);
      return slides ? Own(key + "_swa", 0, usual) : usual;
    };
    // Latent attention takes its values from its keys.
    const bool is_latent = Own("attention.key_length_mla") > 0;
    return Own("attention.head_count_kv", layer, heads) *
           (length("attention.key_length") +
            (is_latent ? 0 : length("attention.value_length")));
  }

  double StateElements(size_t layer) const {
    const double width = Own("embedding_length");
    const auto past = [&](const char* kernel) {
      return std::max(0.0, Own(kernel) - 1);
    };
    if (Has(layer, "time_mix_"))
      return width * (Own("token_shift_count", 0, 2) + Own("wkv.head_size"));
    if (Has(layer, "shortconv.")) return width * past("shortconv.l_cache");
    if (!Has(layer, "ssm_")) return 0;
    if (const double head = Own("kda.head_dim"); head > 0) {
      return Own("attention.head_count", layer) * head *
             (head + 3 * past("ssm.conv_kernel"));
    }
    const double inner = Own("ssm.inner_size");
    const double state = Own("ssm.state_size");
    return inner * state + past("ssm.conv_kernel") *
                               (inner + 2 * Own("ssm.group_count") * state);
  }

  const Header& header_;
  const std::string architecture_;
  std::set<std::string> tensors_;
};

double LayerBytes(const LayerCache& layer, double tokens, double slack) {
  if (layer.window > 0) tokens = std::min(tokens, layer.window + slack);
  return layer.state_bytes + layer.bytes_a_token * tokens;
}

}  // namespace

double Cache::BytesHeld(double tokens) const {
  double bytes = 0;
  for (const LayerCache& layer : layers)
    bytes += LayerBytes(layer, layer.borrows ? 0 : tokens, kBatchTokens);
  return bytes;
}

double Cache::BytesRead(double tokens) const {
  double bytes = 0;
  for (const LayerCache& layer : layers) bytes += LayerBytes(layer, tokens, 0);
  return bytes;
}

Cache CacheOf(const std::vector<Header>& parts, size_t layers) {
  const LayerReader reader(parts);
  Cache cache;
  for (size_t layer = 0; layer < layers; ++layer)
    cache.layers.push_back(reader.Read(layer, layers));
  return cache;
}

}  // namespace boardbench::gguf
