#include "coordinator/inputs/gguf/other_formats.h"

#include <algorithm>

namespace boardbench::gguf {

const char* WhatElse(std::string_view start) {
  using std::string_view_literals::operator""sv;
  if (start.empty()) return "is empty; download it again";
  if (start.starts_with("version https://git-lfs")) {
    return "is a Git LFS pointer, not the model; fetch that with `git lfs "
           "pull`";
  }
  for (const char* magic : {"lmgg", "fmgg", "tjgg", "algg"}) {
    if (start.starts_with(magic)) {
      return "is in the old GGML format, which llama.cpp no longer reads; "
             "download the model as GGUF";
    }
  }
  // The length of its JSON, in 8 bytes, and then that.
  if (start.size() > 4 && start.substr(4).starts_with("\0\0\0\0{"sv)) {
    return "is a safetensors file, not GGUF; download the model as GGUF, or "
           "convert it with llama.cpp's convert_hf_to_gguf.py";
  }
  if (start.starts_with("PK\3\4")) {
    return "is a zip archive or a PyTorch checkpoint, not GGUF; unpack it, or "
           "convert it with llama.cpp's convert_hf_to_gguf.py";
  }
  start.remove_prefix(
      std::min(start.size(), start.find_first_not_of(" \t\r\n\xEF\xBB\xBF")));
  if (start.starts_with('<')) {
    return "is a web page, not the model; download the file itself, whose "
           "address on Hugging Face has /resolve/ in place of /blob/";
  }
  if (start.starts_with("{\"schemaVersion\"")) {
    return "is one of Ollama's manifests; name the largest blob that it "
           "lists, as `ollama show --modelfile NAME` does after FROM";
  }
  return "is not a GGUF file; if it is a download that went wrong, see what "
         "it says and download it again";
}

}  // namespace boardbench::gguf
