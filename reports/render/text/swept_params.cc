#include "reports/render/text/swept_params.h"

#include <cstddef>
#include <set>
#include <tuple>
#include <utility>

#include "absl/strings/str_cat.h"
#include "common/base/param_text.h"
#include "workloads/catalog/catalog.h"

namespace boardbench::text {
namespace {

using FlatParams = std::map<std::string, std::string>;

// An imported run may have a workload or a parameter that is unknown here.
bool IsInternal(const v1::Case& spec, const std::string& name) {
  const auto workload = catalog::FindWorkload(spec.workload());
  const catalog::ParamSpec* param =
      workload.ok() ? (*workload)->FindParam(name) : nullptr;
  return param != nullptr && param->internal;
}

// An empty cell is a case without the parameter.
std::string CellOf(const google::protobuf::Value& value) {
  const std::string text = ParamText(value);
  return text.empty() ? "\"\"" : text;
}

// `taken` are the names of the workload's own parameters.
FlatParams Flatten(const v1::Case& spec, const std::set<std::string>& taken) {
  FlatParams flat;
  for (const auto& [name, value] : spec.params().fields()) {
    if (IsInternal(spec, name)) continue;
    if (!value.has_struct_value()) flat[name] = CellOf(value);
    for (const auto& [key, entry] : value.struct_value().fields()) {
      const bool bare = name == "params" && !taken.contains(key) &&
                        key.find('.') == std::string::npos;
      flat[bare ? key : absl::StrCat(name, ".", key)] = CellOf(entry);
    }
  }
  return flat;
}

std::vector<FlatParams> FlattenAll(
    const std::vector<model::ReportedCase>& cases) {
  std::map<std::string, std::set<std::string>> names_by_workload;
  for (const model::ReportedCase& one : cases) {
    for (const auto& [name, value] : one.spec.params().fields())
      names_by_workload[one.spec.workload()].insert(name);
  }
  std::vector<FlatParams> all;
  all.reserve(cases.size());
  for (const model::ReportedCase& one : cases)
    all.push_back(Flatten(one.spec, names_by_workload[one.spec.workload()]));
  return all;
}

// Having a parameter is a difference too, but only on one back end: a GPU has
// no `threads`.
std::set<std::string> NamesThatDiffer(
    const std::vector<model::ReportedCase>& cases,
    const std::vector<FlatParams>& params) {
  std::set<std::string> names;
  std::map<std::pair<std::string, std::string>, std::string> first_values;
  std::map<std::pair<std::string, std::string>, size_t> peers;
  std::map<std::tuple<std::string, std::string, std::string>, size_t> holders;
  for (size_t i = 0; i < cases.size(); ++i) {
    const v1::Case& spec = cases[i].spec;
    if (spec.implied()) continue;
    ++peers[{spec.workload(), spec.backend()}];
    for (const auto& [name, value] : params[i]) {
      ++holders[{spec.workload(), spec.backend(), name}];
      const auto first =
          first_values.try_emplace({spec.workload(), name}, value).first;
      if (first->second != value) names.insert(name);
    }
  }
  for (const auto& [key, count] : holders) {
    const auto& [workload, backend, name] = key;
    if (count < peers[{workload, backend}]) names.insert(name);
  }
  return names;
}

}  // namespace

std::map<std::string, std::vector<std::string>> SweptParams(
    const std::vector<model::ReportedCase>& cases) {
  const std::vector<FlatParams> params = FlattenAll(cases);
  std::map<std::string, std::vector<std::string>> swept;
  for (const std::string& name : NamesThatDiffer(cases, params)) {
    std::vector<std::string>& values = swept[name];
    for (const FlatParams& own : params) {
      const auto found = own.find(name);
      values.push_back(found == own.end() ? "" : found->second);
    }
  }
  return swept;
}

}  // namespace boardbench::text
