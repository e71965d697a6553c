// What the gate made of a scheduled run, as a page shows it.
//
// Text in it is as it arrived: a renderer makes it safe.
#ifndef BOARDBENCH_REPORTS_MODEL_NIGHT_H_
#define BOARDBENCH_REPORTS_MODEL_NIGHT_H_

#include <cstdint>
#include <string>
#include <vector>

namespace boardbench::model {

// One reason why it did not pass.
struct NightRemark {
  std::string text;
  // The run that those cases were held against, if any.
  std::string reference;
};

struct NightVerdict {
  std::string label;
  std::string run_id;
  int64_t started_unix_s = 0;
  // As in `nightly_outcome`.
  std::string outcome;
  bool good = false;
  bool undecided = false;
  std::vector<NightRemark> remarks;
};

}  // namespace boardbench::model

#endif  // BOARDBENCH_REPORTS_MODEL_NIGHT_H_
