// Small GGUF files, whose weights mean nothing.
#ifndef BOARDBENCH_TESTS_SUPPORT_GGUF_FILE_H_
#define BOARDBENCH_TESTS_SUPPORT_GGUF_FILE_H_

#include <algorithm>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "workloads/llm/passages.h"

namespace boardbench::gguf_file {

inline std::string Little(uint64_t number, int bytes) {
  std::string text;
  for (int i = 0; i < bytes; ++i) text += static_cast<char>(number >> (8 * i));
  return text;
}

inline std::string Counted(const std::string& text) {
  return Little(text.size(), 8) + text;
}

// Values, each after its type.
inline std::string Number(uint32_t number) {
  return Little(4, 4) + Little(number, 4);
}
inline std::string Flag(bool flag) { return Little(7, 4) + Little(flag, 1); }
inline std::string Text(const std::string& text) {
  return Little(8, 4) + Counted(text);
}
inline std::string Numbers(const std::vector<uint32_t>& numbers) {
  std::string value = Little(9, 4) + Little(5, 4) + Little(numbers.size(), 8);
  for (const uint32_t number : numbers) value += Little(number, 4);
  return value;
}
inline std::string Texts(const std::vector<std::string>& texts) {
  std::string value = Little(9, 4) + Little(8, 4) + Little(texts.size(), 8);
  for (const std::string& text : texts) value += Counted(text);
  return value;
}

struct Type {
  uint32_t code;
  uint64_t bytes_for_32;
};
inline constexpr Type kF32{0, 128};
inline constexpr Type kF16{1, 64};
inline constexpr Type kQ4{2, 18};
inline constexpr Type kQ8{8, 34};

struct Tensor {
  std::vector<uint64_t> dims;
  Type type = kF32;
  char filling = 0;
};

struct File {
  std::map<std::string, std::string> keys;
  std::map<std::string, Tensor> tensors;

  std::string Bytes() const {
    const auto align = [](std::string& bytes) {
      bytes.resize((bytes.size() + 31) / 32 * 32);
    };
    std::string head = "GGUF" + Little(3, 4) + Little(tensors.size(), 8) +
                       Little(keys.size(), 8);
    for (const auto& [key, value] : keys) head += Counted(key) + value;
    std::string data;
    for (const auto& [name, tensor] : tensors) {
      align(data);
      head += Counted(name) + Little(tensor.dims.size(), 4);
      uint64_t elements = 1;
      for (const uint64_t size : tensor.dims) {
        head += Little(size, 8);
        elements *= size;
      }
      head += Little(tensor.type.code, 4) + Little(data.size(), 8);
      data.append(elements / 32 * tensor.type.bytes_for_32, tensor.filling);
    }
    align(head);
    return head + data;
  }
};

// "<unk>", "<s>", "," and ".", then the passages' words in their order.
inline std::vector<std::string> Vocabulary(const std::string& space) {
  std::vector<std::string> tokens = {"<unk>", "<s>", ",", "."};
  for (const absl::string_view word :
       absl::StrSplit(absl::StrCat(llm::kPromptPassage, llm::kCheckPassage),
                      absl::ByAnyChar(" ,."), absl::SkipEmpty())) {
    const std::string token = absl::StrCat(space, word);
    if (std::ranges::count(tokens, token) == 0) tokens.push_back(token);
  }
  return tokens;
}

// Two layers, 32 wide, with 4 heads of which 2 have keys and values. Its
// matrices have 4,096 weights, and its norm 32.
inline File Model(Type type = kQ8, const std::string& architecture = "llama") {
  File file{{{"general.architecture", Text(architecture)},
             {"general.name", Text("Tiny")},
             {architecture + ".block_count", Number(2)},
             {architecture + ".context_length", Number(4096)},
             {architecture + ".embedding_length", Number(32)},
             {architecture + ".attention.head_count", Number(4)},
             {architecture + ".attention.head_count_kv", Number(2)},
             {"tokenizer.ggml.model", Text("gpt2")},
             {"tokenizer.ggml.bos_token_id", Number(1)},
             {"tokenizer.ggml.tokens", Texts(Vocabulary("\u0120"))}},
            {{"token_embd.weight", {{32, 64}, type}},
             {"blk.0.attn_output.weight", {{32, 32}, type}},
             {"blk.1.attn_output.weight", {{32, 32}, type}},
             {"output_norm.weight", {{32}}}}};
  return file;
}

}  // namespace boardbench::gguf_file

#endif  // BOARDBENCH_TESTS_SUPPORT_GGUF_FILE_H_
