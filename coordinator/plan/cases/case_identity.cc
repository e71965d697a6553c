#include "coordinator/plan/cases/case_identity.h"

#include <algorithm>
#include <optional>
#include <set>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "common/base/param_text.h"
#include "common/pki/sha256.h"

namespace boardbench::cases {
namespace {

std::string ShortDigest(const std::vector<std::string>& parts) {
  constexpr size_t kDigits = 16;
  pki::Sha256 hash;
  for (const std::string& part : parts) {
    hash.Update(absl::StrCat(part.size(), ":", part));
  }
  return hash.Finish().substr(0, kDigits);
}

void AddIdentity(const catalog::ParamSpec& param,
                 const catalog::ParamValue& value,
                 std::vector<std::string>& parts) {
  const std::optional<catalog::ParamValue> counted =
      param.identity == nullptr ? value : param.identity(value);
  if (counted) parts.insert(parts.end(), {param.name, ParamLiteral(*counted)});
}

std::string ItemText(const catalog::ParamSpec& param,
                     const catalog::ParamValue& value) {
  if (param.duration && value.has_number_value()) {
    return catalog::DurationText(value.number_value());
  }
  if (value.has_string_value() && value.string_value().empty()) return "\"\"";
  if (!value.has_list_value()) return ParamText(value);
  std::vector<std::string> items;
  for (const catalog::ParamValue& item : value.list_value().values()) {
    items.push_back(ItemText(param, item));
  }
  return absl::StrCat("[", absl::StrJoin(items, " "), "]");
}

void AddTraits(const catalog::ParamSpec& param,
               const catalog::ParamValue& value, bool given,
               std::vector<Trait>& traits) {
  if (value.has_list_value() && value.list_value().values().empty()) return;
  if (param.shape != catalog::ParamSpec::Shape::kTable) {
    traits.push_back({.key = param.name,
                      .name = param.name,
                      .value = ItemText(param, value),
                      .param = &param,
                      .given = given});
    return;
  }
  const auto& entries = value.struct_value().fields();
  for (const auto& [key, item] : std::map<std::string, catalog::ParamValue>(
           entries.begin(), entries.end())) {
    traits.push_back({.key = absl::StrCat(param.name, ".", key),
                      .name = key,
                      .value = ItemText(param, item),
                      .param = &param,
                      .given = given});
  }
}

// One by one, to the labels that they tell apart.
void AddQuietTraits(const std::vector<SweepPoint>& points,
                    std::vector<std::string>& labels) {
  // By the parameter's place in its workload and the trait's key, then by
  // point.
  std::map<std::pair<const catalog::ParamSpec*, std::string>,
           std::map<size_t, std::string>>
      quiet;
  for (size_t i = 0; i < points.size(); ++i) {
    for (const Trait& trait : Traits(points[i])) {
      if (trait.param == nullptr || !trait.param->quiet) continue;
      quiet[{trait.param, trait.key}][i] =
          absl::StrCat(" ", trait.name, "=", trait.value);
    }
  }
  for (auto& [key, texts] : quiet) {
    std::map<std::string, std::set<std::string>> by_label;
    for (size_t i = 0; i < points.size(); ++i)
      by_label[labels[i]].insert(texts[i]);
    for (size_t i = 0; i < points.size(); ++i) {
      if (by_label[labels[i]].size() > 1) labels[i] += texts[i];
    }
  }
}

}  // namespace

std::vector<Trait> Traits(const SweepPoint& point) {
  const catalog::WorkloadSpec& workload = *point.table->workload;
  std::vector<Trait> traits = {{.key = "workload", .value = workload.name},
                               {.key = "backend", .value = point.backend}};
  for (const catalog::ParamSpec& param : workload.params) {
    const auto given = point.params.find(param.name);
    if (given != point.params.end()) {
      AddTraits(param, given->second, true, traits);
    } else if (param.default_value && param.AppliesTo(point.backend) &&
               !(point.params.contains("data") && ComesFromData(param.name))) {
      AddTraits(param, *param.default_value, false, traits);
    }
  }
  return traits;
}

std::string CaseId(const SweepPoint& point) {
  std::vector<std::string> parts = {point.table->name,
                                    point.table->workload->name, point.backend};
  for (const auto& [name, value] : point.params) {
    AddIdentity(*point.table->workload->FindParam(name), value, parts);
  }
  return ShortDigest(parts);
}

std::string GroupId(const SweepPoint& point) {
  const catalog::WorkloadSpec& workload = *point.table->workload;
  std::vector<std::string> parts = {workload.name,
                                    point.table->settings.SerializeAsString()};
  for (const auto& [name, value] : point.params) {
    const catalog::ParamSpec& param = *workload.FindParam(name);
    if (!param.variant) AddIdentity(param, value, parts);
  }
  return ShortDigest(parts);
}

std::vector<std::string> CaseLabels(const std::vector<SweepPoint>& points) {
  // By case name and trait.
  std::map<std::pair<std::string, std::string>, std::vector<std::string>>
      values;
  // By case name, then by workload and back end.
  std::map<
      std::string,
      std::map<std::pair<const catalog::WorkloadSpec*, std::string>, size_t>>
      namesakes;
  for (const SweepPoint& point : points) {
    ++namesakes[point.table->name][{point.table->workload, point.backend}];
    for (const Trait& trait : Traits(point))
      values[{point.table->name, trait.key}].push_back(trait.value);
  }
  // Leaving a parameter out differs from giving it, where it applies.
  std::map<std::pair<std::string, std::string>, bool> varies;
  const auto differs = [&](const SweepPoint& point, const Trait& trait) {
    const std::pair key(point.table->name, trait.key);
    const auto [known, is_new] = varies.try_emplace(key);
    if (!is_new) return known->second;
    size_t places = 0;
    for (const auto& [way, count] : namesakes[key.first]) {
      if (trait.param == nullptr || (way.first == point.table->workload &&
                                     trait.param->AppliesTo(way.second)))
        places += count;
    }
    const std::vector<std::string>& all = values[key];
    return known->second =
               all.size() < places ||
               std::ranges::count(all, all.front()) < std::ssize(all);
  };
  std::vector<std::string> labels;
  for (const SweepPoint& point : points) {
    const std::string& name = point.table->name;
    // With no name of the user's and no rival, its parameters are its name.
    const bool spell_out = name == point.table->workload->name &&
                           values[{name, "workload"}].size() == 1;
    std::string& label = labels.emplace_back(name);
    for (const Trait& trait : Traits(point)) {
      if (trait.param == nullptr) {
        if (differs(point, trait)) absl::StrAppend(&label, " ", trait.value);
      } else if (!trait.param->quiet &&
                 (differs(point, trait) || (spell_out && trait.given))) {
        absl::StrAppend(&label, " ", trait.name, "=", trait.value);
      }
    }
  }
  AddQuietTraits(points, labels);
  return labels;
}

}  // namespace boardbench::cases
