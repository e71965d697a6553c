// The suite key `expect`: what a case's metrics must come to.
#ifndef BOARDBENCH_WORKLOADS_CATALOG_EXPECTED_H_
#define BOARDBENCH_WORKLOADS_CATALOG_EXPECTED_H_

#include <map>
#include <string>

#include "absl/status/status.h"
#include "workloads/catalog/param_spec.h"
#include "workloads/catalog/params.h"

namespace boardbench::catalog {

ParamSpec ExpectParam();

// A number from 0 up, or a percentage.
bool IsTolerance(const ParamValue& value);

// NotFound if an expected metric is not there; else an error says what is off.
// `tolerance` is for the entries that have none of their own.
absl::Status CheckExpected(const Params& params, const ParamValue& tolerance,
                           const std::map<std::string, double>& metrics);

}  // namespace boardbench::catalog

#endif  // BOARDBENCH_WORKLOADS_CATALOG_EXPECTED_H_
