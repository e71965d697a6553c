#include "reports/render/prometheus/exposition.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "common/base/param_text.h"
#include "common/base/text.h"
#include "reports/wording/wording.h"

namespace boardbench::prometheus {
namespace {

using Value = std::optional<double>;

std::string Label(const char* name, std::string_view bytes) {
  constexpr size_t kMostBytes = 200;
  return absl::StrCat(
      name, "=\"",
      absl::StrReplaceAll(Printable(bytes.substr(0, kMostBytes)),
                          {{"\\", "\\\\"}, {"\"", "\\\""}}),
      "\"");
}

// `run --against` ends an old variant's label with what it was given, which in
// CI is another commit each time.
std::string WithoutCommit(std::string label) {
  constexpr size_t kShortestCommit = 7;
  const size_t mark = label.find_last_not_of("0123456789abcdef");
  if (label.substr(0, mark + 1).ends_with(" @") &&
      label.size() - mark > kShortestCommit)
    label.replace(mark + 1, std::string::npos, "commit");
  return label;
}

std::string LabelsOf(const BoardSample& board) {
  return Label("device", board.device);
}

std::string LabelsOf(const ResultSample& result) {
  return absl::StrCat(Label("device", result.key.device), ",",
                      Label("case", WithoutCommit(result.label)), ",",
                      Label("case_id", result.key.case_id));
}

std::string LabelsOf(const NightSample& night) {
  return Label("label", night.label);
}

// One metric. It has no heading until it has a series.
class Gauge {
 public:
  Gauge(const std::string& name, const char* help, const render::Sink& sink)
      : name_("boardbench_" + name),
        text_(absl::StrCat("# HELP ", name_, " ", help, "\n# TYPE ", name_,
                           " gauge\n")),
        sink_(sink) {}

  void Add(const std::string& labels, Value value) {
    if (!value || !std::isfinite(*value)) return;
    absl::StrAppend(&text_, name_, "{", labels, "} ", NumberText(*value), "\n");
    sink_(text_);
    text_.clear();
  }

 private:
  std::string name_;
  std::string text_;
  const render::Sink& sink_;
};

// The metrics of one kind of sample.
template <typename Sample>
class Gauges {
 public:
  Gauges(std::span<const Sample> samples, size_t most, const render::Sink& sink)
      : sink_(sink) {
    // Two names can become one when they are cut and made printable.
    absl::flat_hash_set<absl::string_view> taken;
    rows_.reserve(std::min(samples.size(), most));
    for (const Sample& sample : samples) {
      if (rows_.size() == most) break;
      rows_.emplace_back(LabelsOf(sample), &sample);
      if (!taken.insert(rows_.back().first).second) rows_.pop_back();
    }
    left_out_ = samples.size() - rows_.size();
  }

  size_t left_out() const { return left_out_; }

  void Number(const std::string& name, const char* help,
              const std::function<Value(const Sample&)>& value_of) const {
    Gauge gauge(name, help, sink_);
    for (const auto& [labels, sample] : rows_)
      gauge.Add(labels, value_of(*sample));
  }

  // Always 1, with the word as a label.
  void Word(const std::string& name, const char* help, const char* label,
            const std::function<std::string(const Sample&)>& word_of) const {
    Gauge gauge(name, help, sink_);
    for (const auto& [labels, sample] : rows_) {
      if (const std::string word = word_of(*sample); !word.empty())
        gauge.Add(absl::StrCat(labels, ",", Label(label, word)), 1);
    }
  }

