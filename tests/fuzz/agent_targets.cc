// What a device reads: journals, runners' requests and reports, and data.

#include <google/protobuf/util/message_differencer.h>

#include <cmath>
#include <string>
#include <variant>
#include <vector>

#include "agent/rounds/round_result.h"
#include "agent/storage/record_log.h"
#include "common/json/json_lines.h"
#include "tests/fuzz/target.h"
#include "workloads/catalog/dataset_file.h"
#include "workloads/runner/channel_json.h"

namespace boardbench {
namespace {

bool CheckRecordLog(const std::string& bytes) {
  const os::Path file = ScratchFile("journal", bytes);
  const absl::StatusOr<storage::RecordLog> log = storage::RecordLog::Open(file);
  if (!log.ok()) return false;
  for (size_t i = 0; i < log->size(); ++i) {
    Require(bytes.find(log->Read(i).value()) != std::string::npos,
            "a record that is kept was in the file");
  }
  Require(storage::RecordLog::Open(file).value().size() == log->size(),
          "opening again loses no more");
  return log->size() > 1;
}

std::vector<std::string> RecordLogSamples() {
  const os::Path file = ScratchFolder() / "sample";
  storage::RecordLog log = storage::RecordLog::Create(file, "header").value();
  Require(
      log.Append("first event").ok() && log.Append(std::string(300, 'x')).ok(),
      "a journal can be written");
  return {os::ReadFile(file).value()};
}

bool CheckRunnerReport(const std::string& bytes) {
  const rounds::RoundResult result =
      rounds::ReadRoundResult({.channel = bytes}, Seconds(60), Seconds(1));
  if (const auto* end = std::get_if<v1::CaseFinished>(&result)) {
    Require(end->status() != v1::CASE_OK, "a refused round is no success");
    return false;
  }
  const auto& round = std::get<v1::Round>(result);
  Require(!round.samples_s().empty(), "a round has a steady sample");
  for (const double sample : round.samples_s())
    Require(std::isfinite(sample) && sample > 0, "samples are times");
  for (const auto& [name, value] : round.metrics())
    Require(std::isfinite(value), "metrics are finite");
  v1::Round sent;
  Require(sent.ParseFromString(round.SerializeAsString()),
          "the round can be sent");
  return true;
}

std::vector<std::string> RunnerReportSamples() {
  return {R"({"phases_s": {"init": 0.01}, "samples_s": [0.5, 0.1, 0.1]}
{"samples_s": [0.1], "batch": "4", "metrics": {"r2": 0.9}, "details": {"isa": "avx2"}, "predictions": [3, -1], "outcome": "VERIFIED"}
)"};
}

bool CheckDataset(const std::string& bytes) {
  const absl::StatusOr<catalog::Dataset> dataset =
      catalog::DecodeDataset(bytes);
  Require(!dataset.ok() || catalog::EncodeDataset(*dataset) == bytes,
          "a data set has one form");
  return dataset.ok();
}

std::vector<std::string> DatasetSamples() {
  return {
      catalog::EncodeDataset({.features = 2, .x = {1, 2, 3, 4}, .y = {5, 6}})};
}

bool CheckRunnerRequest(const std::string& bytes) {
  const absl::StatusOr<v1::RoundRequest> ours = runner::ParseRequestLine(bytes);
  v1::RoundRequest theirs;
  if (!json::ParseJsonLine(bytes, theirs).ok()) return false;
  Require(ours.ok(), "the runner takes what protobuf takes");
  // Of a key that is given twice, protobuf merges the two values.
  for (const char* key : {"\"params\"", "\"files\"", "\"sampling\""}) {
    if (bytes.find(key) != bytes.rfind(key)) return true;
  }
  Require(google::protobuf::util::MessageDifferencer::Equals(*ours, theirs),
          "the runner reads a request as protobuf does");
  return true;
}

std::vector<std::string> RunnerRequestSamples() {
  return {
      R"({"workload":"linreg","backend":"cpu","params":{"steps":10,"rate":0.5,"isa":"auto","on":true},"files":{"data":"/f"},"sampling":{"target_s":0.1,"max_s":3,"min_samples":5,"max_samples":1000,"batch_s":2e-4},"cache_dir":"/c","build_cache_dir":"/b"})",
      R"({"params": {"list": [1, null]}, "cacheDir": "/c", "newer": 1})"};
}

const bool kAgentTargets =
    RegisterFuzzTarget("journal", {RecordLogSamples, CheckRecordLog}) &&
    RegisterFuzzTarget("runner_report",
                       {RunnerReportSamples, CheckRunnerReport}) &&
    RegisterFuzzTarget("dataset", {DatasetSamples, CheckDataset}) &&
    RegisterFuzzTarget("runner_request",
                       {RunnerRequestSamples, CheckRunnerRequest});

}  // namespace

}  // namespace boardbench
