#include "workloads/runner/channel_json.h"

#include <google/protobuf/util/message_differencer.h>
#include <gtest/gtest.h>

#include "common/json/json_lines.h"

namespace boardbench {
namespace {

TEST(ChannelJsonTest, EveryFieldOfAReportReadsBack) {
  v1::RoundReport report;
  ASSERT_TRUE(
      json::ParseJsonLine(
          R"({"outcome": "UNSUPPORTED", "reason": "\"µs\"\n", "started_at_s": 0,
          "phases_s": {"init": 0.1}, "inputs_s": 1e-300, "reference_s": 3,
          "samples_s": [0.30000000000000004, "Infinity"], "batch": "9007199254740993",
          "sampling_at_s": 5, "peak_memory_bytes": 6, "input_digest": "ab",
          "metrics": {"r2": "-Infinity"}, "details": {"isa": "neon"},
          "counters": {"bytes": 7}, "caveats": {"fallback": "why"}, "predictions": [-1, 2],
          "correct": [false, true], "boxes": [0], "masks": [1, 2, 1], "left_out": [0.5],
          "cpu_s": 8, "preemptions": 0.5})",
          report)
          .ok());
  std::vector<const google::protobuf::FieldDescriptor*> set;
  v1::RoundReport::GetReflection()->ListFields(report, &set);
  // Only an adapter, which writes its own line, gives `profile`, `streams`,
  // `token_gaps_s` and `guesses`.
  EXPECT_EQ(std::ssize(set), v1::RoundReport::descriptor()->field_count() - 4)
      << "a new field belongs here and in ReportLine";
  for (const v1::RoundReport& sent : {report, v1::RoundReport()}) {
    const std::string line = runner::ReportLine(sent);
    v1::RoundReport read;
    EXPECT_TRUE(json::ParseJsonLine(line, read).ok());
    EXPECT_TRUE(google::protobuf::util::MessageDifferencer::Equals(read, sent))
        << line;
    EXPECT_EQ(line.find('\n'), line.size() - 1);
  }
}

}  // namespace
}  // namespace boardbench
