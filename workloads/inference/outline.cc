#include "workloads/inference/outline.h"

#include <filesystem>
#include <utility>

#include "absl/algorithm/container.h"
#include "absl/strings/ascii.h"
#include "workloads/inference/runtime.h"

namespace boardbench::inference {
namespace {

std::vector<FormatReader>& Readers() {
  static auto* const readers = new std::vector<FormatReader>;
  return *readers;
}

}  // namespace

bool RegisterReader(FormatReader reader) {
  Readers().push_back(std::move(reader));
  return true;
}

const std::vector<FormatReader>& AllReaders() { return Readers(); }

std::string EndingOf(const std::string& path) {
  const std::string ending = std::filesystem::path(path).extension();
  return ending.empty() ? "" : absl::AsciiStrToLower(ending.substr(1));
}

bool HasModelEnding(const std::string& path) {
  const std::string ending = EndingOf(path);
  return ending == kLiteRt || ending == kOnnx || ending == "ort" ||
         absl::c_any_of(Readers(), [&](const FormatReader& reader) {
           return reader.format == ending;
         });
}

}  // namespace boardbench::inference
