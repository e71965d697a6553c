// A row for each result, sample or layer: see docs/reference/exports.md.
#include <re2/re2.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "common/base/param_text.h"
#include "reports/analysis/layers/breakdown.h"
#include "reports/analysis/measure/measurement.h"
#include "reports/analysis/measure/round_keys.h"
#include "reports/analysis/measure/work.h"
#include "reports/analysis/warnings.h"
#include "reports/render/by_device.h"
#include "reports/render/escaping.h"
#include "reports/render/formats.h"
#include "reports/render/text/swept_params.h"
#include "reports/wording/fairness_text.h"
#include "reports/wording/layer_text.h"
#include "reports/wording/warning_texts.h"
#include "reports/wording/wording.h"

namespace boardbench::text {
namespace {

// In the fewest digits that read back exactly; nothing if it is not finite.
void AppendNumber(double value, std::string& out) {
  if (!std::isfinite(value)) return;
  std::array<char, 32> room;
  char* const end = room.data() + room.size();
  const bool whole = value == std::floor(value) && std::abs(value) < 0x1p53;
  out.append(
      room.data(),
      whole ? std::to_chars(room.data(), end, static_cast<int64_t>(value)).ptr
            : std::to_chars(room.data(), end, value).ptr);
}

// One function gives both the header and the rows, so they cannot part.
class Row {
 public:
  Row(bool is_header, std::string& out) : is_header_(is_header), out_(out) {}

  Row& Text(std::string_view name, std::string_view text) {
    if (Begin(name) && !text.empty()) out_ += render::CsvText(text);
    return *this;
  }
  Row& Number(std::string_view name, std::optional<double> value) {
    if (Begin(name) && value) AppendNumber(*value, out_);
    return *this;
  }
  // A number that came as text, as a variable's does, is still a number.
  Row& Param(std::string_view name, const std::string& text) {
    static const RE2* const number =
        new RE2(R"([+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?)");
    if (!RE2::FullMatch(text, *number)) return Text(name, text);
    if (Begin(name)) out_ += text;
    return *this;
  }
  Row& Time(std::string_view name, std::optional<Seconds> time) {
    return Number(name, time ? time->count() : NAN);
  }
  Row& Range(std::string_view low, std::string_view high,
             const std::optional<stats::Interval>& interval) {
    return Number(low, interval ? interval->low : NAN)
        .Number(high, interval ? interval->high : NAN);
  }

 private:
  // Whether the value is wanted.
  bool Begin(std::string_view name) {
    if (columns_++ > 0) out_ += ',';
    if (is_header_) out_ += render::CsvText(name);
    return !is_header_;
  }

  bool is_header_;
  std::string& out_;
  size_t columns_ = 0;
};

Row& AddIdentity(const std::string& run_id, const model::Result& result,
                 const v1::Case& spec, Row& row) {
  return row.Text("run_id", run_id)
      .Text("device", result.device)
      .Text("name", spec.name())
      .Text("label", spec.label())
      .Text("case_id", spec.id());
}

const std::string& RunIdOf(const model::Report& report, size_t result) {
  return report.runs[report.devices[report.DeviceOf(result)].run].plan.run_id();
}

void AddFigures(const v1::Case& spec, const model::Result& result, Row& row) {
  const model::Measurement none{.time = {NAN}};
  const model::Measurement& measured =
      result.measurement ? *result.measurement : none;
  const bool model = spec.has_task();
  const auto& energy = measured.board.energy;
  row.Number("median_s", measured.time.value)
      .Range("ci_low_s", "ci_high_s", measured.time.interval)
      .Number("rounds", result.rounds.size())
      .Time("p50_s", measure::PercentileOf(measured, 50))
      .Time("p90_s", measure::PercentileOf(measured, 90))
      .Time("p99_s", measure::PercentileOf(measured, 99))
      .Time("cpu_s", measured.cpu)
      .Time("cold_s", measured.cold)
      .Time("load_s", model ? measure::LoadTime(measured) : std::nullopt)
      .Time("first_s", measure::FirstTime(measured))
      .Number("throughput_per_s", measure::Throughput(measured))
      .Number("peak_memory_bytes", measured.peak_memory_bytes)
      .Text("precision", measure::PrecisionOf(spec))
      .Number("accuracy", measure::AccuracyOf(measured))
      .Text("verified", !result.measurement ? ""
                        : measured.verified ? "true"
                                            : "false")
      .Text("caveats",
            absl::StrJoin(measured.caveats, "; ", absl::PairFormatter(": ")))
      .Number("mean_w", energy ? energy->watts.value : NAN)
      .Number("joules", energy ? energy->joules.value : NAN)
      .Text("energy_scope", energy ? energy->source.scope() : "");
}

void AddRatio(const model::Report& report, const std::string& prefix,
              const std::optional<model::Comparison>& comparison, Row& row) {
  const model::Result* base =
      comparison ? &report.results[comparison->baseline] : nullptr;
  row.Text(prefix + "_device", base ? base->device : "")
      .Text(prefix + "_case_id", base ? report.CaseOf(*base).id() : "")
      .Number(prefix + "_ratio", base ? comparison->ratio.value : NAN)
      .Range(prefix + "_ci_low", prefix + "_ci_high",
             base ? comparison->ratio.interval : std::nullopt)
      .Text(prefix + "_verdict",
            base ? wording::VerdictName(comparison->verdict) : "");
}

class Summary {
 public:
  explicit Summary(const model::Report& report)
      : report_(report),
        warnings_(analysis::WarningsByResult(report)),
        standings_(report.results.size()),
        swept_(SweptParams(report.cases)) {
    for (const model::ReportedTask& task : report.tasks) {
      for (const model::TaskRanking& ranking : task.rankings) {
        standings_[ranking.fastest] = {&task, &ranking};
        for (const model::JudgedPair& pair : ranking.rest) {
          standings_[pair.result] = {&task, &ranking, &pair};
        }
      }
    }
    for (const model::Result& result : report.results) {
      if (!result.measurement) continue;
      has_servers_ |= result.measurement->language.has_value();
      for (const model::Metric& metric : result.measurement->metrics) {
        metric_columns_.try_emplace(metric.name, "metric_" + metric.name);
        if (!metric.unit.empty() || !metric.better.empty())
          described_.insert(metric.name);
      }
    }
  }

