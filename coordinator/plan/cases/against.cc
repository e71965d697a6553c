#include "coordinator/plan/cases/against.h"

#include <map>
#include <optional>
#include <set>
#include <string>
#include <utility>

#include "absl/algorithm/container.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "common/base/status_macros.h"
#include "common/base/text.h"

namespace boardbench::cases {
namespace {

using Indices = std::vector<size_t>;

absl::Status Refusal(const suite::CaseTable& table, const std::string& why) {
  return absl::InvalidArgumentError(absl::StrCat(
      table.location, ": against = \"", table.against, "\": ", why));
}

class Matcher {
 public:
  Matcher(const std::vector<SweepPoint>& points, const v1::Job& job)
      : points_(points), job_(job), traits_(points.size()) {
    for (size_t i = 0; i < points.size(); ++i) {
      by_name_[points[i].table->name].push_back(i);
      for (Trait& trait : Traits(points[i])) {
        if (trait.param != nullptr && trait.param->variant) {
          variant_keys_.insert(trait.key);
        }
        traits_[i][trait.key] = std::move(trait.value);
      }
    }
  }

  absl::StatusOr<size_t> OldOf(size_t point) {
    const suite::CaseTable& table = *points_[point].table;
    ASSIGN_OR_RETURN(Indices old, Candidates(point));
    auto& axes = axes_[{&table, points_[point].backend}];
    if (!axes) axes = SharedAxes(point, old);
    std::erase_if(old, [&](size_t candidate) {
      return absl::c_any_of(*axes, [&](const std::string& key) {
        return Value(candidate, key) != Value(point, key);
      });
    });
    if (old.size() != 1) {
      return Refusal(
          table, absl::StrCat(job_.cases(point).label(), " matches ",
                              old.empty() ? "no point" : "several points",
                              " of that case; give the two the same sweeps"));
    }
    if (points_[old.front()].table->settings.SerializeAsString() !=
        table.settings.SerializeAsString()) {
      return Refusal(table,
                     "the two are measured together, so give them the same "
                     "budget, precision and other settings");
    }
    if (!points_[old.front()].table->on.empty() &&
        points_[old.front()].table->on != table.on) {
      return Refusal(
          table, "the two are measured together, so give them the same `on`");
    }
    return old.front();
  }

 private:
  // The old case's points of the same workload and, if it has it, back end.
  absl::StatusOr<Indices> Candidates(size_t point) const {
    const suite::CaseTable& table = *points_[point].table;
    if (table.against == table.name) {
      return Refusal(table, "that is this case; give each a `name` of its own");
    }
    if (!by_name_.contains(table.against)) {
      std::vector<std::string> names;
      for (const auto& named : by_name_) names.push_back(named.first);
      return Refusal(
          table, "no case has that name; " + SuggestName(table.against, names));
    }
    Indices old = Alike(by_name_.at(table.against), point, "workload");
    if (old.empty()) return Refusal(table, "that case has another workload");
    Indices same_backend = Alike(old, point, "backend");
    return same_backend.empty() ? old : same_backend;
  }

  // A trait with values on both sides must match. One with none in common is
  // what the new variant changes. So is a way of doing the work that only the
  // new case sweeps.
  std::set<std::string> SharedAxes(size_t point, const Indices& old) const {
    Indices fresh =
        Alike(by_name_.at(points_[point].table->name), point, "backend");
    std::erase_if(fresh, [&](size_t other) {
      return points_[other].table != points_[point].table;
    });
    std::set<std::string> keys;
    for (const Indices& side : {old, fresh}) {
      for (const size_t member : side) {
        for (const auto& trait : traits_[member]) keys.insert(trait.first);
      }
    }
    std::erase_if(keys, [&](const std::string& key) {
      std::set<std::string> values;
      for (const size_t member : old) values.insert(Value(member, key));
      return (values.size() == 1 && variant_keys_.contains(key)) ||
             absl::c_none_of(fresh, [&](size_t member) {
               return values.contains(Value(member, key));
             });
    });
    return keys;
  }

  Indices Alike(Indices some, size_t point, const std::string& key) const {
    std::erase_if(some, [&](size_t other) {
      return Value(other, key) != Value(point, key);
    });
    return some;
  }

  std::string Value(size_t point, const std::string& key) const {
    const auto found = traits_[point].find(key);
    return found == traits_[point].end() ? "" : found->second;
  }

  const std::vector<SweepPoint>& points_;
  const v1::Job& job_;
  std::vector<std::map<std::string, std::string>> traits_;
  std::map<std::string, Indices> by_name_;
  std::set<std::string> variant_keys_;
  // By table and back end.
  std::map<std::pair<const suite::CaseTable*, std::string>,
           std::optional<std::set<std::string>>>
      axes_;
};

}  // namespace

absl::Status PairVariants(const std::vector<SweepPoint>& points, v1::Job& job) {
  std::optional<Matcher> matcher;
  std::map<size_t, size_t> old_of;
  for (size_t i = 0; i < points.size(); ++i) {
    if (points[i].table->against.empty()) continue;
    if (!matcher) matcher.emplace(points, job);
    ASSIGN_OR_RETURN(old_of[i], matcher->OldOf(i));
    job.mutable_cases(i)->set_against_case_id(job.cases(old_of[i]).id());
  }
  if (old_of.empty()) return absl::OkStatus();

  v1::Job ordered;
  std::map<size_t, v1::Case*> placed;
  for (size_t i = 0; i < points.size(); ++i) {
    Indices line = {i};
    while (old_of.contains(line.back())) {
      line.push_back(old_of[line.back()]);
      if (line.size() > points.size()) {
        return Refusal(*points[i].table,
                       "this leads in a circle; leave it out of the oldest");
      }
    }
    const std::string group = "against-" + job.cases(line.back()).id();
    for (auto member = line.rbegin(); member != line.rend(); ++member) {
      v1::Case*& job_case = placed[*member];
      if (job_case == nullptr) {
        job_case = ordered.add_cases();
        *job_case = job.cases(*member);
      }
      if (line.size() > 1) job_case->set_group(group);
    }
  }
  job.mutable_cases()->Swap(ordered.mutable_cases());
  return absl::OkStatus();
}

}  // namespace boardbench::cases
