#include "workloads/problem/random.h"

#include <cmath>
#include <numbers>
#include <utility>

namespace boardbench::problem {

double Random::Uniform() {
  const uint64_t high = engine_() >> 5;
  const uint64_t low = engine_() >> 6;
  return static_cast<double>(high << 26 | low) * 0x1p-53;
}

// Marsaglia's polar method.
double Random::Normal() {
  if (spare_normal_) return *std::exchange(spare_normal_, std::nullopt);
  while (true) {
    const double first = 2 * Uniform() - 1;
    const double second = 2 * Uniform() - 1;
    const double square = first * first + second * second;
    if (square >= 1 || square == 0) continue;
    const double scale = std::sqrt(-2 * PortableLog(square) / square);
    spare_normal_ = scale * first;
    return scale * second;
  }
}

// SplitMix64.
Floats RandomFloats(size_t count, uint32_t seed) {
  Floats values(count);
  uint64_t state = uint64_t{seed} << 32;
  for (float& value : values) {
    uint64_t bits = state += 0x9e3779b97f4a7c15;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
    value = static_cast<float>(static_cast<int32_t>(bits >> 40)) * 0x1p-23F - 1;
  }
  return values;
}

// log m = 2 atanh(s) with s = (m - 1) / (m + 1). Near m = 1 each term of that
// series is below 3% of the one before.
double PortableLog(double x) {
  int exponent = 0;
  double mantissa = std::frexp(x, &exponent);
  if (mantissa < std::numbers::sqrt2 / 2) {
    mantissa *= 2;
    --exponent;
  }
  const double s = (mantissa - 1) / (mantissa + 1);
  double series = 0;
  for (int power = 23; power >= 1; power -= 2) {
    series = series * (s * s) + 1.0 / power;
  }
  return exponent * std::numbers::ln2 + 2 * s * series;
}

}  // namespace boardbench::problem
