#include "coordinator/suite/sweep.h"

#include <re2/re2.h>

#include <cmath>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/algorithm/container.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "common/base/limits.h"
#include "common/base/param_text.h"
#include "coordinator/config/quantities.h"

namespace boardbench::suite {
namespace {

// toml++ will not round an integer that a double cannot hold.
std::optional<double> NumberOf(const toml::node* node) {
  if (node == nullptr || !node->is_number()) return std::nullopt;
  return node->is_integer() ? static_cast<double>(node->as_integer()->get())
                            : node->as_floating_point()->get();
}

// Null for a date or a time of day.
catalog::ParamValue Convert(const toml::node& node) {
  if (const std::optional<double> number = NumberOf(&node)) {
    return catalog::NumberValue(*number);
  }
  if (node.is_string()) return catalog::TextValue(node.as_string()->get());
  if (node.is_boolean()) return catalog::FlagValue(node.as_boolean()->get());
  catalog::ParamValue value;
  if (node.is_array()) {
    auto& list = *value.mutable_list_value();
    for (const toml::node& item : *node.as_array()) {
      *list.add_values() = Convert(item);
    }
  } else if (node.is_table()) {
    auto& entries = *value.mutable_struct_value()->mutable_fields();
    for (const auto& [key, item] : *node.as_table()) {
      entries[std::string(key.str())] = Convert(item);
    }
  } else {
    value.set_null_value(google::protobuf::NULL_VALUE);
  }
  return value;
}

// 0.10 and 2.0 are how sizes are written, and nothing but a zero is lost.
bool MayBeAName(const std::string& digits) {
  static const RE2* const name = new RE2(R"(-?\d+|[1-9]\d*\.\d*[1-9]0+)");
  return RE2::FullMatch(digits, *name);
}

// A whole value, or an item of a list or the entry `key` of a table.
absl::StatusOr<catalog::ParamValue> ReadValue(const config::TomlFile& file,
                                              const toml::node& node,
                                              const catalog::ParamSpec& param,
                                              const std::string& key = "") {
  catalog::ParamValue value = Convert(node);
  if (value.has_null_value() ||
      (!node.is_value() && param.check_item == nullptr)) {
    const bool one = param.shape == catalog::ParamSpec::Shape::kOne;
    return file.Error(
        node, absl::StrCat(param.name, " must be ", param.DescribeValues(),
                           one ? ", or a flat list of those" : ""));
  }
  using Numbers = catalog::ParamSpec::Numbers;
  if (const std::optional<std::string> digits = file.LostDigits(node);
      digits && *digits != ParamText(value)) {
    if (param.numbers == Numbers::kText) value = catalog::TextValue(*digits);
    if (param.numbers == Numbers::kBoth && MayBeAName(*digits)) {
      return file.Error(
          node, absl::StrCat(param.name, ".", key, " = ", *digits,
                             " would reach the command as ", ParamText(value),
                             "; write that, or \"", *digits, "\" in quotes"));
    }
  }
  if (param.duration &&
      !absl::c_linear_search(param.words, value.string_value())) {
    const std::optional<Seconds> time =
        config::ParseDuration(value.string_value());
    if (!time ||
        !param.CheckItem(key, catalog::NumberValue(time->count())).ok()) {
      return file.Error(
          node, absl::StrCat(param.name, " must be ", param.DescribeValues()));
    }
    value = catalog::NumberValue(time->count());
  }
  const absl::Status valid = param.CheckItem(key, value);
  if (!valid.ok()) return file.Error(node, valid.message());
  return value;
}

// 0.1 * 3 should give the value, and the case id, that typing 0.3 would.
double WithoutRoundingNoise(double number) {
  double clean = 0;
  return absl::SimpleAtod(absl::StrFormat("%.12g", number), &clean) ? clean
                                                                    : number;
}

absl::StatusOr<std::vector<catalog::ParamValue>> ReadSeries(
    const config::TomlFile& file, const toml::table& series,
    const catalog::ParamSpec& param, const std::string& key) {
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
  catalog::ParamSpec bound = param;
  bound.numbers = catalog::ParamSpec::Numbers::kValues;
  RETURN_IF_ERROR(ReadValue(file, *series.get("from"), bound, key).status());
  RETURN_IF_ERROR(ReadValue(file, *series.get("to"), bound, key).status());
  if (std::log(to / from) / std::log(times) >= kMaxCases) {
    return file.Error(series,
                      absl::StrCat("this sweep has more than the limit of ",
                                   kMaxCases, " cases; raise `times`"));
  }
  const bool whole =
      param.range ? param.range->whole : series.get("from")->is_integer();
  std::vector<catalog::ParamValue> values;
  for (int step = 0;; ++step) {
    double number = WithoutRoundingNoise(from * std::pow(times, step));
    if (whole) number = std::round(number);
    if (number > to) return values;
    if (values.empty() || number > values.back().number_value()) {
      values.push_back(catalog::NumberValue(number));
    }
  }
}

using Values = std::vector<catalog::ParamValue>;

// One item, a list of them, or a series.
absl::StatusOr<Values> ReadItems(const config::TomlFile& file,
                                 const toml::node& node,
                                 const catalog::ParamSpec& param,
                                 const std::string& key) {
  // Where an item may be a list, a list does not sweep.
  if (node.is_array() && param.check_item != nullptr &&
      param.check_item(key, Convert(node)).ok())
    return Values{Convert(node)};
  const toml::table* table = node.as_table();
  if (table != nullptr &&
      (param.check_item == nullptr || table->contains("from"))) {
    return ReadSeries(file, *table, param, key);
  }
  Values values;
  for (const toml::node* item : config::TomlFile::Items(node)) {
    ASSIGN_OR_RETURN(values.emplace_back(), ReadValue(file, *item, param, key));
  }
  if (values.empty()) {
    return file.Error(node,
                      absl::StrCat(param.name, key.empty() ? "" : ".", key,
                                   " is an empty list; give it a value or "
                                   "leave it out"));
  }
  return values;
}

absl::StatusOr<Values> ReadLists(const config::TomlFile& file,
                                 const toml::node& node,
                                 const catalog::ParamSpec& param) {
  std::vector<const toml::node*> lists = config::TomlFile::Items(node);
  if (lists.empty() || !absl::c_all_of(lists, [](const toml::node* list) {
        return list->is_array();
      })) {
    lists = {&node};
  }
  Values values;
  for (const toml::node* list : lists) {
    auto& items = *values.emplace_back().mutable_list_value();
    for (const toml::node* item : config::TomlFile::Items(*list)) {
      ASSIGN_OR_RETURN(*items.add_values(), ReadValue(file, *item, param));
    }
  }
  return values;
}

// Every combination of the entries; the one written first changes slowest.
absl::StatusOr<Values> ReadTable(const config::TomlFile& file,
                                 const toml::table& table,
                                 const catalog::ParamSpec& param) {
  Values tables(1);
  tables.front().mutable_struct_value();
  for (const auto& [key, node] : file.EntriesAsWritten(table)) {
    ASSIGN_OR_RETURN(const Values items, ReadItems(file, *node, param, key));
    if (tables.size() * items.size() > kMaxCases) {
      return file.Error(table,
                        absl::StrCat("this sweep has more than the limit of ",
                                     kMaxCases, " cases; shorten its lists"));
    }
    Values wider;
    for (const catalog::ParamValue& narrow : tables) {
      for (const catalog::ParamValue& item : items) {
        auto& entry = *wider.emplace_back(narrow).mutable_struct_value();
        (*entry.mutable_fields())[key] = item;
      }
    }
    tables = std::move(wider);
  }
  return tables;
}

absl::StatusOr<Values> ReadValues(const config::TomlFile& file,
                                  const toml::node& node,
                                  const catalog::ParamSpec& param) {
  using Shape = catalog::ParamSpec::Shape;
  if (param.shape == Shape::kOne) return ReadItems(file, node, param, "");
  if (param.shape == Shape::kList) return ReadLists(file, node, param);
  Values values;
  for (const toml::node* table : config::TomlFile::Items(node)) {
    if (!table->is_table()) {
      return file.Error(
          *table, absl::StrCat(param.name, " must be ", param.DescribeValues(),
                               ", as in ", param.name, " = { NAME = VALUE }"));
    }
    ASSIGN_OR_RETURN(const Values some,
                     ReadTable(file, *table->as_table(), param));
    values.insert(values.end(), some.begin(), some.end());
    // The suite's own count refuses this many.
    if (values.size() > kMaxCases) break;
  }
  return values;
}

}  // namespace

absl::StatusOr<Sweep> ReadSweep(const config::TomlFile& file,
                                const toml::node& node,
                                const catalog::ParamSpec& param,
                                const std::vector<std::string>& backends) {
  Sweep sweep{.param = &param, .location = file.Locate(node)};
  const toml::table* table = node.as_table();
  if (!param.by_backend || table == nullptr || table->contains("from")) {
    ASSIGN_OR_RETURN(sweep.values, ReadValues(file, node, param));
    return sweep;
  }
  std::vector<std::string> keys = backends;
  std::erase_if(keys, [&](const std::string& backend) {
    return !param.AppliesTo(backend);
  });
  RETURN_IF_ERROR(
      file.CheckKeys(*table, keys, "among the back ends of " + param.name));
  for (const auto& [backend, values] : *table) {
    ASSIGN_OR_RETURN(sweep.by_backend[std::string(backend.str())],
                     ReadValues(file, values, param));
  }
  return sweep;
}

}  // namespace boardbench::suite
