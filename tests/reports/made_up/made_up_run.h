// Runs of any size that no board ever made, for trying reports on. Every figure
// in them is invented.
#ifndef BOARDBENCH_TESTS_REPORTS_MADE_UP_MADE_UP_RUN_H_
#define BOARDBENCH_TESTS_REPORTS_MADE_UP_MADE_UP_RUN_H_

#include <cstdint>

#include "proto/record.pb.h"
#include "reports/model/lazy_run.h"
#include "reports/model/report.h"

namespace boardbench {

struct MadeUp {
  // In place of `cases`: two language models, in several files and at several
  // depths. With `failures`, the second device computes one file wrongly.
  bool language = false;
  // They go round four models of board, two with a GPU. Of twelve or more, the
  // ninth is in a slow power mode and the sixth throttles.
  int devices = 4;
  // The first 24 hold each kind: variants, models, probes and a sweep.
  int cases = 24;
  // It also numbers the run's day.
  uint64_t seed = 1;
  // The time that a round samples for. A budget of 2 s gives 0.067.
  double round_s = 0.002;
  // Some results are not ok, and the last device is lost half-way.
  bool failures = false;
  // Names, labels, tags, facts and captured output hold kHostileText.
  bool hostile = false;
  // Of history in its report. From the middle day on, the first device has
  // another kernel and takes a quarter longer.
  int days = 0;
};

inline constexpr char kHostileText[] =
    "=1+1 <script>alert(\"x\")</script> | ]]> `a` *b* [c](d) @e #1 &amp; \\ "
    "\x1b[2J\x07\r\n\xc2\x9b \xef\xbf\xbe é,'";

v1::RunRecord MakeUpRun(const MadeUp& shape);

// The same run, with each device made when it is asked for.
model::LazyRun MakeUpLazyRun(const MadeUp& shape);

model::Report MakeUpReport(const MadeUp& shape);

}  // namespace boardbench

#endif  // BOARDBENCH_TESTS_REPORTS_MADE_UP_MADE_UP_RUN_H_
