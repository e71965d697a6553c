#include "tests/fuzz/target.h"

#include <cstdlib>
#include <fstream>
#include <iostream>

namespace boardbench {
namespace {

std::map<std::string, FuzzTarget>& Registry() {
  static auto* const targets = new std::map<std::string, FuzzTarget>;
  return *targets;
}

struct Folder {
  Folder() {
    std::string pattern =
        std::filesystem::temp_directory_path() / "boardbench-fuzz-XXXXXX";
    Require(mkdtemp(pattern.data()) != nullptr, "a scratch folder can be made");
    path = pattern;
  }
  ~Folder() {
    std::error_code ignored;
    std::filesystem::remove_all(path, ignored);
  }
  os::Path path;
};

}  // namespace

bool RegisterFuzzTarget(const std::string& name, FuzzTarget target) {
  return Registry().emplace(name, target).second;
}

const std::map<std::string, FuzzTarget>& FuzzTargets() { return Registry(); }

void Require(bool holds, std::string_view property) {
  if (holds) return;
  std::cerr << "This does not hold: " << property << "\n";
  std::abort();
}

bool AcceptedOrExplained(const absl::Status& status) {
  Require(
      status.ok() ||
          (absl::IsInvalidArgument(status) && !status.message().empty()),
      "bad input is an invalid argument, with a reason: " + status.ToString());
  return status.ok();
}

std::string SourceFile(const os::Path& name) {
  return os::ReadFile(os::Path(BOARDBENCH_SOURCE_DIR) / name).value();
}

const os::Path& ScratchFolder() {
  static const Folder folder;
  return folder.path;
}

os::Path ScratchFile(const os::Path& name, std::string_view bytes) {
  os::Path file = ScratchFolder() / name;
  std::filesystem::create_directories(file.parent_path());
  // Truncating a file makes ext4 write it out; a new one stays in memory.
  std::filesystem::remove(file);
  std::ofstream(file, std::ios::binary) << bytes;
  return file;
}

}  // namespace boardbench
