#include "reports/analysis/measure/critical_value.h"

#include <boost/math/distributions/students_t.hpp>

namespace boardbench::measure {

double CriticalValue(double freedom, double chance) {
  return quantile(complement(boost::math::students_t(freedom), chance / 2));
}

}  // namespace boardbench::measure
