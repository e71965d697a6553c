#include "agent/board/family.h"

#include <utility>

namespace boardbench {
namespace {

std::vector<Family>& FamilyRegistry() {
  static auto* const families = new std::vector<Family>;
  return *families;
}

}  // namespace

bool RegisterFamily(Family family) {
  FamilyRegistry().push_back(std::move(family));
  return true;
}

const std::vector<Family>& Families() { return FamilyRegistry(); }

}  // namespace boardbench