 private:
  // Reserved at once, since views of the labels are held while it grows.
  std::vector<std::pair<std::string, const Sample*>> rows_;
  size_t left_out_ = 0;
  const render::Sink& sink_;
};

size_t WriteBoards(std::span<const BoardSample> boards,
                   const render::Sink& sink) {
  const Gauges gauges(boards, kMostBoards, sink);
  gauges.Number("board_up", "Whether the board's agent answers and takes jobs.",
                &BoardSample::up);
  gauges.Word("board_state", "What the board is doing, or why it is down.",
              "state", &BoardSample::state);
  gauges.Number("board_seen_timestamp_seconds", "When the board last answered.",
                &BoardSample::seen_unix_s);
  gauges.Number("board_queued_jobs", "Jobs that wait for the board.",
                &BoardSample::queued_jobs);
  gauges.Number("board_temperature_celsius", "The board's hottest sensor.",
                &BoardSample::celsius);
  gauges.Number("board_throttled", "Whether the board is throttled.",
                &BoardSample::throttled);
  gauges.Number("board_serious_findings",
                "The doctor's findings that make the board slower.",
                &BoardSample::serious_findings);
  return gauges.left_out();
}

void WriteEstimate(const Gauges<ResultSample>& gauges, const std::string& stem,
                   const char* figure, const char* help,
                   std::optional<stats::Estimate> ResultSample::*estimate) {
  gauges.Number(stem + figure + "_seconds", help,
                [&](const ResultSample& result) {
                  return result.*estimate ? Value((result.*estimate)->value)
                                          : std::nullopt;
                });
  const auto end = [&](double stats::Interval::*which) {
    return [=](const ResultSample& result) -> Value {
      if (!(result.*estimate) || !(result.*estimate)->interval) return {};
      return *(result.*estimate)->interval.*which;
    };
  };
  gauges.Number(stem + "_ci_low_seconds", "The low end of its 95% interval.",
                end(&stats::Interval::low));
  gauges.Number(stem + "_ci_high_seconds", "The high end of its 95% interval.",
                end(&stats::Interval::high));
}

void WriteStep(const Gauges<ResultSample>& gauges, const std::string& stem,
               const char* ratio_help, const char* time_help,
               std::optional<StepSample> ResultSample::*step) {
  gauges.Number(stem + "_ratio", ratio_help, [&](const ResultSample& result) {
    return result.*step ? Value((result.*step)->ratio) : std::nullopt;
  });
  gauges.Number(
      stem + "_timestamp_seconds", time_help, [&](const ResultSample& result) {
        return result.*step ? Value((result.*step)->unix_s) : std::nullopt;
      });
}

size_t WriteResults(std::span<const ResultSample> results,
                    const render::Sink& sink) {
  const Gauges gauges(results, kMostResults, sink);
  gauges.Word("result_status", "How the case's latest result ended.", "status",
              [](const ResultSample& result) {
                return wording::StatusName(result.status);
              });
  gauges.Number("result_timestamp_seconds",
                "When the run of the latest result started.",
                &ResultSample::unix_s);
  WriteEstimate(gauges, "result", "_median",
                "The time of one operation, if the latest result is ok.",
                &ResultSample::time);
  WriteEstimate(gauges, "result_ttft", "",
                "A language model's time to its first token.",
                &ResultSample::ttft);
  gauges.Number("result_max_streams", "The most streams that kept up.",
                &ResultSample::max_streams);
  WriteStep(gauges, "change",
            "The new time over the old, at the latest change point.",
            "When the first run at the new level started.",
            &ResultSample::change);
  gauges.Number("change_provisional",
                "Whether only the latest run is at the new level.",
                [](const ResultSample& result) {
                  return result.change ? Value(result.change_is_provisional)
                                       : std::nullopt;
                });
  WriteStep(gauges, "regression",
            "The new time over the old, of a slowdown that is sure and lasts.",
            "When the second run that was slower started.",
            &ResultSample::regression);
  return gauges.left_out();
}

size_t WriteNights(std::span<const NightSample> nights,
                   const render::Sink& sink) {
  const Gauges gauges(nights, kMostNights, sink);
  gauges.Number("nightly_timestamp_seconds", "When the last night ended.",
                &NightSample::unix_s);
  gauges.Word("nightly_outcome", "What the gate made of the last night.",
              "outcome", &NightSample::outcome);
  gauges.Number("nightly_good_timestamp_seconds",
                "When the last good night ended.", &NightSample::good_unix_s);
  return gauges.left_out();
}

}  // namespace

size_t KeepNewest(std::vector<ResultSample>& results) {
  const auto place = [](const ResultSample& result) {
    return std::tie(result.key.device, result.label, result.key.case_id);
  };
  const size_t kept = std::min(results.size(), kMostResults);
  const size_t gone = results.size() - kept;
  // Ties go by name, so that a scrape keeps the same ones as the last.
  std::ranges::nth_element(
      results, results.begin() + kept, {}, [&](const ResultSample& result) {
        return std::tuple(result.status == v1::CASE_UNSUPPORTED,
                          -static_cast<double>(result.unix_s), place(result));
      });
  results.resize(kept);
  std::ranges::sort(results, {}, place);
  return gone;
}

void Write(const Exposition& exposition, const render::Sink& sink) {
  const size_t boards = WriteBoards(exposition.boards, sink);
  const size_t results = WriteResults(exposition.results, sink);
  const size_t nights = WriteNights(exposition.nights, sink);
  Gauge readable("source_readable",
                 "Whether the fleet, the store or the nights could be read.",
                 sink);
  for (const auto& [source, is_read] : exposition.sources)
    readable.Add(Label("source", source), is_read);
  Gauge left_out("left_out", "How many had no room among the series.", sink);
  left_out.Add(Label("kind", "boards"), boards);
  left_out.Add(Label("kind", "nights"), nights);
  left_out.Add(Label("kind", "results"), results + exposition.results_left_out);
}

}  // namespace boardbench::prometheus
