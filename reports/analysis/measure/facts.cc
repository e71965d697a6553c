#include "reports/analysis/measure/facts.h"

#include <algorithm>
#include <cstdint>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "common/base/text.h"

namespace boardbench::measure {
namespace {

constexpr model::FactKind kHardware = model::FactKind::kHardware;
constexpr model::FactKind kSetting = model::FactKind::kSetting;
constexpr model::FactKind kSoftware = model::FactKind::kSoftware;
constexpr std::string_view kNowhere;

std::string IfKnown(bool known, const std::string& value) {
  return known ? value : "";
}

// For the list alone.
Fact Remark(std::string_view listed_as, std::string value) {
  return {
      .value = std::move(value), .listed_as = listed_as, .between_runs = false};
}

// Between runs, "usable cores" stands for these.
Fact CoreCount(std::string_view name, bool known, uint32_t count) {
  return {kSetting, name, IfKnown(known, absl::StrCat(count)),
          kNowhere, name, /*between_runs=*/false};
}

void AddEdgeTpus(const v1::DeviceFacts& facts, std::vector<Fact>& all) {
  Fact links{kSetting, "Edge TPU", "", kNowhere};
  for (const v1::EdgeTpu& tpu : facts.edge_tpus()) {
    absl::StrAppend(&links.value, links.value.empty() ? "" : ", ", tpu.bus(),
                    " ", tpu.link());
    if (tpu.link().empty()) links.between_runs = false;
    all.push_back(Remark(
        "Edge TPU on",
        absl::StrCat(tpu.bus(), tpu.link().empty() ? "" : " at ", tpu.link())));
  }
  all.push_back(std::move(links));
  all.push_back({kSetting, "Edge TPU runtime", facts.edgetpu_variant()});
}

void AddRuntimes(const v1::DeviceFacts& facts, std::vector<Fact>& all) {
  const auto before = std::ssize(all);
  for (const auto& [name, version] : facts.runtimes())
    all.push_back({kSoftware, name, version});
  std::sort(all.begin() + before, all.end(),
            [](const Fact& a, const Fact& b) { return a.name < b.name; });
}

}  // namespace

// A new fact needs only its kind, its name and its value.
std::vector<Fact> FactsOf(const v1::DeviceFacts& facts) {
  const uint32_t usable = facts.cpus_usable();
  std::vector<Fact> all = {
      {kHardware, "board", facts.board(), kNowhere},
      {kHardware, "CPU", facts.cpu(), kNowhere, "processor"},
      {kHardware, "architecture", facts.architecture(), kNowhere},
      {kSetting, "power mode", facts.power_mode()},
      {kSetting, "usable cores", IfKnown(usable > 0, absl::StrCat(usable)),
       kNowhere, kNowhere},
      CoreCount("CPUs online", facts.has_cpus_online(), facts.cpus_online()),
      CoreCount("limit on CPUs",
                facts.has_cpus_usable() && usable != facts.cpus_online(),
                usable),
      {kSetting, "governor", facts.governor()},
      {kSetting, "clocks",
       IfKnown(facts.has_clocks_pinned(),
               facts.clocks_pinned() ? "pinned" : "not pinned")},
      {kSoftware, "kernel", facts.kernel(), kNowhere},
      {kSoftware, "JetPack", facts.jetpack()},
      {kSoftware, "L4T", facts.l4t()},
      {kSoftware, "OS", facts.os(), kNowhere, "system"},
      {kHardware, "GPU", facts.gpu()},
  };
  AddEdgeTpus(facts, all);
  AddRuntimes(facts, all);
  if (facts.has_cpu_limit())
    all.push_back(Remark("limited to", Count(facts.cpu_limit(), "CPU")));
  if (facts.has_memory_limit_bytes()) {
    all.push_back({kSetting, "limit on memory",
                   FormatBytes(static_cast<double>(facts.memory_limit_bytes())),
                   "limited to"});
  }
  all.push_back(
      Remark("CPU features", absl::StrJoin(facts.cpu_features(), " ")));
  return all;
}

}  // namespace boardbench::measure
