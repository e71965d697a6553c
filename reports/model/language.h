// What a language model's rounds add up to. One operation is one generated
// token, so the Measurement's own figures are a token's: its percentiles are of
// the times between tokens, and its joules are for one token. It also has the
// load time and the peak memory.
#ifndef BOARDBENCH_REPORTS_MODEL_LANGUAGE_H_
#define BOARDBENCH_REPORTS_MODEL_LANGUAGE_H_

#include <cstddef>
#include <optional>
#include <vector>

#include "common/base/clock.h"
#include "common/stats/interval.h"
#include "proto/runner.pb.h"
#include "reports/model/task.h"

namespace boardbench::model {

// The first third of an answer and its last. Where a round has several answers,
// they are the first one's and the last one's.
struct AnswerPace {
  // Between tokens.
  Seconds early{};
  Seconds late{};
  // Late over early, over the rounds.
  stats::Estimate growth;
  // Of the GPU if it has the model, else of the CPU. Both are there or neither.
  std::optional<double> early_mhz;
  std::optional<double> late_mhz;
};

struct AgreementWithWidest {
  // Index into Report::results.
  size_t widest = 0;
  // Absent for the widest file itself.
  std::optional<Agreement> agreement;
};

// Its guesses are far from those of another result of the same file.
struct Dispute {
  // Index into Report::results: one of the largest group that it differs from.
  size_t other = 0;
  Agreement agreement;
  // More agree with the other than with it. Otherwise either may be wrong.
  bool outvoted = false;
};

struct LanguageFigures {
  stats::Estimate decode_per_s;
  // Absent if no round has them.
  std::optional<stats::Estimate> ttft_s;
  std::optional<stats::Estimate> prefill_per_s;
  // Absent if the answers are too short to tell.
  std::optional<AnswerPace> pace;
  // As in RoundReport.
  std::vector<v1::Guess> guesses;

  // Of its layers, from 0 to 1.
  double share_on_gpu = 0;
  // For a token.
  double major_faults = 0;
  double swapped_bytes = 0;

  // Where several files of its model ran.
  std::optional<AgreementWithWidest> against_widest;
  // With one, the result is neither verified nor comparable.
  std::optional<Dispute> dispute;
};

}  // namespace boardbench::model

#endif  // BOARDBENCH_REPORTS_MODEL_LANGUAGE_H_
