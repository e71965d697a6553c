#include "reports/analysis/gate/differences.h"

#include <cmath>
#include <cstdint>
#include <map>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "reports/wording/wording.h"

namespace boardbench {
namespace {

using Kind = Difference::Kind;

constexpr size_t kDigestShown = 8;

std::string CountText(uint32_t count) {
  return count == 0 ? "" : absl::StrCat(count);
}

std::string PinningText(const v1::DeviceFacts& facts) {
  if (!facts.has_clocks_pinned()) return "";
  return facts.clocks_pinned() ? "pinned" : "free";
}

class DifferenceList {
 public:
  void Add(Kind kind, const std::string& name, const std::string& from,
           const std::string& to) {
    if (!from.empty() && !to.empty() && from != to)
      list_.push_back({kind, name, from, to});
  }

  void AddBoards(const v1::DeviceFacts& a, const v1::DeviceFacts& b) {
    Add(Kind::kHardware, "board", a.board(), b.board());
    Add(Kind::kHardware, "CPU", a.cpu(), b.cpu());
    Add(Kind::kHardware, "GPU", a.gpu(), b.gpu());
    Add(Kind::kSetting, "power mode", a.power_mode(), b.power_mode());
    Add(Kind::kSetting, "usable cores", CountText(a.cpus_usable()),
        CountText(b.cpus_usable()));
    Add(Kind::kSetting, "governor", a.governor(), b.governor());
    Add(Kind::kSetting, "clocks", PinningText(a), PinningText(b));
    Add(Kind::kSetting, "Edge TPU runtime", a.edgetpu_variant(),
        b.edgetpu_variant());
    Add(Kind::kSoftware, "kernel", a.kernel(), b.kernel());
    Add(Kind::kSoftware, "JetPack", a.jetpack(), b.jetpack());
    Add(Kind::kSoftware, "L4T", a.l4t(), b.l4t());
    Add(Kind::kSoftware, "OS", a.os(), b.os());
    const std::map<std::string, std::string> sorted(a.runtimes().begin(),
                                                    a.runtimes().end());
    for (const auto& [name, version] : sorted) {
      if (b.runtimes().contains(name))
        Add(Kind::kSoftware, name, version, b.runtimes().at(name));
    }
  }

  std::vector<Difference> Take() { return std::move(list_); }

 private:
  std::vector<Difference> list_;
};

}  // namespace

std::vector<Difference> FindDifferences(const Observation& before,
                                        const Observation& after) {
  DifferenceList list;
  list.AddBoards(before.occasion->facts, after.occasion->facts);
  list.Add(Kind::kWorkload, "workload version",
           CountText(before.workload_version),
           CountText(after.workload_version));
  list.Add(Kind::kInputs, "inputs", before.input_digest.substr(0, kDigestShown),
           after.input_digest.substr(0, kDigestShown));
  return list.Take();
}

std::string DifferencesText(const std::vector<Difference>& differences) {
  return absl::StrJoin(
      differences, ", ", [](std::string* out, const Difference& one) {
        absl::StrAppend(out, one.name, " ", one.from, " → ", one.to);
      });
}

std::optional<Estimate> ReferenceRatio(const Observation& before,
                                       const Observation& after) {
  if (!before.reference || !after.reference ||
      before.occasion->reference_version != after.occasion->reference_version) {
    return std::nullopt;
  }
  return EstimateUnpairedRatio(*after.reference, *before.reference);
}

std::string ChangeText(double ratio) {
  return absl::StrCat(ratio < 1 ? "-" : "+", PercentText(std::abs(ratio - 1)));
}

}  // namespace boardbench
