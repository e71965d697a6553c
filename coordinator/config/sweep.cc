#include "coordinator/config/sweep.h"

#include <cmath>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "common/limits.h"

namespace boardbench {
namespace {

// toml++ will not round an integer that a double cannot hold.
std::optional<double> NumberOf(const toml::node* node) {
  if (node == nullptr || !node->is_number()) return std::nullopt;
  return node->is_integer() ? static_cast<double>(node->as_integer()->get())
                            : node->as_floating_point()->get();
}

absl::StatusOr<ParamValue> ReadValue(const TomlFile& file,
                                     const toml::node& node,
                                     const ParamSpec& param) {
  ParamValue value;
  if (const std::optional<double> number = NumberOf(&node)) {
    value = NumberValue(*number);
  } else if (node.is_string()) {
    value = TextValue(node.as_string()->get());
  } else if (node.is_boolean()) {
    value.set_bool_value(node.as_boolean()->get());
  } else {
    return file.Error(
        node, absl::StrCat(param.name, " must be ", param.DescribeValues(),
                           ", or a flat list of those"));
  }
  const absl::Status valid = param.Check(value);
  if (!valid.ok()) return file.Error(node, valid.message());
  return value;
}

// 0.1 * 3 should give the value, and the case id, that typing 0.3 would.
double WithoutRoundingNoise(double number) {
  double clean = 0;
  return absl::SimpleAtod(absl::StrFormat("%.12g", number), &clean) ? clean
                                                                    : number;
}

absl::StatusOr<std::vector<ParamValue>> ReadSeries(const TomlFile& file,
                                                   const toml::table& series,
                                                   const ParamSpec& param) {
  RETURN_IF_ERROR(file.CheckKeys(series, {"from", "to", "times"},
                                 "in the sweep of " + param.name));
  const double from = NumberOf(series.get("from")).value_or(0);
  const double to = NumberOf(series.get("to")).value_or(0);
  const double times =
      series.contains("times") ? NumberOf(series.get("times")).value_or(0) : 2;
  if (!(from > 0 && to >= from && times > 1 && std::isfinite(times))) {
    return file.Error(
        series,
        absl::StrCat("a sweep needs 0 < from <= to and times > 1, as in ",
                     param.name, " = { from = 16, to = 4096, times = 2 }"));
  }
  RETURN_IF_ERROR(ReadValue(file, *series.get("from"), param).status());
  RETURN_IF_ERROR(ReadValue(file, *series.get("to"), param).status());
  if (std::log(to / from) / std::log(times) >= kMaxCases) {
    return file.Error(series,
                      absl::StrCat("this sweep has more than the limit of ",
                                   kMaxCases, " cases; raise `times`"));
  }
  std::vector<ParamValue> values;
  for (int step = 0;; ++step) {
    double number = WithoutRoundingNoise(from * std::pow(times, step));
    if (param.range->whole) number = std::round(number);
    if (number > to) return values;
    if (values.empty() || number > values.back().number_value()) {
      values.push_back(NumberValue(number));
    }
  }
}

}  // namespace

absl::StatusOr<Sweep> ReadSweep(const TomlFile& file, const toml::node& node,
                                const ParamSpec& param) {
  Sweep sweep{.param = &param, .location = file.Locate(node)};
  if (node.is_table()) {
    ASSIGN_OR_RETURN(sweep.values, ReadSeries(file, *node.as_table(), param));
  } else {
    for (const toml::node* item : TomlFile::Items(node)) {
      ASSIGN_OR_RETURN(sweep.values.emplace_back(),
                       ReadValue(file, *item, param));
    }
  }
  if (sweep.values.empty()) {
    return file.Error(
        node,
        param.name + " is an empty list; give it a value or leave it out");
  }
  return sweep;
}

}  // namespace boardbench
