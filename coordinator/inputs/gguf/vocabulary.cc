#include "coordinator/inputs/gguf/vocabulary.h"

#include <map>
#include <utility>

#include "absl/algorithm/container.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_replace.h"

namespace boardbench::gguf {
namespace {

// As byte-level BPE, SentencePiece and the rest write a space.
constexpr const char* kSpaces[] = {"\u0120", "\u2581", " "};

// llama.cpp starts a text for these, even if the file does not say so.
constexpr const char* kPreTokenizersThatStart[] = {
    "llama3",  "llama-v3", "llama-bpe", "falcon3", "falcon-h1",
    "pixtral", "midm-2.0", "lfm2",      "tekken",  "chameleon"};

bool IsSentencePiece(const Header& header) {
  return header.Text("tokenizer.ggml.model") == "llama";
}

std::vector<std::string> Pieces(std::string_view text) {
  std::vector<std::string> pieces;
  for (const char letter : text) {
    if (pieces.empty() || !absl::ascii_isalnum(letter)) pieces.emplace_back();
    pieces.back() += letter;
  }
  return pieces;
}

std::vector<Token> TokensSpelledWith(const char* space,
                                     const std::vector<std::string>& pieces,
                                     const std::vector<std::string>& tokens) {
  const auto spelled = [&](const std::string& piece) {
    return absl::StrReplaceAll(piece, {{" ", space}});
  };
  std::map<std::string, std::optional<uint32_t>> ids;
  for (const std::string& piece : pieces) ids[spelled(piece)] = std::nullopt;
  for (size_t id = 0; id < tokens.size(); ++id) {
    if (const auto wanted = ids.find(tokens[id]); wanted != ids.end())
      wanted->second = id;
  }
  std::vector<Token> found;
  for (const std::string& piece : pieces) {
    if (const std::optional<uint32_t> id = ids[spelled(piece)])
      found.push_back({*id, piece});
  }
  return found;
}

}  // namespace

std::vector<Token> WholeTokens(const Header& header, std::string_view text) {
  const std::vector<std::string> pieces = Pieces(text);
  std::vector<Token> most;
  for (const char* space : kSpaces) {
    std::vector<Token> found = TokensSpelledWith(space, pieces, header.tokens);
    if (found.size() > most.size()) most = std::move(found);
  }
  return most;
}

std::optional<uint32_t> StartToken(const Header& header) {
  const bool by_default =
      IsSentencePiece(header) ||
      absl::c_linear_search(kPreTokenizersThatStart,
                            header.Text("tokenizer.ggml.pre"));
  if (header.Number("tokenizer.ggml.add_bos_token").value_or(by_default) == 0)
    return std::nullopt;
  std::optional<uint32_t> id = header.Number("tokenizer.ggml.bos_token_id");
  if (!id && IsSentencePiece(header)) id = 1;
  return id < header.tokens.size() ? id : std::nullopt;
}

bool AddsSpace(const Header& header) {
  return header.Number("tokenizer.ggml.add_space_prefix")
             .value_or(IsSentencePiece(header)) != 0;
}

}  // namespace boardbench::gguf