  // The header, if there is no `index` into the results.
  void Append(std::optional<size_t> index, std::string& out) const {
    const model::Result no_result;
    const model::Result& result = index ? report_.results[*index] : no_result;
    const v1::Case& spec =
        index ? report_.CaseOf(result) : v1::Case::default_instance();
    std::map<std::string, std::string> params;
    for (const auto& [name, value] : spec.params().fields()) {
      params[name] = ParamText(value);
    }
    Row row(!index, out);
    AddIdentity(index ? RunIdOf(report_, *index) : "", result, spec, row)
        .Text("workload", spec.workload())
        .Text("backend", spec.backend())
        .Text("params", absl::StrJoin(params, " ", absl::PairFormatter("=")))
        .Text("status", wording::StatusName(result.status))
        .Text("reason", wording::ReasonText(result.reason));
    AddFigures(spec, result, row);
    row.Text("warnings", index ? WarningNames(*index) : "");
    AddRatio(report_, "baseline",
             index ? report_.fleet.against_baseline[*index] : std::nullopt,
             row);
    AddRatio(report_, "variant", result.against_group, row);
    AddStanding(index ? standings_[*index] : Standing(), row);
    AddMetrics(result, row);
    if (has_servers_) {
      row.Text("server", result.measurement
                             ? measure::ServerOf(*result.measurement)
                             : "");
    }
    for (const auto& [name, by_case] : swept_)
      row.Param("param_" + name, by_case[result.case_index]);
    out += '\n';
  }

 private:
  struct Standing {
    const model::ReportedTask* task = nullptr;
    const model::TaskRanking* ranking = nullptr;
    // Null for the first of the ranking.
    const model::JudgedPair* pair = nullptr;
  };

  std::string WarningNames(size_t index) const {
    return absl::StrJoin(warnings_[index], " ",
                         [](std::string* out, const model::Warning* warning) {
                           *out += wording::TextOf(warning->kind).name;
                         });
  }

  void AddStanding(const Standing& standing, Row& row) const {
    const auto& [task, ranking, pair] = standing;
    row.Text("task", task ? task->name : "")
        .Text("task_work", ranking ? ranking->work : "");
    AddRatio(report_, "task", pair ? pair->comparison : std::nullopt, row);
    row.Text("fairness", pair ? wording::FairnessName(pair->fairness.kind) : "")
        .Text("differences",
              pair ? wording::DifferencesText(pair->fairness) : "");
  }

  void AddMetrics(const model::Result& result, Row& row) const {
    std::map<std::string_view, const model::Metric*> own;
    if (result.measurement) {
      for (const model::Metric& metric : result.measurement->metrics) {
        own[metric.name] = &metric;
      }
    }
    const model::Metric none{.value = NAN};
    for (const auto& [name, column] : metric_columns_) {
      const auto found = own.find(name);
      const model::Metric& metric = found == own.end() ? none : *found->second;
      row.Number(column, metric.value);
      if (!described_.contains(name)) continue;
      row.Text("unit_" + name, metric.unit)
          .Text("better_" + name, metric.better);
    }
  }

