// The cases and rounds of made-up language models.
#ifndef BOARDBENCH_TESTS_REPORTS_MADE_UP_MADE_UP_LANGUAGE_H_
#define BOARDBENCH_TESTS_REPORTS_MADE_UP_MADE_UP_LANGUAGE_H_

#include <string>

#include "proto/event.pb.h"
#include "proto/job.pb.h"

namespace boardbench {

struct MadeUpFile {
  std::string model = "Tiny-1B";
  std::string precision = "Q8_0";
  double bits_per_weight = 8;
  double weights = 1e9;
};

// 128 tokens in and 64 out. Each token of context adds 100 kB to the cache.
v1::Case MakeUpLanguageCase(const MadeUpFile& file, int depth = 0,
                            const std::string& backend = "llamacpp");

// Makes it a round of one answer at its first sample's pace, whose prompt was
// read eight times as fast.
void MakeUpAnswer(v1::Round& round);

// 64 places with three tokens each, of 0.5, 0.3 and 0.1. At the first `swapped`
// the likeliest two change places, which leaves an overlap of 0.8; at the last
// `foreign` all are other tokens, which leaves 0.1.
void MakeUpGuesses(int swapped, int foreign, v1::Round& round);

}  // namespace boardbench

#endif  // BOARDBENCH_TESTS_REPORTS_MADE_UP_MADE_UP_LANGUAGE_H_
