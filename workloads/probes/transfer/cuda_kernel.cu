#include "workloads/backends/cuda/threads.cuh"
#include "workloads/probes/transfer/cuda.h"

namespace boardbench::cuda {

KERNEL(CopyBytes) {
  // A copied struct would be moved in smaller pieces.
  using Chunk = float __attribute__((vector_size(CopyBytes::kPerLoad)));
  const auto* from = reinterpret_cast<const Chunk*>(Resolve(args.from));
  auto* to = reinterpret_cast<Chunk*>(Resolve(args.to));
  const uint64_t chunks = args.bytes / sizeof(Chunk);
  for (uint64_t i = GridThread(); i < chunks; i += GridThreads()) {
    to[i] = from[i];
  }
  const uint64_t rest = chunks * sizeof(Chunk) + GridThread();
  if (rest < args.bytes) {
    reinterpret_cast<char*>(to)[rest] =
        reinterpret_cast<const char*>(from)[rest];
  }
}

}  // namespace boardbench::cuda
