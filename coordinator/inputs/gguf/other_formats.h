// What people have when they think that they have a GGUF file.
#ifndef BOARDBENCH_COORDINATOR_INPUTS_GGUF_OTHER_FORMATS_H_
#define BOARDBENCH_COORDINATOR_INPUTS_GGUF_OTHER_FORMATS_H_

#include <string_view>

namespace boardbench::gguf {

// From a file's first bytes: what follows its name in a refusal.
const char* WhatElse(std::string_view start);

}  // namespace boardbench::gguf

#endif  // BOARDBENCH_COORDINATOR_INPUTS_GGUF_OTHER_FORMATS_H_
