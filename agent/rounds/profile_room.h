#ifndef BOARDBENCH_AGENT_ROUNDS_PROFILE_ROOM_H_
#define BOARDBENCH_AGENT_ROUNDS_PROFILE_ROOM_H_

#include <cstddef>

#include "proto/profile.pb.h"

namespace boardbench::rounds {

// A profile never costs a round. One that is too large loses its cheapest
// layers, whose time is then unattributed, and one that is nonsense loses all.
v1::Profile FitProfile(v1::Profile profile, size_t room_bytes);

}  // namespace boardbench::rounds

#endif  // BOARDBENCH_AGENT_ROUNDS_PROFILE_ROOM_H_
