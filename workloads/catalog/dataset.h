// A table to train on. Kernels include this, so nothing in it may bring a
// static initializer.
#ifndef BOARDBENCH_WORKLOADS_CATALOG_DATASET_H_
#define BOARDBENCH_WORKLOADS_CATALOG_DATASET_H_

#include <cstddef>
#include <vector>

namespace boardbench::catalog {

struct Dataset {
  size_t features = 0;
  // Row after row, `features` values each.
  std::vector<double> x;
  // One value for each row.
  std::vector<double> y;

  size_t rows() const { return y.size(); }
};

}  // namespace boardbench::catalog

#endif  // BOARDBENCH_WORKLOADS_CATALOG_DATASET_H_
