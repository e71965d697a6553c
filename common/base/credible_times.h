// No clock gives times outside these, and sums and rates of them stay finite.
// An agent fails the case that passes them; a coordinator, the whole device.
#ifndef BOARDBENCH_COMMON_BASE_CREDIBLE_TIMES_H_
#define BOARDBENCH_COMMON_BASE_CREDIBLE_TIMES_H_

namespace boardbench {

inline constexpr double kLongestTimeS = 1e12;
inline constexpr double kShortestSampleS = 1e-15;

inline bool IsCredibleTime(double seconds) {
  return seconds >= 0 && seconds <= kLongestTimeS;
}

}  // namespace boardbench

#endif  // BOARDBENCH_COMMON_BASE_CREDIBLE_TIMES_H_
