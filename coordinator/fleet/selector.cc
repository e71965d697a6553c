#include "coordinator/fleet/selector.h"

#include <set>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/strip.h"
#include "common/base/selector.h"
#include "common/base/text.h"

namespace boardbench::fleet {
namespace {

absl::Status NoMatch(absl::string_view term,
                     const std::vector<Device>& candidates) {
  std::set<std::string> words = {kLocalDevice};
  for (const Device& device : candidates) {
    words.insert(device.name);
    words.insert(device.tags.begin(), device.tags.end());
  }
  return absl::InvalidArgumentError(
      absl::StrCat("no device matches \"", term, "\"; ",
                   SuggestName(StdView(absl::StripPrefix(term, "tag:")),
                               {words.begin(), words.end()})));
}

}  // namespace

std::vector<Device> DefaultDevices(const std::vector<Device>& fleet) {
  return fleet.empty() ? std::vector<Device>{{.name = kLocalDevice}} : fleet;
}

absl::StatusOr<std::vector<Device>> SelectDevices(
    const std::vector<Device>& candidates,
    const std::vector<std::string>& selectors) {
  std::set<std::string> chosen;
  for (const std::string& term : SelectorTerms(absl::StrJoin(selectors, ","))) {
    bool matched = term == kLocalDevice;
    if (matched) chosen.insert(kLocalDevice);
    for (const Device& device : candidates) {
      if (!Selects(term, device.name, device.tags)) continue;
      matched = true;
      chosen.insert(device.name);
    }
    if (!matched) return NoMatch(term, candidates);
  }
  if (chosen.empty()) return NoMatch("", candidates);

  std::vector<Device> devices;
  if (chosen.erase(kLocalDevice) > 0) devices.push_back({.name = kLocalDevice});
  for (const Device& device : candidates) {
    if (chosen.contains(device.name)) devices.push_back(device);
  }
  return devices;
}

}  // namespace boardbench::fleet
