// The one picture that a report opens with.
#ifndef BOARDBENCH_REPORTS_RENDER_CHARTS_LEAD_PICTURE_H_
#define BOARDBENCH_REPORTS_RENDER_CHARTS_LEAD_PICTURE_H_

#include <cstddef>
#include <string>
#include <vector>

#include "reports/model/report.h"
#include "reports/render/charts/strips.h"

namespace boardbench::charts {

// More would push the rest off the first screen.
inline constexpr size_t kMostLeadRows = 6;

struct LeadPicture {
  std::string title;
  // How to read it.
  std::string note;
  Strips strips;
  // With a need: whose each strip is. They point into the report.
  std::vector<const model::Candidate*> candidates;
};

// The boards against the need. The report must have a decision.
LeadPicture NeedPicture(const model::Report& report);

// The comparison that the run was about. It has no rows if nothing was
// measured.
LeadPicture ComparisonPicture(const model::Report& report);

inline LeadPicture PictureOf(const model::Report& report) {
  return report.decision ? NeedPicture(report) : ComparisonPicture(report);
}

}  // namespace boardbench::charts

#endif  // BOARDBENCH_REPORTS_RENDER_CHARTS_LEAD_PICTURE_H_
