#include "coordinator/inputs/gguf/model.h"

#include <fcntl.h>

#include <algorithm>
#include <map>

#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "common/base/status_macros.h"
#include "common/base/text.h"
#include "common/pki/sha256.h"
#include "coordinator/inputs/gguf/parts.h"
#include "workloads/llm/passages.h"

namespace boardbench::gguf {
namespace {

constexpr size_t kFewestPromptTokens = 12;
constexpr size_t kFewestCheckTokens = 24;
constexpr char kEmbeddings[] = "token_embd.weight";

// By name.
using Tensors = std::map<std::string, const Tensor*>;

// One of the architecture's keys.
std::optional<uint32_t> OwnNumber(const Header& header, const char* key) {
  return header.Number(
      absl::StrCat(header.Text("general.architecture"), ".", key));
}

std::optional<uint32_t> LayerOf(const std::string& tensor) {
  constexpr size_t kStart = sizeof("blk.") - 1;
  uint32_t layer = 0;
  if (tensor.starts_with("blk.") &&
      absl::SimpleAtoi(tensor.substr(kStart, tensor.find('.', kStart) - kStart),
                       &layer))
    return layer;
  return std::nullopt;
}

// Null if it does generate text.
const char* WhyNoGenerator(const Header& header, const Tensors& tensors) {
  const std::string type = header.Text("general.type");
  if (type == "mmproj" || header.Text("general.architecture") == "clip") {
    return "is a projector (mmproj), which only turns images or sound into "
           "a model's input; name the model's own file";
  }
  if (type == "adapter") {
    return "is a LoRA adapter, not a whole model; merge it into its model with "
           "llama-export-lora, and name the result";
  }
  if (tensors.empty() && !header.tokens.empty()) {
    return "holds only a vocabulary, and no weights; name the whole model's "
           "file";
  }
  if (OwnNumber(header, "pooling_type") > 0 ||
      OwnNumber(header, "attention.causal") == 0) {
    return "is an embedding model, or another that does not write one token "
           "after the last; name a model that generates text";
  }
  const uint32_t layers = OwnNumber(header, "block_count").value_or(0);
  if (header.tokens.empty() || !tensors.contains(kEmbeddings) ||
      tensors.at(kEmbeddings)->elements == 0 || layers > kMostLayers ||
      std::ranges::none_of(tensors, [&](const auto& entry) {
        return LayerOf(entry.first).value_or(layers) < layers;
      })) {
    return "lacks the vocabulary or the layers of a language model; name a "
           "model that generates text";
  }
  return nullptr;
}

// The share of a tensor that making one token reads.
double ShareUsed(const std::string& name, const Header& header,
                 const Tensors& tensors, uint32_t layers_used) {
  // Only a row is looked up, unless the table also makes the output.
  if (name == kEmbeddings) return tensors.contains("output.weight") ? 0 : 1;
  // Other tables, and the parts that see and hear.
  for (const char* start :
       {"per_layer_token_embd", "position_embd", "v.", "a.", "mm."}) {
    if (name.starts_with(start)) return 0;
  }
  if (LayerOf(name) >= layers_used) return 0;
  const double experts = OwnNumber(header, "expert_count").value_or(0);
  if (experts == 0 || !absl::StrContains(name, "_exps.")) return 1;
  return std::min(1.0,
                  OwnNumber(header, "expert_used_count").value_or(1) / experts);
}

void AddWeights(const Header& header, const Tensors& tensors, Model& model) {
  // The last may only serve to guess further ahead.
  const uint32_t layers_used =
      model.layers -
      std::min(model.layers - 1,
               OwnNumber(header, "nextn_predict_layers").value_or(0));
  std::map<std::string, double> by_type;
  for (const auto& [name, tensor] : tensors) {
    const auto count = static_cast<double>(tensor->elements);
    const auto bytes = static_cast<double>(tensor->bytes);
    const double share = ShareUsed(name, header, tensors, layers_used);
    by_type[tensor->type->name] += count;
    model.all = {model.all.count + count, model.all.bytes + bytes};
    model.used = {model.used.count + share * count,
                  model.used.bytes + share * bytes};
  }
  model.precision =
      std::ranges::max_element(by_type, {}, [](const auto& entry) {
        return entry.second;
      })->first;
}

// Shapes tell a model from others, and the last norm, which is never quantised,
// from those that were tuned further. Converters differ in the tensors that
// they add outside the layers.
absl::StatusOr<std::string> NetworkDigest(const std::vector<Header>& parts,
                                          const Tensors& tensors) {
  constexpr uint64_t kMostNormBytes = uint64_t{1} << 20;
  pki::Sha256 hash;
  hash.Update(parts.front().Text("general.architecture"));
  for (const auto& [name, tensor] : tensors) {
    if (LayerOf(name) || name == kEmbeddings)
      hash.Update(absl::StrCat(" ", name, absl::StrJoin(tensor->dims, "x")));
  }
  for (const Header& part : parts) {
    const auto norm =
        std::ranges::find(part.tensors, "output_norm.weight", &Tensor::name);
    if (norm == part.tensors.end()) continue;
    ASSIGN_OR_RETURN(const os::Fd fd, os::OpenFile(part.path, O_RDONLY));
    RETURN_IF_ERROR(hash.UpdateFromFile(
        fd.get(), norm->offset,
        norm->offset + std::min(norm->bytes, kMostNormBytes), part.path));
  }
  return hash.Finish();
}

// A download that reserves the file's length first leaves zeros where it has
// not been. A layer that was added to a model may have two matrices of zeros.
absl::Status CheckNoHole(const Header& part, const std::string& name) {
  constexpr size_t kProbeBytes = 8192;
  constexpr int kMatricesOfAHole = 3;
  ASSIGN_OR_RETURN(const os::Fd fd, os::OpenFile(part.path, O_RDONLY));
  int in_a_row = 0;
  for (const Tensor& tensor : part.tensors) {
    if (!LayerOf(tensor.name) || tensor.dims.size() < 2 ||
        tensor.bytes < 2 * kProbeBytes)
      continue;
    ASSIGN_OR_RETURN(const std::string middle,
                     os::ReadAt(fd.get(), tensor.offset + tensor.bytes / 2,
                                kProbeBytes, part.path));
    in_a_row =
        middle.find_first_not_of('\0') == std::string::npos ? in_a_row + 1 : 0;
    if (in_a_row < kMatricesOfAHole) continue;
    return absl::InvalidArgumentError(
        absl::StrCat(name, " has only zeros in ", ValidUtf8(tensor.name),
                     " and the matrices before it, as an unfinished download "
                     "leaves them; download it again"));
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<Model> ReadModel(const os::Path& directory,
                                const std::string& name) {
  ASSIGN_OR_RETURN(const std::vector<Header> parts, ReadParts(directory, name));
  const Header& header = parts.front();
  Tensors tensors;
  for (const Header& part : parts) {
    for (const Tensor& tensor : part.tensors) tensors[tensor.name] = &tensor;
  }
  if (const char* why = WhyNoGenerator(header, tensors))
    return absl::InvalidArgumentError(absl::StrCat(name, " ", why));
  Model model{.name = ValidUtf8(header.Text("general.name")),
              .layers = OwnNumber(header, "block_count").value_or(0),
              .context = OwnNumber(header, "context_length").value_or(0),
              .start_token = StartToken(header),
              .adds_space = AddsSpace(header),
              .prompt = WholeTokens(header, llm::kPromptPassage),
              .check = WholeTokens(header, llm::kCheckPassage)};
  if (model.prompt.size() < kFewestPromptTokens ||
      model.check.size() < kFewestCheckTokens) {
    return absl::InvalidArgumentError(absl::StrCat(
        name, " has too few English words as tokens: ", model.prompt.size(),
        " of the prompt's and ", model.check.size(), " of the check's, where ",
        kFewestPromptTokens, " and ", kFewestCheckTokens,
        " are needed; name a model that has learnt some English"));
  }
  for (const Header& part : parts) {
    RETURN_IF_ERROR(CheckNoHole(
        part, parts.size() == 1 ? name : part.path.filename().string()));
    model.parts.push_back(part.path);
  }
  AddWeights(header, tensors, model);
  model.cache = CacheOf(parts, model.layers);
  ASSIGN_OR_RETURN(model.network_digest, NetworkDigest(parts, tensors));
  return model;
}

}  // namespace boardbench::gguf
