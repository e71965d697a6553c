#include "agent/rounds/profile_room.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>
#include <vector>

#include "common/base/credible_times.h"

namespace boardbench::rounds {
namespace {

bool IsAmount(double number) { return number >= 0 && std::isfinite(number); }

bool IsSound(const v1::Profile& profile) {
  return IsCredibleTime(profile.inference_s()) && IsAmount(profile.flops()) &&
         IsAmount(profile.bytes_per_s()) &&
         std::ranges::all_of(
             profile.peak_flops_per_s(),
             [](const auto& peak) { return IsAmount(peak.second); }) &&
         std::ranges::all_of(profile.layers(), [](const v1::Layer& layer) {
           return IsCredibleTime(layer.time_s()) &&
                  IsCredibleTime(layer.spread_s()) && IsAmount(layer.flops()) &&
                  IsAmount(layer.bytes());
         });
}

}  // namespace

v1::Profile FitProfile(v1::Profile profile, size_t room_bytes) {
  google::protobuf::RepeatedPtrField<v1::Layer> layers;
  const bool is_sound = IsSound(profile);
  layers.Swap(profile.mutable_layers());
  size_t used = profile.ByteSizeLong();
  if (!is_sound || used > room_bytes) {
    profile.Clear();
    profile.set_missing("the profiler's figures make no sense");
    return profile;
  }
  std::vector<int> kept(layers.size());
  std::iota(kept.begin(), kept.end(), 0);
  std::ranges::stable_sort(kept, std::greater<>(),
                           [&](int at) { return layers[at].time_s(); });
  constexpr size_t kTagAndLength = 4;
  kept.erase(std::ranges::find_if(kept,
                                  [&](int at) {
                                    used += layers[at].ByteSizeLong() +
                                            kTagAndLength;
                                    return used > room_bytes;
                                  }),
             kept.end());
  std::ranges::sort(kept);
  for (const int at : kept) *profile.add_layers() = std::move(layers[at]);
  return profile;
}

}  // namespace boardbench::rounds
