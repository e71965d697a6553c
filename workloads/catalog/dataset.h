// A table to train on, and the form in which it travels to the devices. The
// form has numbers only, so however a table was saved it has one digest.
#ifndef BOARDBENCH_WORKLOADS_CATALOG_DATASET_H_
#define BOARDBENCH_WORKLOADS_CATALOG_DATASET_H_

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"

namespace boardbench {

struct Dataset {
  size_t features = 0;
  // Row after row, `features` values each.
  std::vector<double> x;
  // One value for each row.
  std::vector<double> y;

  size_t rows() const { return y.size(); }
};

// "BBTABLE1", then rows and features as 64-bit integers, then x and y as
// doubles, all little-endian.
std::string EncodeDataset(const Dataset& dataset);
absl::StatusOr<Dataset> DecodeDataset(std::string_view bytes);

}  // namespace boardbench

#endif  // BOARDBENCH_WORKLOADS_CATALOG_DATASET_H_
