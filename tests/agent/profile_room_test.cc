#include "agent/rounds/profile_room.h"

#include <cmath>
#include <string>

#include "gtest/gtest.h"

namespace boardbench::rounds {
namespace {

v1::Profile ProfileWith(std::initializer_list<float> times_s) {
  v1::Profile profile;
  for (const float time_s : times_s) {
    v1::Layer& layer = *profile.add_layers();
    layer.set_name(std::string(100, 'x'));
    layer.set_time_s(time_s);
  }
  return profile;
}

TEST(FitProfile, DropsTheCheapestLayersAndKeepsTheOrder) {
  const v1::Profile fitted = FitProfile(ProfileWith({2, 1, 4, 3}), 350);
  EXPECT_LE(fitted.ByteSizeLong(), 350);
  EXPECT_EQ(fitted.SerializeAsString(),
            ProfileWith({2, 4, 3}).SerializeAsString());
}

TEST(FitProfile, NonsenseCostsOnlyTheLayers) {
  for (const float time_s : {-1.0F, NAN, INFINITY}) {
    const v1::Profile fitted = FitProfile(ProfileWith({1, time_s}), 1000);
    EXPECT_EQ(fitted.layers_size(), 0);
    EXPECT_EQ(fitted.missing(), "the profiler's figures make no sense");
  }
}

}  // namespace
}  // namespace boardbench::rounds