  const model::Report& report_;
  // By result.
  std::vector<std::vector<const model::Warning*>> warnings_;
  std::vector<Standing> standings_;
  std::map<std::string, std::vector<std::string>> swept_;
  bool has_servers_ = false;
  std::map<std::string, std::string> metric_columns_;
  // The metrics that have a unit or a direction.
  std::set<std::string> described_;
};

void WriteSummary(const model::Report& report, const render::Sink& sink) {
  const Summary summary(report);
  std::string header;
  summary.Append(std::nullopt, header);
  sink(header);
  render::WriteByDevice(
      report, /*needs_rounds=*/false, "",
      [&](size_t index, std::string& out) { summary.Append(index, out); },
      sink);
}

void AppendSamples(const model::Report& report, size_t index,
                   std::string& out) {
  const model::Result& result = report.results[index];
  std::string identity;
  Row row(/*is_header=*/false, identity);
  AddIdentity(RunIdOf(report, index), result, report.CaseOf(result), row)
      .Text("status", wording::StatusName(result.status));
  const auto rounds = result.rounds.Borrow();
  for (size_t i = 0; i < rounds->size(); ++i) {
    const v1::Round& round = (*rounds)[i];
    size_t sample = 0;
    for (const bool warmup : {true, false}) {
      const std::string start = absl::StrCat(
          identity, ",", i, ",", round.block(), ",",
          std::max<uint64_t>(round.batch(), 1), warmup ? ",true," : ",false,");
      for (const double time : warmup ? round.warmup_s() : round.samples_s()) {
        if (!std::isfinite(time)) continue;
        absl::StrAppend(&out, start, sample++, ",");
        AppendNumber(time, out);
        out += '\n';
      }
    }
  }
}

void WriteSamples(const model::Report& report, const render::Sink& sink) {
  sink(
      "run_id,device,name,label,case_id,status,round,block,batch,warmup,sample,"
      "time_s\n");
  // Not WriteByDevice: one device's rows can be tens of megabytes.
  std::string rows;
  for (size_t device = 0; device < report.devices.size(); ++device) {
    const auto loan = render::BorrowRoundsOf(report, device);
    for (size_t i = 0; i < report.cases.size(); ++i) {
      rows.clear();
      AppendSamples(report, report.IndexOf(device, i), rows);
      sink(rows);
    }
  }
}

void AddLayer(const model::Layer& layer, std::optional<double> place,
              Row& row) {
  const v1::Layer& seen = layer.seen;
  row.Number("layer", place)
      .Text("layer_name", seen.name())
      .Text("op", seen.op())
      .Time("time_s", layer.time)
      .Number("share", layer.share)
      .Text("ran_on", seen.ran_on())
      .Text("precision", seen.precision())
      .Number("flops", seen.flops() > 0 ? seen.flops() : NAN)
      .Number("bytes", seen.bytes() > 0 ? seen.bytes() : NAN)
      .Text("bound", wording::LayerBoundName(layer.bound))
      .Number("of_limit", layer.of_limit);
}

// What is unattributed comes last, without a number.
void AppendLayers(const model::Report& report, size_t index, std::string& out) {
  model::Layers layers = layers::LayersOf(report, index);
  const size_t count = layers.list.size();
  if (count == 0) return;
  layers.list.push_back({.time = layers.unattributed,
                         .share = layers.unattributed / layers.total});
  layers.list.back().seen.set_name("unattributed");
  for (size_t at = 0; at <= count; ++at) {
    Row row(/*is_header=*/false, out);
    AddIdentity(RunIdOf(report, index), report.results[index],
                report.CaseAt(index), row);
    AddLayer(layers.list[at],
             at < count ? std::optional<double>(at) : std::nullopt, row);
    out += '\n';
  }
}

void WriteLayers(const model::Report& report, const render::Sink& sink) {
  std::string header;
  Row row(/*is_header=*/true, header);
  AddLayer({}, {}, AddIdentity("", {}, {}, row));
  sink(header + "\n");
  render::WriteByDevice(
      report, /*needs_rounds=*/false, "",
      [&](size_t index, std::string& out) { AppendLayers(report, index, out); },
      sink);
}

const bool kCsvRegistered =
    render::RegisterFormat(
        {"csv", WriteSummary,
         R"re(run_id,device,name,label,case_id,workload,[\w,]*,differences(,"?(metric_|server|param_)[^\n]*)?(\n.*(,[^,\n]*){11})?\n?)re"}) &&
    render::RegisterFormat(
        {"csv-layers", WriteLayers,
         R"re(run_id,device,name,label,case_id,layer,[\w,]*,of_limit(\n.*,unattributed,(,[^,\n]*){8})?\n)re"}) &&
    render::RegisterFormat(
        {"csv-samples", WriteSamples,
         R"re(run_id,device,name,label,case_id,status,[\w,]*,time_s(\n.*(,[^,\n]*){11})?\n)re"});

}  // namespace
}  // namespace boardbench::text
