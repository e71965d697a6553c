// The list of runs.
#include <limits>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "common/base/status_macros.h"
#include "coordinator/archive/stored_secrets.h"
#include "coordinator/site/visit.h"
#include "reports/render/web/addresses.h"

namespace boardbench::site {
namespace {

constexpr size_t kRunsAtOnce = 50;

// Such a match would let a visitor guess a secret letter by letter.
absl::StatusOr<bool> MatchesOnlyBySecret(Visit& visit,
                                         const store::RunListing& run,
                                         const std::string& words) {
  std::string shown =
      absl::StrCat(run.id, " ", run.label, " ", run.suite, " ", run.git_commit);
  if (web::HasWords(shown, words)) return false;
  ASSIGN_OR_RETURN(const store::Store* store, visit.Store());
  const absl::StatusOr<v1::RunRecord> record =
      store->reader().LoadOutline(run.id);
  if (absl::IsNotFound(record.status())) return true;
  RETURN_IF_ERROR(record.status());
  const archive::StoredSecrets secrets(record->plan());
  if (!secrets.concealed_suite()) return false;
  for (const v1::Case& spec : record->plan().job().cases()) {
    std::string label = spec.label();
    secrets.Conceal(label);
    absl::StrAppend(&shown, " ", spec.id(), " ", label);
  }
  return !web::HasWords(shown, words);
}

absl::StatusOr<std::vector<store::RunListing>> Search(Visit& visit,
                                                      store::RunQuery query) {
  std::vector<store::RunListing> found;
  while (query.most > 0) {
    ASSIGN_OR_RETURN(std::vector<store::RunListing> runs,
                     ListRuns(visit, query));
    const bool last = runs.size() < query.most;
    for (store::RunListing& run : runs) {
      query.before = run.number;
      ASSIGN_OR_RETURN(const bool hidden,
                       MatchesOnlyBySecret(visit, run, query.words));
      if (hidden) continue;
      found.push_back(std::move(run));
      --query.most;
    }
    if (last) break;
  }
  return found;
}

}  // namespace

Answered AnswerRuns(Visit& visit) {
  constexpr int64_t kNewest = std::numeric_limits<int64_t>::max();
  const std::string words = visit.request().Param("q");
  ASSIGN_OR_RETURN(const int64_t before,
                   visit.Number("before", kNewest, 1, kNewest));
  ASSIGN_OR_RETURN(std::vector<store::RunListing> runs,
                   Search(visit, {words, before, kRunsAtOnce + 1}));
  web::Neighbours neighbours;
  if (before != kNewest)
    neighbours.previous = web::Address("/runs", {{"q", words}});
  if (runs.size() > kRunsAtOnce) {
    runs.pop_back();
    neighbours.next = web::Address(
        "/runs", {{"q", words}, {"before", absl::StrCat(runs.back().number)}});
  }
  return visit.Show(
      web::RunsPage(visit.now(), LinesOf(visit, runs), words, neighbours));
}

}  // namespace boardbench::site
