// Normalisation and quantisation. A device gets pixels and tables, so one file
// of pixels serves every form of a model, and no device does any arithmetic.
#ifndef BOARDBENCH_COORDINATOR_INPUTS_SAMPLES_PIXEL_TABLES_H_
#define BOARDBENCH_COORDINATOR_INPUTS_SAMPLES_PIXEL_TABLES_H_

#include <map>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "coordinator/inputs/samples/shapes.h"
#include "workloads/catalog/params.h"

namespace boardbench::samples {

struct PixelTables {
  // For each channel, the 256 elements that the bytes become.
  std::vector<std::string> by_channel;
  // Blue, green, red.
  bool reverse_channels = false;
};

// Whether the case sets `normalize`, `mean` or `std`.
bool AsksToNormalize(const catalog::Params& params);

absl::StatusOr<PixelTables> MakePixelTables(const ShapedInput& input,
                                            const catalog::Params& params);

// Where the range of a float input was left to a guess: what each other word
// for `normalize` that fits the input would give.
std::map<std::string, PixelTables> OtherRanges(const ShapedInput& input,
                                               const catalog::Params& params);

// Makes `tables` give `tensor` the real numbers that `other` has. The channels
// must be alike, as they are unless the case asks to normalise.
void TakeValuesOf(const PixelTables& other_tables,
                  const networks::TensorSpec& other,
                  const networks::TensorSpec& tensor, PixelTables& tables);

// Appends a real number as the tensor stores it.
void AppendQuantized(double value, const networks::TensorSpec& tensor,
                     std::string& out);

}  // namespace boardbench::samples

#endif  // BOARDBENCH_COORDINATOR_INPUTS_SAMPLES_PIXEL_TABLES_H_
