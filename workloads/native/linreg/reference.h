// The training again, in double precision.
#ifndef BOARDBENCH_WORKLOADS_NATIVE_LINREG_REFERENCE_H_
#define BOARDBENCH_WORKLOADS_NATIVE_LINREG_REFERENCE_H_

#include <span>
#include <vector>

#include "workloads/native/linreg/problem.h"

namespace boardbench::linreg {

// A view of what Regression::Reference returns.
class ReferenceRun {
 public:
  explicit ReferenceRun(std::span<const double> values) : values_(values) {}

  // The largest square of a gradient on the way.
  double peak_square() const { return values_[0]; }
  // How far from weight() a correct run in single precision may end.
  double tolerance() const { return values_[1]; }
  double weight(size_t j) const { return values_[2 + j]; }

 private:
  std::span<const double> values_;
};

std::vector<double> FirstWeights(const Regression& problem);

// The learning rate with Adam's bias corrections, at a step counted from 1.
double StepRate(const Regression& problem, size_t step);

}  // namespace boardbench::linreg

#endif  // BOARDBENCH_WORKLOADS_NATIVE_LINREG_REFERENCE_H_
