// What answering one request has to hand, and the answers that all views share.
#ifndef BOARDBENCH_COORDINATOR_SITE_VISIT_H_
#define BOARDBENCH_COORDINATOR_SITE_VISIT_H_

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "coordinator/http/handler.h"
#include "coordinator/lab/lab.h"
#include "coordinator/nightly/nights.h"
#include "coordinator/store/store.h"
#include "reports/model/lab_now.h"
#include "reports/render/formats.h"
#include "reports/render/web/pages.h"

namespace boardbench::site {

// InvalidArgument is the visitor's mistake, and NotFound a name that leads
// nowhere.
using Answered = absl::StatusOr<http::Reply>;

class Visit {
 public:
  Visit(const lab::Lab& lab, const model::LabNow& now,
        const http::Request& request, http::Body& body)
      : lab_(lab), now_(now), request_(request), body_(body) {}

  const lab::Lab& lab() const { return lab_; }
  const model::LabNow& now() const { return now_; }
  const http::Request& request() const { return request_; }

  // Null if the lab has none yet. It is open for this request alone, so nothing
  // outlasts a prune or an import.
  absl::StatusOr<const store::Store*> Store();

  // Of every label, read once for this request.
  const absl::StatusOr<std::vector<nightly::Nights>>& Nights();

  // A parameter that must be a whole number from `least` to `most`.
  absl::StatusOr<int64_t> Number(const std::string& name, int64_t usual,
                                 int64_t least, int64_t most) const;

  // A message without the place of the lab on this machine.
  std::string ForVisitors(const std::string& message) const;

  render::Sink sink() const;
  // In place of anything that was written.
  http::Reply Show(const web::Page& page, int status = 200) const;
  http::Reply ShowError(const absl::Status& error) const;

 private:
  const lab::Lab& lab_;
  const model::LabNow& now_;
  const http::Request& request_;
  http::Body& body_;
  std::optional<store::Store> store_;
  std::optional<absl::StatusOr<std::vector<nightly::Nights>>> nights_;
};

http::Reply RedirectTo(const std::string& address);

// Of a step that the visitor had no say in, so that it is not their mistake.
absl::Status OurFault(const absl::Status& error);

// The id of the stored run of that name. It is never taken for a path.
absl::StatusOr<std::string> FindStoredRun(Visit& visit,
                                          const std::string& name);

// Newest first.
absl::StatusOr<std::vector<store::RunListing>> ListRuns(
    Visit& visit, const store::RunQuery& query);
model::Occasion OccasionOf(const store::RunListing& run);
std::vector<web::RunLine> LinesOf(Visit& visit,
                                  const std::vector<store::RunListing>& runs);

// By run, of the nights that have ended. None if they cannot be read, which the
// front page tells.
std::map<std::string, model::NightVerdict> VerdictsOf(Visit& visit);

// Of a run that is in the store. Ask before reading the run, or one that ends
// in between seems to have lost its coordinator.
web::Collector CollectorOf(const lab::Lab& lab, const std::string& run_id);

// The views, each in a file of its own.
Answered AnswerBoards(Visit& visit);
Answered AnswerRuns(Visit& visit);
Answered AnswerRun(Visit& visit, const std::string& name);
Answered AnswerHistory(Visit& visit);
Answered AnswerCompare(Visit& visit);

}  // namespace boardbench::site

#endif  // BOARDBENCH_COORDINATOR_SITE_VISIT_H_
