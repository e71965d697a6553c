// Language models.

#include <cmath>
#include <string>
#include <vector>

#include "coordinator/inputs/gguf/header.h"
#include "coordinator/inputs/gguf/model.h"
#include "tests/fuzz/target.h"
#include "tests/support/gguf_file.h"

namespace boardbench {
namespace {

void SetPart(uint32_t index, gguf_file::File& file) {
  file.keys["split.no"] = gguf_file::Number(index);
  file.keys["split.count"] = gguf_file::Number(2);
  file.keys["split.tensors.count"] = gguf_file::Number(5);
}

std::vector<std::string> GgufSamples() {
  gguf_file::File hybrid = gguf_file::Model(gguf_file::kQ4, "x");
  for (const char* key :
       {"attention.sliding_window", "attention.key_length", "expert_count",
        "attention.shared_kv_layers", "nextn_predict_layers", "ssm.inner_size",
        "ssm.state_size", "ssm.conv_kernel"})
    hybrid.keys[std::string("x.") + key] = gguf_file::Number(4);
  hybrid.keys["x.attention.sliding_window_pattern"] =
      gguf_file::Numbers({1, 0});
  hybrid.keys["general.alignment"] = gguf_file::Number(32);
  hybrid.keys["tokenizer.ggml.add_bos_token"] = gguf_file::Flag(true);
  hybrid.tensors["blk.0.ssm_a"] = {{32}};
  hybrid.tensors["blk.1.ffn_up_exps.weight"] = {{32, 1, 4}, gguf_file::kQ4};
  gguf_file::File first = gguf_file::Model(gguf_file::kQ4);
  SetPart(0, first);
  return {gguf_file::Model(gguf_file::kQ4).Bytes(), hybrid.Bytes(),
          first.Bytes()};
}

bool CheckGguf(const std::string& bytes) {
  constexpr char kFirst[] = "m-00001-of-00002.gguf";
  gguf_file::File second{.tensors = {{"output.weight", {{32}}}}};
  SetPart(1, second);
  ScratchFile("m-00002-of-00002.gguf", second.Bytes());
  const absl::StatusOr<gguf::Header> header =
      gguf::ReadHeader(ScratchFile(kFirst, bytes), kFirst);
  if (!AcceptedOrExplained(header.status())) return false;
  for (const gguf::Tensor& tensor : header->tensors) {
    Require(tensor.offset <= bytes.size() &&
                tensor.bytes <= bytes.size() - tensor.offset,
            "each tensor lies in the file");
  }
  const absl::StatusOr<gguf::Model> model =
      gguf::ReadModel(ScratchFolder(), kFirst);
  if (!AcceptedOrExplained(model.status())) return false;
  Require(model->all.count > 0 && model->used.bytes >= 0 &&
              model->used.bytes <= model->all.bytes,
          "a token reads no more than the weights");
  const double held = model->cache.BytesHeld(1 << 20);
  Require(std::isfinite(held) && held >= model->cache.BytesHeld(1) &&
              model->cache.BytesRead(1) >= 0,
          "the cache has a size, which does not fall with depth");
  Require(model->start_token < header->tokens.size(),
          "the start token is in the vocabulary");
  return true;
}

const bool kGgufRegistered =
    RegisterFuzzTarget("gguf", {GgufSamples, CheckGguf});

}  // namespace
}  // namespace boardbench
