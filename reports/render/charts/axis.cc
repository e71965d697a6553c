#include "reports/render/charts/axis.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "absl/strings/str_format.h"
#include "absl/strings/str_replace.h"
#include "common/base/text.h"

namespace boardbench::charts {
namespace {

// Values beyond these would overflow on the way to a position.
constexpr double kLeast = 1e-100;
constexpr double kMost = 1e100;

std::vector<double> EvenTicks(double low, double high, int most) {
  const double rough = (high - low) / most;
  const double power = std::pow(10, std::floor(std::log10(rough)));
  double step = 10 * power;
  for (const double multiple : {5, 2, 1}) {
    if (multiple * power >= rough) step = multiple * power;
  }
  std::vector<double> ticks;
  const double first = std::ceil(low / step);
  for (int i = 0; i <= most && (first + i) * step <= high; ++i)
    ticks.push_back((first + i) * step);
  return ticks;
}

}  // namespace

Axis::Axis(Scale scale, std::span<const double> values) : scale_(scale) {
  // Any narrower, and the three-digit labels at its ends could read the same.
  constexpr double kLeastRelativeWidth = 0.04;
  constexpr double kMargins = 1.08;
  double low = std::numeric_limits<double>::infinity();
  double high = -low;
  for (const double value : values) {
    if (!CanShow(value)) continue;
    low = std::min(low, value);
    high = std::max(high, value);
  }
  if (low > high) return;
  double least_width = kLeastRelativeWidth;
  if (scale == Scale::kLog) {
    low = std::log(low);
    high = std::log(high);
  } else {
    least_width *= std::max(std::abs(high), kLeast);
  }
  width_ = std::max((high - low) * kMargins, least_width);
  low_ = (low + high - width_) / 2;
}

bool Axis::CanShow(double value) const {
  return value <= kMost && value >= (scale_ == Scale::kLog ? kLeast : -kMost);
}

double Axis::Position(double value) const {
  const double position =
      ((scale_ == Scale::kLog ? std::log(value) : value) - low_) / width_;
  return position > 0 ? std::min(position, 1.0) : 0;
}

double Axis::At(double position) const {
  const double value = low_ + position * width_;
  return scale_ == Scale::kLog ? std::exp(value) : value;
}

std::vector<double> Axis::Ticks(int most) const {
  const double low = At(0);
  const double high = At(1);
  if (scale_ == Scale::kLinear || high < 6 * low)
    return EvenTicks(low, high, most);
  const int first = static_cast<int>(std::floor(std::log10(low)));
  const int last = static_cast<int>(std::floor(std::log10(high)));
  const bool between = std::log10(high / low) * 3 <= most + 1;
  std::vector<double> ticks;
  for (int power = first; power <= last;
       power += between ? 1 : (last - first - 1) / most + 1) {
    for (const double multiple : {1, 2, 5}) {
      const double tick = multiple * std::pow(10, power);
      if ((between || multiple == 1) && tick >= low && tick <= high)
        ticks.push_back(tick);
    }
  }
  return ticks;
}

std::string SizeLabel(double size) {
  const char* suffix = "";
  for (const char* next : {"k", "M", "G"}) {
    if (size < 1000 ||
        (*suffix == '\0' && size < 10000 && std::fmod(size, 1000) != 0))
      break;
    size /= 1000;
    suffix = next;
  }
  return absl::StrFormat("%.4g%s", size, suffix);
}

std::string TimeLabel(double seconds) {
  return absl::StrReplaceAll(FormatTime(Seconds(seconds)),
                             {{".00 ", " "}, {".0 ", " "}});
}

}  // namespace boardbench::charts
