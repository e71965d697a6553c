// For `./dev fuzz`. BOARDBENCH_FUZZ_TARGET names the parser; without it, this
// writes each parser's samples into a folder of its name, under the first
// argument.

#include <cstdint>
#include <cstdlib>
#include <string>

#include "tests/fuzz/target.h"

namespace boardbench {
namespace {

const FuzzTarget* chosen = nullptr;

void WriteSamples(const os::Path& corpora) {
  for (const auto& [name, target] : FuzzTargets()) {
    std::filesystem::create_directories(corpora / name);
    int number = 0;
    for (const std::string& sample : target.samples()) {
      const os::Path file =
          corpora / name / ("sample-" + std::to_string(++number));
      Require(os::WriteFileAtomically(file, sample).ok(),
              "a sample can be written");
    }
  }
}

}  // namespace

extern "C" int LLVMFuzzerInitialize(const int* argc, char*** argv) {
  const char* name = std::getenv("BOARDBENCH_FUZZ_TARGET");
  if (name == nullptr) {
    Require(*argc == 2, "there is one argument, a folder");
    WriteSamples((*argv)[1]);
    std::exit(0);
  }
  Require(FuzzTargets().contains(name), "the target exists");
  chosen = &FuzzTargets().at(name);
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  chosen->check({reinterpret_cast<const char*>(data), size});
  return 0;
}

}  // namespace boardbench
