// What a model remembers of its context, as llama.cpp keeps it by default.
#ifndef BOARDBENCH_COORDINATOR_INPUTS_GGUF_CACHE_H_
#define BOARDBENCH_COORDINATOR_INPUTS_GGUF_CACHE_H_

#include <cstddef>
#include <vector>

#include "coordinator/inputs/gguf/header.h"

namespace boardbench::gguf {

struct LayerCache {
  // Of keys and values.
  double bytes_a_token = 0;
  // How far back it looks. 0 for all the way.
  double window = 0;
  // It reads an earlier layer's keys and values.
  bool borrows = false;
  // A recurrent layer's, which does not grow.
  double state_bytes = 0;
};

struct Cache {
  std::vector<LayerCache> layers;

  // For a context of so many tokens.
  double BytesHeld(double tokens) const;
  // To make the token that follows so many.
  double BytesRead(double tokens) const;
};

Cache CacheOf(const std::vector<Header>& parts, size_t layers);

}  // namespace boardbench::gguf

#endif  // BOARDBENCH_COORDINATOR_INPUTS_GGUF_CACHE_H_
