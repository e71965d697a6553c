#include "coordinator/plan/cases/beside.h"

#include <algorithm>
#include <iterator>
#include <map>
#include <string>
#include <utility>

#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "common/base/param_text.h"
#include "common/base/status_macros.h"
#include "common/base/text.h"
#include "workloads/catalog/beside_param.h"

namespace boardbench::cases {
namespace {

using Namesakes = std::vector<const v1::Case*>;

std::string Written(const v1::Case& job_case, const std::string& param) {
  const catalog::Params params(job_case.params());
  return params.Has(param) ? ParamLiteral(params.Find(param)) : "";
}

// Those that are so, unless none is.
template <typename Test>
void Prefer(Namesakes& loads, const Test& test) {
  Namesakes chosen;
  std::ranges::copy_if(loads, std::back_inserter(chosen),
                       [&](const v1::Case* load) { return test(*load); });
  if (!chosen.empty()) loads = std::move(chosen);
}

absl::StatusOr<const v1::Case*> NearestPoint(Namesakes loads,
                                             const v1::Case& timed,
                                             const suite::CaseTable& table) {
  Prefer(loads, [&](const v1::Case& load) { return load.on() == timed.on(); });
  Prefer(loads, [&](const v1::Case& load) {
    return load.backend() == timed.backend();
  });
  for (const suite::Sweep& sweep : table.sweeps) {
    Prefer(loads, [&, &name = sweep.param->name](const v1::Case& load) {
      return name == "beside" || Written(load, name) == Written(timed, name);
    });
  }
  // As load, points that differ only in their own loads are the same.
  const auto work = [](const v1::Case* load) {
    catalog::ParamValue params;
    *params.mutable_struct_value() = load->params();
    params.mutable_struct_value()->mutable_fields()->erase("beside");
    return absl::StrCat(load->workload(), " ", load->backend(), " ",
                        ParamLiteral(params));
  };
  for (const v1::Case* other : loads) {
    if (work(other) == work(loads.front())) continue;
    return absl::InvalidArgumentError(absl::StrCat(
        "that could be \"", loads.front()->label(), "\" or \"", other->label(),
        "\"; give it one `backend` and one value of each parameter, or give "
        "both cases the same sweeps"));
  }
  return loads.front();
}

absl::Status CheckLoad(const v1::Case& load, const v1::Case& timed) {
  if (catalog::Params(load.params()).Text("streams") == "max") {
    return absl::InvalidArgumentError(
        "a load cannot search for its streams; give it a number");
  }
  for (const catalog::ParamSpec& condition : catalog::ConditionParams()) {
    const std::string wanted = Written(load, condition.name);
    if (wanted.empty() || wanted == Written(timed, condition.name)) continue;
    return absl::InvalidArgumentError(
        absl::StrCat("the two share the board, so give them the same `",
                     condition.name, "`"));
  }
  return absl::OkStatus();
}

absl::StatusOr<std::string> LoadId(
    const std::string& name, const std::map<std::string, Namesakes>& by_name,
    const v1::Case& timed, const suite::CaseTable& table) {
  if (name == timed.name()) {
    return absl::InvalidArgumentError(
        "that is this case; give the load a `name` of its own, or use "
        "`streams` for several instances of a model");
  }
  if (!by_name.contains(name)) {
    std::vector<std::string> names;
    for (const auto& named : by_name) {
      if (named.first != timed.name()) names.push_back(named.first);
    }
    return absl::InvalidArgumentError(
        names.empty() ? "the suite has no other case; add one of that `name`"
                      : "no case has that name; " + SuggestName(name, names));
  }
  ASSIGN_OR_RETURN(const v1::Case* load,
                   NearestPoint(by_name.at(name), timed, table));
  RETURN_IF_ERROR(CheckLoad(*load, timed));
  return load->id();
}

}  // namespace

absl::Status FindLoads(const std::vector<SweepPoint>& points, v1::Job& job) {
  std::map<std::string, Namesakes> by_name;
  for (const v1::Case& job_case : job.cases())
    by_name[job_case.name()].push_back(&job_case);
  for (int i = 0; i < job.cases_size(); ++i) {
    v1::Case& timed = *job.mutable_cases(i);
    const suite::CaseTable& table = *points[i].table;
    const auto names = catalog::Params(timed.params()).Texts("beside");
    if (std::cmp_greater(names.size(), catalog::kMaxLoads)) {
      return absl::InvalidArgumentError(
          absl::StrCat(table.location, ": `beside` may name at most ",
                       catalog::kMaxLoads, " cases"));
    }
    for (const std::string& name : names) {
      const absl::StatusOr<std::string> id =
          LoadId(name, by_name, timed, table);
      if (!id.ok()) {
        return absl::InvalidArgumentError(
            absl::StrCat(table.location, ": beside = \"", Printable(name),
                         "\": ", id.status().message()));
      }
      timed.add_beside_case_ids(*id);
    }
  }
  return absl::OkStatus();
}

}  // namespace boardbench::cases
