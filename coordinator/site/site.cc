#include "coordinator/site/site.h"

#include "coordinator/metrics/lab_metrics.h"

namespace boardbench::site {
namespace {

class Site final : public http::Handler {
 public:
  Site(const lab::Lab& lab, const lookout::Lookout& lookout)
      : lookout_(lookout), metrics_(metrics::LabMetrics::Of(lab)) {}

  bool IsCostly(const http::Request& /*request*/) const override {
    return false;
  }

  http::Reply Answer(const http::Request& request, http::Body& body) override {
    if (request.path != std::vector<std::string>{"metrics"})
      return {.status = 404};
    const absl::Status written = metrics_->Write(
        *lookout_.Now(), [&](std::string_view piece) { body.Append(piece); });
    return {.status = written.ok() ? 200 : 500,
            .content_type = metrics::kContentType};
  }

 private:
  const lookout::Lookout& lookout_;
  const std::unique_ptr<metrics::LabMetrics> metrics_;
};

}  // namespace

std::unique_ptr<http::Handler> MakeSite(const lab::Lab& lab,
                                        const lookout::Lookout& lookout) {
  return std::make_unique<Site>(lab, lookout);
}

}  // namespace boardbench::site
