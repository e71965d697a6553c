// Two runs compared.
#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "common/base/status_macros.h"
#include "coordinator/archive/gate.h"
#include "coordinator/archive/run_source.h"
#include "coordinator/config/quantities.h"
#include "coordinator/site/visit.h"
#include "reports/analysis/summarize.h"
#include "reports/render/web/addresses.h"

namespace boardbench::site {
namespace {

constexpr size_t kRunsOffered = 30;

absl::StatusOr<model::GateRules> RulesOf(const web::CompareForm& form) {
  if (form.fail_above.empty()) return model::GateRules();
  const model::GateRules rules{.fail_above =
                                   config::ParsePercentage(form.fail_above)};
  if (rules.fail_above) return rules;
  return absl::InvalidArgumentError(
      "The limit needs a percentage with its sign, such as 5%.");
}

// Absent unless its suite pairs variants.
absl::StatusOr<std::optional<model::Changes>> ChangesWithin(
    const lab::Lab& lab, const std::string& id, const model::GateRules& rules) {
  ASSIGN_OR_RETURN(const model::LazyRun run, archive::OpenStoredRun(lab, id));
  if (!gate::HasVariants(run.outline.plan().job())) return std::nullopt;
  ASSIGN_OR_RETURN(const model::Report report,
                   analysis::Summarize(std::vector{run}));
  return gate::CompareVariants(report, rules);
}

absl::StatusOr<gate::ObservedRun> Observe(const lab::Lab& lab,
                                          const std::string& id) {
  ASSIGN_OR_RETURN(const model::LazyRun run, archive::OpenStoredRun(lab, id));
  return gate::ObserveRun(run);
}

// Its runs are ids.
absl::StatusOr<std::optional<model::Changes>> ChangesFor(
    const lab::Lab& lab, const web::CompareForm& form) {
  ASSIGN_OR_RETURN(const model::GateRules rules, RulesOf(form));
  if (form.old_run.empty()) return ChangesWithin(lab, form.new_run, rules);
  ASSIGN_OR_RETURN(const gate::ObservedRun before, Observe(lab, form.old_run));
  ASSIGN_OR_RETURN(const gate::ObservedRun after, Observe(lab, form.new_run));
  const bool reversed =
      before.plan.started_unix_s() > after.plan.started_unix_s();
  std::optional<store::Store> store;
  return gate::CompareRuns(
      before, after,
      archive::PastIn(lab, reversed ? before.plan : after.plan, store), rules);
}

Answered ShowComparison(Visit& visit, const web::CompareForm& form) {
  ASSIGN_OR_RETURN(const size_t from, visit.Number("from", 0, 0, INT32_MAX));
  std::string old_id = form.old_run;
  std::string new_id = form.new_run;
  if (new_id.empty()) std::swap(old_id, new_id);
  for (std::string* name : {&old_id, &new_id}) {
    if (name->empty()) continue;
    ASSIGN_OR_RETURN(*name, FindStoredRun(visit, *name));
  }
  if (old_id != form.old_run || new_id != form.new_run)
    return RedirectTo(web::CompareAddress(old_id, new_id, form.fail_above));
  ASSIGN_OR_RETURN(std::optional<model::Changes> changes,
                   ChangesFor(visit.lab(), form));
  return visit.Show(web::ComparePage(form, std::move(changes), from));
}

}  // namespace

Answered AnswerCompare(Visit& visit) {
  const http::Request& request = visit.request();
  ASSIGN_OR_RETURN(const auto latest, ListRuns(visit, {.most = kRunsOffered}));
  web::CompareForm form{.old_run = request.Param("old"),
                        .new_run = request.Param("new"),
                        .fail_above = request.Param("fail_above")};
  form.latest.reserve(latest.size());
  for (const store::RunListing& run : latest)
    form.latest.push_back(OccasionOf(run));
  if (form.old_run.empty() && form.new_run.empty())
    return visit.Show(web::ComparePage(form, std::nullopt));
  Answered reply = ShowComparison(visit, form);
  const bool missing = absl::IsNotFound(reply.status());
  if (!missing && !absl::IsInvalidArgument(reply.status())) return reply;
  // With the form, in which to mend it.
  form.mistake = std::string(reply.status().message());
  return visit.Show(web::ComparePage(form, std::nullopt), missing ? 404 : 400);
}

}  // namespace boardbench::site
