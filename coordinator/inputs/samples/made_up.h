// Values for the inputs that steer a model's work, where a case gives none.
#ifndef BOARDBENCH_COORDINATOR_INPUTS_SAMPLES_MADE_UP_H_
#define BOARDBENCH_COORDINATOR_INPUTS_SAMPLES_MADE_UP_H_

#include "coordinator/inputs/samples/needs.h"
#include "coordinator/inputs/samples/shapes.h"

namespace boardbench::samples {

// Gives those sources their numbers, and sets `made_up`. The values that the
// graph suggests join the flags of `needs`. All sizes must be closed.
void MakeUpValues(Shapes& shapes, Needs& needs);

}  // namespace boardbench::samples

#endif  // BOARDBENCH_COORDINATOR_INPUTS_SAMPLES_MADE_UP_H_
