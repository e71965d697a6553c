// Dynamic sizes: those that follow from others, and guesses at the rest.
#ifndef BOARDBENCH_COORDINATOR_INPUTS_SAMPLES_OPEN_SIZES_H_
#define BOARDBENCH_COORDINATOR_INPUTS_SAMPLES_OPEN_SIZES_H_

#include <cstdint>
#include <map>
#include <string>

#include "coordinator/inputs/samples/needs.h"
#include "coordinator/inputs/samples/shapes.h"

namespace boardbench::samples {

inline bool IsOpen(int64_t size) { return size <= 0; }

// The value of each name that some input has a size for.
std::map<std::string, int64_t> NamedSizes(const Shapes& shapes);

// Closes the open sizes of that name.
void SetNamedSize(const std::string& name, int64_t size, Shapes& shapes);

// By their names, and by the graph's ties.
void CloseImpliedSizes(Shapes& shapes);

// Closes the rest with sizes that such models usually take, and asks for them.
// `shape` is the case's own, which a flag for it must keep.
void SuggestSizes(const std::string& shape, Shapes& shapes, Needs& needs);

}  // namespace boardbench::samples

#endif  // BOARDBENCH_COORDINATOR_INPUTS_SAMPLES_OPEN_SIZES_H_
