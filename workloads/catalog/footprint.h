// What the workloads' specs share in counting work and memory.
#ifndef BOARDBENCH_WORKLOADS_CATALOG_FOOTPRINT_H_
#define BOARDBENCH_WORKLOADS_CATALOG_FOOTPRINT_H_

#include <string>

#include "proto/job.pb.h"
#include "workloads/catalog/params.h"

namespace boardbench::catalog {

inline constexpr double kFloatBytes = 4;

// The runner before it has any input: code, libraries, stacks and samples.
inline double RunnerBytes(int threads) {
  constexpr double kMebibyte = 1 << 20;
  return (16 + 0.125 * threads) * kMebibyte;
}

// A table is held as doubles while its floats are made. A user's is also held
// as a file while it is decoded.
inline double TableBytes(const Params& params) {
  return params.Real("rows") * (params.Real("features") + 1) *
         (params.Has("data") ? 16 : 12);
}

inline v1::Work MakeWork(double flops, double bytes) {
  v1::Work work;
  work.set_flops(flops);
  work.set_bytes(bytes);
  return work;
}

inline v1::Work RatedByFlops(v1::Work work) {
  (*work.mutable_rates())["gflops"] = work.flops() / 1e9;
  return work;
}

inline v1::Work RatedByBytes(v1::Work work) {
  (*work.mutable_rates())["gb_per_s"] = work.bytes() / 1e9;
  return work;
}

}  // namespace boardbench::catalog

#endif  // BOARDBENCH_WORKLOADS_CATALOG_FOOTPRINT_H_
