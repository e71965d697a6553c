#include "coordinator/suite/suite.h"

#include <algorithm>
#include <utility>

#include "absl/algorithm/container.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "common/base/limits.h"
#include "common/base/param_text.h"
#include "coordinator/config/toml_file.h"
#include "coordinator/suite/implied_probe.h"
#include "coordinator/suite/need.h"
#include "coordinator/suite/suite_secrets.h"
#include "coordinator/suite/suite_settings.h"
#include "coordinator/suite/sweep.h"

namespace boardbench::suite {
namespace {

constexpr size_t kMaxNameBytes = 200;

absl::StatusOr<std::string> ReadName(const config::TomlFile& file,
                                     const toml::node& node,
                                     const std::string& key) {
  ASSIGN_OR_RETURN(std::string name, file.Text(node, key));
  if (name.size() <= kMaxNameBytes) return name;
  return file.Error(node, absl::StrCat(key, " must be at most ", kMaxNameBytes,
                                       " bytes long"));
}

std::vector<std::string> CaseKeys(
    const std::vector<catalog::WorkloadSpec>& workloads) {
  std::vector<std::string> keys;
  for (const catalog::WorkloadSpec& workload : workloads) {
    for (const catalog::ParamSpec& param : workload.params) {
      if (!param.internal) keys.push_back(param.name);
    }
  }
  keys.insert(keys.end(), {"name", "workload", "backend", "against", "on"});
  absl::c_copy(SettingKeys(), std::back_inserter(keys));
  return keys;
}

// The workload's own, then the outside ones for which the case has a file.
std::vector<std::string> KnownBackends(const toml::table& table,
                                       const catalog::WorkloadSpec& workload) {
  std::vector<std::string> backends = workload.backends;
  for (const catalog::ParamSpec& param : workload.params) {
    const toml::table* entries = table.get_as<toml::table>(param.name);
    if (!param.required || !param.by_backend || entries == nullptr ||
        entries->contains("from"))
      continue;
    for (const auto& [key, value] : *entries) {
      const std::string name(key.str());
      if (catalog::CheckBackend(workload, name).ok() &&
          !absl::c_linear_search(backends, name))
        backends.push_back(name);
    }
  }
  return backends;
}

absl::StatusOr<std::vector<std::string>> ReadBackends(
    const config::TomlFile& file, const toml::table& table,
    const catalog::WorkloadSpec& workload) {
  const toml::node* node = table.get("backend");
  if (node == nullptr) return KnownBackends(table, workload);
  std::vector<std::string> backends;
  for (const toml::node* item : config::TomlFile::Items(*node)) {
    ASSIGN_OR_RETURN(backends.emplace_back(), file.Text(*item, "backend"));
    const absl::Status known = catalog::CheckBackend(workload, backends.back());
    if (!known.ok()) return file.Error(*item, known.message());
  }
  if (backends.empty()) {
    return file.Error(
        *node, "backend is an empty list; leave it out for every back end");
  }
  return backends;
}

absl::StatusOr<std::vector<Sweep>> ReadSweeps(const config::TomlFile& file,
                                              const toml::table& table,
                                              const CaseTable& entry) {
  std::vector<std::pair<const toml::node*, const catalog::ParamSpec*>> written;
  for (const catalog::ParamSpec& param : entry.workload->params) {
    // Only the conditions pass the check of the suite's top.
    const toml::node* node =
        (table.contains(param.name) ? table : file.root()).get(param.name);
    if (node != nullptr) written.emplace_back(node, &param);
  }
  absl::c_sort(written, [&](const auto& a, const auto& b) {
    return file.IsWrittenBefore(*a.first, *b.first);
  });
  std::vector<std::string> known = KnownBackends(table, *entry.workload);
  for (const std::string& backend : entry.backends) {
    if (!absl::c_linear_search(known, backend)) known.push_back(backend);
  }
  std::vector<Sweep> sweeps;
  for (const auto& item : written) {
    const catalog::ParamSpec& param = *item.second;
    if (absl::c_none_of(entry.backends, [&](const std::string& backend) {
          return param.AppliesTo(backend);
        })) {
      return file.Error(*item.first,
                        absl::StrCat(param.name, " applies only to backend ",
                                     absl::StrJoin(param.backends, " or ")));
    }
    ASSIGN_OR_RETURN(sweeps.emplace_back(),
                     ReadSweep(file, *item.first, param, known));
  }
  return sweeps;
}

// A required parameter that is given by back end rules the others out.
absl::Status NarrowBackends(const config::TomlFile& file,
                            const toml::table& table, CaseTable& entry) {
  for (const Sweep& sweep : entry.sweeps) {
    if (!sweep.param->required || sweep.by_backend.empty()) continue;
    const auto lacks = [&](const std::string& backend) {
      return sweep.param->AppliesTo(backend) &&
             !sweep.by_backend.contains(backend);
    };
    const auto lacking = absl::c_find_if(entry.backends, lacks);
    if (lacking == entry.backends.end()) continue;
    if (table.contains("backend") || absl::c_all_of(entry.backends, lacks)) {
      return file.Error(
          *table.get(sweep.param->name),
          absl::StrCat(sweep.param->name, " has no entry for the back end ",
                       *lacking, "; add one, or leave that back end out"));
    }
    std::erase_if(entry.backends, lacks);
  }
  return absl::OkStatus();
}

absl::StatusOr<CaseTable> ReadCaseTable(const config::TomlFile& file,
                                        const toml::table& table,
                                        const toml::node& workload_node) {
  CaseTable entry{.location = file.Locate(table)};
  ASSIGN_OR_RETURN(entry.name, file.Text(workload_node, "workload"));
  const absl::StatusOr<const catalog::WorkloadSpec*> workload =
      catalog::FindWorkload(entry.name);
  if (!workload.ok())
    return file.Error(workload_node, workload.status().message());
  entry.workload = *workload;
  RETURN_IF_ERROR(file.CheckKeys(
      table, CaseKeys({*entry.workload}),
      (entry.name.find_first_of("aeiou") == 0 ? "in an " : "in a ") +
          entry.name + " case"));
  if (const toml::node* name = table.get("name")) {
    ASSIGN_OR_RETURN(entry.name, ReadName(file, *name, "name"));
  }
  ASSIGN_OR_RETURN(entry.backends, ReadBackends(file, table, *entry.workload));
  entry.names_backends = table.contains("backend");
  ASSIGN_OR_RETURN(entry.sweeps, ReadSweeps(file, table, entry));
  RETURN_IF_ERROR(NarrowBackends(file, table, entry));
  if (const toml::node* against = table.get("against")) {
    ASSIGN_OR_RETURN(entry.against, file.Text(*against, "against"));
  }
  if (const toml::node* on = table.get("on")) {
    std::vector<std::string> terms;
    for (const toml::node* term : config::TomlFile::Items(*on)) {
      ASSIGN_OR_RETURN(terms.emplace_back(), file.Text(*term, "on"));
    }
    if (terms.empty())
      return file.Error(*on,
                        "on is an empty list; leave it out for every device");
    entry.on = absl::StrJoin(terms, ",");
  }
  ASSIGN_OR_RETURN(
      const v1::Settings inherited,
      ReadSettings(file, file.root(), DefaultSettings(entry.workload->role)));
  ASSIGN_OR_RETURN(const v1::Settings settings,
                   ReadSettings(file, table, inherited));
  entry.settings = EffectiveSettings(settings);
  entry.names_budget = table.contains("budget") ||
                       file.root().contains("budget") ||
                       settings.has_duration_s();
  return entry;
}

// As a double, which cannot wrap around.
double CountCases(const CaseTable& table) {
  double total = 0;
  for (const std::string& backend : table.backends) {
    double count = 1;
    for (const Sweep& sweep : table.sweeps) {
      count *= std::max<size_t>(1, sweep.ValuesOn(backend).size());
    }
    total += count;
  }
  return total;
}

absl::Status CheckTopKeys(const config::TomlFile& file) {
  const std::vector<std::string> case_keys = CaseKeys(catalog::AllWorkloads());
  std::vector<std::string> valid = SettingKeys();
  valid.insert(valid.end(), {"case", "title", "need"});
  for (const catalog::ParamSpec& condition : catalog::ConditionParams())
    valid.push_back(condition.name);
  for (const auto& [key, node] : file.root()) {
    if (!absl::c_linear_search(valid, key.str()) &&
        absl::c_linear_search(case_keys, key.str())) {
      return file.Error(
          node,
          absl::StrCat("\"", std::string(key.str()),
                       "\" belongs in a case: put it below a [[case]] line"));
    }
  }
  return file.CheckKeys(file.root(), valid, "at the top of the suite");
}

}  // namespace

std::span<const catalog::ParamValue> Sweep::ValuesOn(
    const std::string& backend) const {
  if (!param->AppliesTo(backend)) return {};
  const auto own = by_backend.find(backend);
  return own == by_backend.end() ? values : own->second;
}

absl::StatusOr<Suite> ParseSuite(std::string_view bytes,
                                 const std::string& name,
                                 const os::Path& directory) {
  ASSIGN_OR_RETURN(config::TomlFile file, config::TomlFile::Parse(bytes, name));
  ASSIGN_OR_RETURN(ConcealedSuite concealed, ConcealSuite(file, directory));
  if (concealed.text != file.text()) {
    ASSIGN_OR_RETURN(file, config::TomlFile::Parse(concealed.text, name));
  }
  return ReadCases(file, {.name = name,
                          .text = file.text(),
                          .directory = directory,
                          .secrets = std::move(concealed.secrets)});
}

absl::StatusOr<Suite> ReadCases(const config::TomlFile& file, Suite suite) {
  RETURN_IF_ERROR(CheckTopKeys(file));
  if (const toml::node* title = file.root().get("title")) {
    ASSIGN_OR_RETURN(suite.title, ReadName(file, *title, "title"));
  }
  ASSIGN_OR_RETURN(suite.need, ReadNeed(file));
  RETURN_IF_ERROR(ReadSettings(file, file.root(), DefaultSettings()).status());
  ASSIGN_OR_RETURN(const auto tables, file.Tables("case"));
  if (tables.empty()) {
    return file.Error(
        file.root(),
        "the suite has no cases; add a [[case]] line, and below it "
        "one such as workload = \"matmul\"");
  }

  double cases = 0;
  for (const toml::table* table : tables) {
    const toml::node* workloads = table->get("workload");
    if (workloads == nullptr || config::TomlFile::Items(*workloads).empty()) {
      RETURN_IF_ERROR(file.CheckKeys(*table, CaseKeys(catalog::AllWorkloads()),
                                     "in a case"));
      return file.Error(
          *table,
          "this case has no workload; `boardbench workloads` lists them");
    }
    for (const toml::node* workload : config::TomlFile::Items(*workloads)) {
      ASSIGN_OR_RETURN(suite.tables.emplace_back(),
                       ReadCaseTable(file, *table, *workload));
      cases += CountCases(suite.tables.back());
    }
    if (cases > kMaxCases) {
      return file.Error(
          *table,
          absl::StrCat("with this sweep the suite has ", NumberText(cases),
                       " cases, and the limit is 10,000; shorten its lists or "
                       "split the suite"));
    }
  }
  static_assert(kMaxCases == 10'000, "the message above gives the limit");
  AddImpliedProbe(suite.tables);
  return suite;
}

}  // namespace boardbench::suite
