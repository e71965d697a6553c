// What planning needs to know of a language model.
#ifndef BOARDBENCH_COORDINATOR_INPUTS_GGUF_MODEL_H_
#define BOARDBENCH_COORDINATOR_INPUTS_GGUF_MODEL_H_

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "common/os/files.h"
#include "coordinator/inputs/gguf/cache.h"
#include "coordinator/inputs/gguf/vocabulary.h"

namespace boardbench::gguf {

struct Weights {
  double count = 0;
  double bytes = 0;
};

struct Model {
  std::vector<os::Path> parts;
  // As its maker calls it. May be empty.
  std::string name;
  // Of what quantising leaves alone.
  std::string network_digest;
  // The type of most of its weights.
  std::string precision;
  uint32_t layers = 0;
  // The tokens that it was trained on at once. 0 if it does not say.
  uint32_t context = 0;
  Weights all;
  // What making one token reads.
  Weights used;
  Cache cache;

  std::optional<uint32_t> start_token;
  bool adds_space = false;
  // Of the workload's passages.
  std::vector<Token> prompt;
  std::vector<Token> check;
};

// Goes by content, not by the ending. Refuses what cannot answer a prompt.
// `name` is as the user wrote it, and starts at `directory`.
absl::StatusOr<Model> ReadModel(const os::Path& directory,
                                const std::string& name);

}  // namespace boardbench::gguf

#endif  // BOARDBENCH_COORDINATOR_INPUTS_GGUF_MODEL_H_
