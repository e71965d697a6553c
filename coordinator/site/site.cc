#include "coordinator/site/site.h"

#include <string>

#include "absl/strings/str_join.h"
#include "coordinator/metrics/lab_metrics.h"
#include "coordinator/site/visit.h"

namespace boardbench::site {
namespace {

// Empty unless the address is a run's. A label may have slashes, and a proxy
// may have decoded them.
std::string RunNamedBy(const http::Request& request) {
  if (request.path.empty() || request.path.front() != "runs") return "";
  return absl::StrJoin(request.path.begin() + 1, request.path.end(), "/");
}

class Site final : public http::Handler {
 public:
  Site(const lab::Lab& lab, const lookout::Lookout& lookout)
      : lab_(lab), lookout_(lookout), metrics_(metrics::LabMetrics::Of(lab)) {}

  bool IsCostly(const http::Request& request) const override {
    if (!RunNamedBy(request).empty())
      return request.Param("view") != "progress";
    return absl::StrJoin(request.path, "/") == "compare" &&
           !(request.Param("old").empty() && request.Param("new").empty());
  }

  http::Reply Answer(const http::Request& request, http::Body& body) override {
    const std::shared_ptr<const model::LabNow> now = lookout_.Now();
    Visit visit(lab_, *now, request, body);
    const Answered reply = Route(visit);
    return reply.ok() ? *reply : visit.ShowError(reply.status());
  }

 private:
  Answered Route(Visit& visit) {
    if (const std::string run = RunNamedBy(visit.request()); !run.empty())
      return AnswerRun(visit, run);
    const std::string path = absl::StrJoin(visit.request().path, "/");
    if (path.empty()) return AnswerBoards(visit);
    if (path == "runs") return AnswerRuns(visit);
    if (path == "history") return AnswerHistory(visit);
    if (path == "compare") return AnswerCompare(visit);
    if (path != "metrics")
      return absl::NotFoundError("There is no page at this address.");
    const absl::Status written = metrics_->Write(visit.now(), visit.sink());
    if (!written.ok()) return OurFault(written);
    return http::Reply{.content_type = metrics::kContentType};
  }

  const lab::Lab& lab_;
  const lookout::Lookout& lookout_;
  const std::unique_ptr<metrics::LabMetrics> metrics_;
};

}  // namespace

std::unique_ptr<http::Handler> MakeSite(const lab::Lab& lab,
                                        const lookout::Lookout& lookout) {
  return std::make_unique<Site>(lab, lookout);
}

}  // namespace boardbench::site
