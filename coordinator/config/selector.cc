#include "coordinator/config/selector.h"

#include <fnmatch.h>

#include <set>

#include "absl/algorithm/container.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "common/text.h"

namespace boardbench {
namespace {

bool Matches(absl::string_view term, const Device& device) {
  if (term == "all") return true;
  const bool tags_only = absl::ConsumePrefix(&term, "tag:");
  const std::string pattern(term);
  const auto fits = [&](const std::string& text) {
    return text == pattern || fnmatch(pattern.c_str(), text.c_str(), 0) == 0;
  };
  return (!tags_only && fits(device.name)) || absl::c_any_of(device.tags, fits);
}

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
  const std::string terms = absl::StrJoin(selectors, ",");
  for (absl::string_view term :
       absl::StrSplit(terms, ',', absl::SkipWhitespace())) {
    term = absl::StripAsciiWhitespace(term);
    bool matched = term == kLocalDevice;
    if (matched) chosen.insert(kLocalDevice);
    for (const Device& device : candidates) {
      if (!Matches(term, device)) continue;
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

}  // namespace boardbench
