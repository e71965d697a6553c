#include "coordinator/plan/case_identity.h"

#include <set>

#include "absl/strings/str_cat.h"
#include "common/param_text.h"
#include "common/sha256.h"

namespace boardbench {
namespace {

std::string ShortDigest(const std::vector<std::string>& parts) {
  constexpr size_t kDigits = 16;
  Sha256 hash;
  for (const std::string& part : parts) {
    hash.Update(absl::StrCat(part.size(), ":", part));
  }
  return hash.Finish().substr(0, kDigits);
}

// "workload", "backend" and each parameter that has a value.
std::vector<std::pair<std::string, std::string>> Traits(
    const SweepPoint& point) {
  const WorkloadSpec& workload = *point.table->workload;
  std::vector<std::pair<std::string, std::string>> traits = {
      {"workload", workload.name}, {"backend", point.backend}};
  for (const ParamSpec& param : workload.params) {
    const auto given = point.params.find(param.name);
    if (given != point.params.end()) {
      traits.emplace_back(param.name, ParamText(given->second));
    } else if (param.default_value && param.AppliesTo(point.backend) &&
               !(point.params.contains("data") && ComesFromData(param.name))) {
      traits.emplace_back(param.name, ParamText(*param.default_value));
    }
  }
  return traits;
}

}  // namespace

std::string CaseId(const SweepPoint& point) {
  std::vector<std::string> parts = {point.table->name,
                                    point.table->workload->name, point.backend};
  for (const auto& [name, value] : point.params) {
    parts.insert(parts.end(), {name, ParamLiteral(value)});
  }
  return ShortDigest(parts);
}

std::string GroupId(const SweepPoint& point) {
  const WorkloadSpec& workload = *point.table->workload;
  std::vector<std::string> parts = {workload.name,
                                    point.table->settings.SerializeAsString()};
  for (const auto& [name, value] : point.params) {
    if (!workload.FindParam(name)->variant) {
      parts.insert(parts.end(), {name, ParamLiteral(value)});
    }
  }
  return ShortDigest(parts);
}

std::vector<std::string> CaseLabels(const std::vector<SweepPoint>& points) {
  // By case name and trait.
  std::map<std::pair<std::string, std::string>, std::set<std::string>> values;
  std::map<std::string, size_t> namesakes;
  for (const SweepPoint& point : points) {
    ++namesakes[point.table->name];
    for (const auto& [trait, value] : Traits(point)) {
      values[{point.table->name, trait}].insert(value);
    }
  }
  std::vector<std::string> labels;
  for (const SweepPoint& point : points) {
    const std::string& name = point.table->name;
    // A name of the user's own already says what the case is.
    const bool spell_out =
        name == point.table->workload->name || namesakes[name] > 1;
    std::string& label = labels.emplace_back(name);
    for (const auto& [trait, value] : Traits(point)) {
      const bool varies = values[{name, trait}].size() > 1;
      if (trait == "workload" || trait == "backend") {
        if (varies) absl::StrAppend(&label, " ", value);
      } else if (varies || (spell_out && point.params.contains(trait))) {
        absl::StrAppend(&label, " ", trait, "=", value);
      }
    }
  }
  return labels;
}

}  // namespace boardbench
