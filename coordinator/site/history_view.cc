// All cases over time, or one.
#include <algorithm>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "common/base/status_macros.h"
#include "coordinator/archive/case_histories.h"
#include "coordinator/site/visit.h"
#include "reports/render/web/addresses.h"

namespace boardbench::site {
namespace {

constexpr size_t kRowsAtOnce = 50;
constexpr size_t kChartsAtOnce = 12;
constexpr int64_t kLongestHistory = 400;

struct Wanted {
  bool Covers(const std::string& label, const model::SeriesKey& key) const {
    return (case_id.empty() || key.case_id == case_id) &&
           (device.empty() || key.device == device) &&
           web::HasWords(absl::StrCat(label, " ", key.device, " ", key.case_id),
                         words);
  }

  std::string At(size_t first, int64_t runs) const {
    return web::Address(
        "/history",
        {{"q", words},
         {"case", case_id},
         {"device", device},
         {"last", runs == archive::kUsualHistoryRuns ? "" : absl::StrCat(runs)},
         {"from", first == 0 ? "" : absl::StrCat(first)}});
  }

  std::string words;
  std::string case_id;
  std::string device;
  int64_t last = 0;
  // A place in the list of all series.
  size_t from = 0;
};

struct Found {
  std::vector<model::CaseHistory> histories;
  web::Neighbours neighbours;
};

absl::StatusOr<Found> FindHistories(const store::Store& store,
                                    const Wanted& wanted) {
  std::vector<model::Series> all = {{.key = {wanted.device, wanted.case_id}}};
  if (wanted.case_id.empty() || wanted.device.empty()) {
    ASSIGN_OR_RETURN(all, store.series().ListSeries());
  }
  const size_t most = wanted.case_id.empty() ? kRowsAtOnce : kChartsAtOnce;
  archive::CaseHistories tracer(store);
  Found found;
  if (wanted.from > 0) found.neighbours.previous = wanted.At(0, wanted.last);
  for (size_t i = wanted.from; i < all.size(); ++i) {
    const model::SeriesKey& key = all[i].key;
    if (!wanted.Covers(all[i].label, key)) continue;
    ASSIGN_OR_RETURN(std::vector<model::Series> series,
                     store.series().LoadSeries(
                         {key}, {.most = static_cast<size_t>(wanted.last)}));
    ASSIGN_OR_RETURN(auto history, tracer.Trace(std::move(series.front())));
    // Again, since the words may have matched a secret in the stored label.
    if (!history || !wanted.Covers(history->label, key)) continue;
    if (found.histories.size() == most) {
      found.neighbours.next = wanted.At(i, wanted.last);
      break;
    }
    found.histories.push_back(*std::move(history));
  }
  return found;
}

}  // namespace

Answered AnswerHistory(Visit& visit) {
  const http::Request& request = visit.request();
  Wanted wanted{.case_id = request.Param("case"),
                .device = request.Param("device")};
  if (wanted.case_id.empty()) wanted.words = request.Param("q");
  ASSIGN_OR_RETURN(wanted.last, visit.Number("last", archive::kUsualHistoryRuns,
                                             1, kLongestHistory));
  ASSIGN_OR_RETURN(wanted.from, visit.Number("from", 0, 0, INT32_MAX));
  ASSIGN_OR_RETURN(const store::Store* store, visit.Store());
  Found found;
  if (store != nullptr) {
    ASSIGN_OR_RETURN(found, FindHistories(*store, wanted));
  }
  if (wanted.case_id.empty())
    return visit.Show(
        web::HistoryPage(found.histories, wanted.words, found.neighbours));
  if (found.histories.empty()) {
    return absl::NotFoundError(
        absl::StrCat("No finished run has a result of case \"", wanted.case_id,
                     "\"", wanted.device.empty() ? "" : " on ", wanted.device,
                     ". Its runs may have been pruned. `case` takes an id; "
                     "History searches by name."));
  }
  const bool has_more =
      wanted.last < kLongestHistory &&
      std::cmp_equal(found.histories.front().points.size(), wanted.last);
  return visit.Show(web::CasePage(
      found.histories, found.neighbours,
      has_more
          ? wanted.At(wanted.from, std::min(2 * wanted.last, kLongestHistory))
          : "",
      /*narrowed=*/!wanted.device.empty()));
}

}  // namespace boardbench::site
