// What a device reads: journals, runners' reports, data and the board's files.

#include <cmath>
#include <string>
#include <variant>
#include <vector>

#include "absl/strings/str_split.h"
#include "agent/board/facts.h"
#include "agent/board/nvpmodel.h"
#include "agent/record_log.h"
#include "agent/round_result.h"
#include "common/limits.h"
#include "tests/fuzz/target.h"
#include "workloads/catalog/dataset.h"

namespace boardbench {
namespace {

bool CheckRecordLog(const std::string& bytes) {
  const Path file = ScratchFile("journal", bytes);
  const absl::StatusOr<RecordLog> log = RecordLog::Open(file);
  if (!log.ok()) return false;
  for (size_t i = 0; i < log->size(); ++i) {
    Require(bytes.find(log->Read(i).value()) != std::string::npos,
            "a record that is kept was in the file");
  }
  Require(RecordLog::Open(file).value().size() == log->size(),
          "opening again loses no more");
  return log->size() > 1;
}

std::vector<std::string> RecordLogSamples() {
  const Path file = ScratchFolder() / "sample";
  RecordLog log = RecordLog::Create(file, "header").value();
  Require(
      log.Append("first event").ok() && log.Append(std::string(300, 'x')).ok(),
      "a journal can be written");
  return {ReadFile(file).value()};
}

bool CheckRunnerReport(const std::string& bytes) {
  const RoundResult result =
      ReadRoundResult({.channel = bytes}, Seconds(60), Seconds(1));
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
  const absl::StatusOr<Dataset> dataset = DecodeDataset(bytes);
  Require(!dataset.ok() || EncodeDataset(*dataset) == bytes,
          "a data set has one form");
  return dataset.ok();
}

std::vector<std::string> DatasetSamples() {
  return {EncodeDataset({.features = 2, .x = {1, 2, 3, 4}, .y = {5, 6}})};
}

constexpr std::pair<const char*, const char*> kBoardFiles[] = {
    {"proc/device-tree/model", "NVIDIA Jetson Nano Developer Kit"},
    {"proc/device-tree/compatible", "nvidia,p3448 nvidia,tegra210"},
    {"proc/cpuinfo",
     "processor\t: 0\nFeatures\t: fp asimd\nCPU part\t: 0xd07\n"},
    {"proc/meminfo", "MemTotal: 4059240 kB\nMemAvailable: 2000000 kB\n"},
    {"etc/nv_tegra_release", "# R32 (release), REVISION: 7.1, GCID: 1\n"},
    {"etc/os-release", "ID=ubuntu\nPRETTY_NAME=\"Ubuntu 18.04\"\n"},
    {"etc/nvpmodel.conf",
     "< POWER_MODEL ID=0 NAME=MAXN >\nCPU_ONLINE CORE_0 1\nGPU MAX_FREQ -1\n< "
     "POWER_MODEL ID=1 NAME=5W >\nCPU_A57 MAX_FREQ 918000\n"},
    {"var/lib/nvpmodel/status", "pmode:0001 fmode:quiet"},
    {"var/lib/dpkg/status",
     "Package: libnvinfer-bin\nStatus: install ok installed\nVersion: "
     "8.2.1-1+cuda10.2\n\n"},
    {"sys/devices/system/cpu/online", "0-1,3\n"}};

// The input holds the files, parted by form feeds.
bool CheckBoardFiles(const std::string& bytes) {
  std::vector<std::string> contents = absl::StrSplit(bytes, '\f');
  contents.resize(std::size(kBoardFiles));
  for (size_t i = 0; i < contents.size(); ++i)
    ScratchFile(Path("board") / kBoardFiles[i].first, contents[i]);
  const BoardFiles files(ScratchFolder() / "board");
  const std::string facts = ReadFacts(files).SerializeAsString();
  v1::DeviceFacts sent;
  Require(facts.size() < kMaxEventBytes && sent.ParseFromString(facts),
          "the facts can be sent");
  return ReadPowerModes(files).size() == 2;
}

std::vector<std::string> BoardFileSamples() {
  std::string all;
  for (const auto& [path, content] : kBoardFiles)
    all.append(content).push_back('\f');
  return {all};
}

const bool kRegistered =
    RegisterFuzzTarget("journal", {RecordLogSamples, CheckRecordLog}) &&
    RegisterFuzzTarget("runner_report",
                       {RunnerReportSamples, CheckRunnerReport}) &&
    RegisterFuzzTarget("dataset", {DatasetSamples, CheckDataset}) &&
    RegisterFuzzTarget("board_files", {BoardFileSamples, CheckBoardFiles});

}  // namespace

}  // namespace boardbench
