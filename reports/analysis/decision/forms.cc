#include "reports/analysis/decision/forms.h"

#include <algorithm>
#include <map>
#include <set>

#include "absl/strings/str_cat.h"
#include "reports/analysis/measure/measurement.h"
#include "reports/analysis/measure/work.h"
#include "workloads/catalog/catalog.h"

namespace boardbench::decision {
namespace {

// 0 for a search.
double FixedStreams(const v1::Case& spec) {
  const catalog::Params params(spec.params());
  return params.Has("streams") ? params.Real("streams") : 1;
}

std::set<std::string> LoadNames(const v1::Case& spec) {
  const auto names = catalog::Params(spec.params()).Texts("beside");
  return {names.begin(), names.end()};
}

// Whether the need asks only what the other kind of work has.
bool IsNotAskedFor(const v1::Case& spec, const v1::Need& need) {
  const bool of_tokens = need.has_tokens_per_s() || need.has_ttft_s();
  const bool of_frames =
      need.has_fps() || need.has_streams() || need.has_accuracy();
  return of_tokens != of_frames && of_tokens != measure::IsLanguageModel(spec);
}

std::vector<size_t> CasesOnOffer(const model::Report& report,
                                 const v1::Need& need) {
  std::set<std::string> loads;
  std::set<std::string> old;
  std::set<std::string> names_as_needed;
  // By name: each set of loads that it ran beside.
  std::map<std::string, std::set<std::set<std::string>>> neighbours;
  for (const model::ReportedCase& reported : report.cases) {
    const v1::Case& spec = reported.spec;
    loads.insert(spec.beside_case_ids().begin(), spec.beside_case_ids().end());
    old.insert(spec.against_case_id());
    neighbours[spec.name()].insert(LoadNames(spec));
    if (need.has_streams() && FixedStreams(spec) == need.streams())
      names_as_needed.insert(spec.name());
  }
  // The user's own work that the need asks about, else the rest of it, else
  // native workloads, else probes.
  std::map<int, std::vector<size_t>> by_kind;
  for (size_t i = 0; i < report.cases.size(); ++i) {
    const v1::Case& spec = report.cases[i].spec;
    const std::set<std::string> beside = LoadNames(spec);
    const bool lighter =
        std::ranges::any_of(neighbours[spec.name()], [&](const auto& other) {
          return other != beside && std::ranges::includes(other, beside);
        });
    if (lighter || old.contains(spec.id()) ||
        (loads.contains(spec.id()) && spec.beside_case_ids().empty()) ||
        (names_as_needed.contains(spec.name()) &&
         FixedStreams(spec) != need.streams()))
      continue;
    const bool own = spec.has_task() || catalog::IsCommand(spec) ||
                     !spec.beside_case_ids().empty();
    by_kind[own                      ? (IsNotAskedFor(spec, need) ? 1 : 0)
            : catalog::IsProbe(spec) ? 3
                                     : 2]
        .push_back(i);
  }
  return by_kind.empty() ? std::vector<size_t>() : by_kind.begin()->second;
}

// What makes two forms of one task not comparable.
std::string WorkOf(const v1::Task& task) {
  const bool named = !task.network().starts_with(measure::kInferredNetwork);
  return absl::StrCat(task.input_shape(), "\n", task.batch(), "\n",
                      task.classes(), "\n", named ? task.network() : "");
}

}  // namespace

std::vector<size_t> ResultsOnOffer(const model::Report& report,
                                   const v1::Need& need) {
  const std::vector<size_t> cases = CasesOnOffer(report, need);
  std::vector<size_t> results;
  for (size_t device = 0; device < report.devices.size(); ++device) {
    std::vector<size_t> own;
    std::vector<size_t> lacking;
    for (const size_t i : cases) {
      const size_t index = report.IndexOf(device, i);
      if (report.results[index].not_run) continue;
      (report.results[index].backend_missing ? lacking : own).push_back(index);
    }
    // A board that can run nothing still has an answer.
    if (own.empty() && !lacking.empty()) own = {lacking.front()};
    results.insert(results.end(), own.begin(), own.end());
  }
  return results;
}

std::vector<bool> CasesApart(const model::Report& report) {
  // By task, then by work.
  std::map<std::string, std::map<std::string, std::set<size_t>>> boards;
  for (size_t i = 0; i < report.results.size(); ++i) {
    const v1::Case& spec = report.CaseAt(i);
    if (spec.has_task() && !report.results[i].backend_missing)
      boards[spec.task().name()][WorkOf(spec.task())].insert(
          report.DeviceOf(i));
  }
  const auto boards_of = [&](const v1::Task& task) -> const std::set<size_t>& {
    return boards[task.name()][WorkOf(task)];
  };
  // Among equals, the suite's first.
  std::map<std::string, const v1::Task*> usual;
  for (const model::ReportedCase& reported : report.cases) {
    const v1::Task& task = reported.spec.task();
    const v1::Task*& most = usual.try_emplace(task.name(), &task).first->second;
    if (boards_of(task).size() > boards_of(*most).size()) most = &task;
  }
  std::vector<bool> apart;
  apart.reserve(report.cases.size());
  for (const model::ReportedCase& reported : report.cases) {
    const v1::Task& task = reported.spec.task();
    // A size that all of those boards ran is one more choice.
    apart.push_back(!std::ranges::includes(boards_of(task),
                                           boards_of(*usual.at(task.name()))));
  }
  return apart;
}

std::string ScenarioOf(const v1::Case& spec) {
  std::string scenario =
      spec.has_task()
          ? absl::StrCat(spec.task().name(), "\n", WorkOf(spec.task()))
      : spec.group().empty() ? spec.id()
                             : spec.group();
  for (const char* param : {"interval", "streams", "beside"})
    absl::StrAppend(&scenario, "\n", measure::ParamOf(spec, param));
  return scenario;
}

}  // namespace boardbench::decision
