// From text to a model's tokens, for text that needs no tokeniser.
#ifndef BOARDBENCH_COORDINATOR_INPUTS_GGUF_VOCABULARY_H_
#define BOARDBENCH_COORDINATOR_INPUTS_GGUF_VOCABULARY_H_

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "coordinator/inputs/gguf/header.h"

namespace boardbench::gguf {

struct Token {
  uint32_t id = 0;
  std::string text;
};

// Cuts ASCII text before each space and each mark, and gives the pieces that
// are one token each.
std::vector<Token> WholeTokens(const Header& header, std::string_view text);

// What the tokeniser puts before a text, if anything.
std::optional<uint32_t> StartToken(const Header& header);
bool AddsSpace(const Header& header);

}  // namespace boardbench::gguf

#endif  // BOARDBENCH_COORDINATOR_INPUTS_GGUF_VOCABULARY_H_
