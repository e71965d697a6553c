// What operators do with their operands, as far as planning cares.
#ifndef BOARDBENCH_COORDINATOR_INPUTS_NETWORKS_OPERATOR_ROLE_H_
#define BOARDBENCH_COORDINATOR_INPUTS_NETWORKS_OPERATOR_ROLE_H_

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace boardbench::networks {

struct Role {
  enum Trait : uint32_t {
    kRandom = 1 << 0,
    // Chooses among values that may nearly tie.
    kSelects = 1 << 1,
    // The size of its result depends on what it chooses.
    kFilters = 1 << 2,
    // Reads the shape of its operand, and none of its values.
    kMeasures = 1 << 3,
    // Mixes many values into each result, as a layer of a network does.
    kComputes = 1 << 4,
    // The result has the numbers of the first operand, in whatever shape.
    kCopies = 1 << 5,
    // The result has the shape of the first operand.
    kKeepsShape = 1 << 6,
    kBroadcasts = 1 << 7,
    kTestsEquality = 1 << 8,
    kReshapes = 1 << 9,
    // Its third operand says where the slice ends.
    kSlices = 1 << 10,
  };

  uint32_t traits = 0;
  // Bits by slot: the operands whose values decide how much work follows, and
  // those that are indices into a table.
  uint32_t steering = 0;
  uint32_t indices = 0;

  bool Has(Trait trait) const { return (traits & trait) != 0; }
  bool Steers(size_t slot) const { return HasBit(steering, slot); }
  bool LooksUp(size_t slot) const { return HasBit(indices, slot); }

 private:
  static bool HasBit(uint32_t bits, size_t slot) {
    return slot < 32 && (bits >> slot & 1) != 0;
  }
};

// By ONNX's name, LiteRT's, or a custom operator's. Most have no role.
Role RoleOf(std::string_view name);

// Empty for a built-in operator that has no role.
std::string_view LiteRtOperatorName(int code);

}  // namespace boardbench::networks

#endif  // BOARDBENCH_COORDINATOR_INPUTS_NETWORKS_OPERATOR_ROLE_H_
