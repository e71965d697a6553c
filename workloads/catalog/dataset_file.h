// The form in which a table travels to the devices. It has numbers only, so
// however a table was saved it has one digest.
#ifndef BOARDBENCH_WORKLOADS_CATALOG_DATASET_FILE_H_
#define BOARDBENCH_WORKLOADS_CATALOG_DATASET_FILE_H_

#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "workloads/catalog/dataset.h"

namespace boardbench::catalog {

// "BBTABLE1", then rows and features as 64-bit integers, then x and y as
// doubles, all little-endian.
std::string EncodeDataset(const Dataset& dataset);
absl::StatusOr<Dataset> DecodeDataset(std::string_view bytes);

}  // namespace boardbench::catalog

#endif  // BOARDBENCH_WORKLOADS_CATALOG_DATASET_FILE_H_
