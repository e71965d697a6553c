// The files of the built-in suite `vision`, and where they come from.
#ifndef BOARDBENCH_COORDINATOR_MODELS_PUBLISHED_FILES_H_
#define BOARDBENCH_COORDINATOR_MODELS_PUBLISHED_FILES_H_

#include <cstdint>
#include <string>
#include <vector>

#include "common/os/files.h"

namespace boardbench::models {

struct PublishedFile {
  std::string name;
  // The folder's address, at a fixed revision.
  std::string origin;
  // Where the SHA-256 is not known, the file's id in its publisher's Git
  // repository stands in for it.
  std::string sha256;
  std::string git_blob;
  // 0 if it is not known.
  uint64_t size_bytes = 0;
  // The name of the ONNX model that is made from it, if any.
  std::string onnx_twin;

  bool is_for_edge_tpu() const { return name.ends_with("_edgetpu.tflite"); }
};

std::vector<PublishedFile> VisionFiles();

// False too if `path` cannot be read.
bool IsCopyOf(const PublishedFile& file, const os::Path& path);

}  // namespace boardbench::models

#endif  // BOARDBENCH_COORDINATOR_MODELS_PUBLISHED_FILES_H_
