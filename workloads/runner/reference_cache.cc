#include "workloads/runner/reference_cache.h"

#include <cstring>
#include <string_view>

#include "common/pki/sha256.h"

// A file is the reference's bytes and then their digest.

namespace boardbench {

ReferenceCache::ReferenceCache(const Path& directory, const std::string& key)
    : file_(directory.empty() ? Path()
                              : directory / ("reference-" + Sha256Of(key))) {}

std::optional<std::vector<double>> ReferenceCache::Load(size_t size) const {
  const std::string entry = ReadFile(file_).value_or("");
  const size_t bytes = size * sizeof(double);
  if (entry.size() < bytes ||
      entry.substr(bytes) != Sha256Of({entry.data(), bytes})) {
    return std::nullopt;
  }
  std::vector<double> reference(size);
  std::memcpy(reference.data(), entry.data(), bytes);
  return reference;
}

void ReferenceCache::Store(const std::vector<double>& reference) const {
  if (file_.empty() || !MakeDirectories(file_.parent_path()).ok()) return;
  const std::string bytes(reinterpret_cast<const char*>(reference.data()),
                          reference.size() * sizeof(double));
  WriteFileAtomically(file_, bytes + Sha256Of(bytes)).IgnoreError();
}

}  // namespace boardbench
