// `beside`, which names the cases that run as load while a case is timed.
#ifndef BOARDBENCH_WORKLOADS_CATALOG_BESIDE_PARAM_H_
#define BOARDBENCH_WORKLOADS_CATALOG_BESIDE_PARAM_H_

#include "workloads/catalog/param_spec.h"

namespace boardbench::catalog {

inline constexpr int kMaxLoads = 16;

inline ParamSpec BesideParam() {
  return {.name = "beside",
          .help = "Other cases, which run as load while this one is timed",
          .text = "a case's name",
          .shape = ParamSpec::Shape::kList,
          .numbers = ParamSpec::Numbers::kText};
}

}  // namespace boardbench::catalog

#endif  // BOARDBENCH_WORKLOADS_CATALOG_BESIDE_PARAM_H_
