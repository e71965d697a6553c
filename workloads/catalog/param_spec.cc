#include "workloads/catalog/param_spec.h"

#include <cmath>
#include <utility>

#include "absl/algorithm/container.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "common/base/param_text.h"
#include "common/base/status_macros.h"
#include "common/base/text.h"
#include "workloads/catalog/outside.h"

namespace boardbench::catalog {
namespace {

std::string DescribeItem(const ParamSpec& spec) {
  std::vector<std::string> forms;
  if (!spec.text.empty()) forms.push_back(spec.text);
  if (const auto& range = spec.range; range && spec.duration) {
    forms.push_back(absl::StrCat("a time from \"", DurationText(range->min),
                                 "\" to \"", DurationText(range->max),
                                 "\", in quotes and with a unit"));
  } else if (range) {
    forms.push_back(absl::StrCat(range->whole ? "a whole number" : "a number",
                                 " from ", NumberText(range->min), " to ",
                                 NumberText(range->max)));
  }
  for (const std::string& word : spec.words) {
    forms.push_back(absl::StrCat("\"", word, "\""));
  }
  if (spec.flag) forms.insert(forms.end(), {"true", "false"});
  if (forms.size() <= 1) return forms.empty() ? "any value" : forms.front();
  return absl::StrCat(absl::StrJoin(forms.begin(), forms.end() - 1, ", "),
                      " or ", forms.back());
}

bool Accepts(const ParamSpec& spec, const ParamValue& item) {
  if (item.has_number_value() && spec.range) {
    const double number = item.number_value();
    return number >= spec.range->min && number <= spec.range->max &&
           (!spec.range->whole || number == std::floor(number));
  }
  if (item.has_string_value()) {
    return (!spec.text.empty() && !item.string_value().empty()) ||
           absl::c_linear_search(spec.words, item.string_value());
  }
  return item.has_bool_value() && spec.flag;
}

absl::Status Invalid(const std::string& place, const ParamValue& value,
                     absl::string_view rule) {
  return absl::InvalidArgumentError(
      absl::StrCat(place, " = ", ParamLiteral(value), " is not valid: ", rule));
}

}  // namespace

bool ParamSpec::AppliesTo(const std::string& backend) const {
  return backends.empty() || absl::c_linear_search(backends, backend) ||
         (absl::c_linear_search(backends, kAnyOutsideRuntime) &&
          IsOutsideRuntime(backend));
}

std::string ParamSpec::DescribeValues() const {
  if (shape == Shape::kOne) return DescribeItem(*this);
  return absl::StrCat(shape == Shape::kList ? "a list" : "a table",
                      ", each item ", DescribeItem(*this));
}

absl::Status ParamSpec::Check(const ParamValue& value) const {
  if (shape == Shape::kOne) return CheckItem("", value);
  if (shape == Shape::kList ? !value.has_list_value()
                            : !value.has_struct_value()) {
    return Invalid(name, value,
                   absl::StrCat(name, " must be ", DescribeValues()));
  }
  for (const ParamValue& item : value.list_value().values()) {
    RETURN_IF_ERROR(CheckItem("", item));
  }
  for (const auto& [key, item] : value.struct_value().fields()) {
    RETURN_IF_ERROR(CheckItem(key, item));
  }
  return absl::OkStatus();
}

absl::Status ParamSpec::CheckItem(const std::string& key,
                                  const ParamValue& item) const {
  const std::string place =
      shape == Shape::kTable ? absl::StrCat(name, ".", Printable(key)) : name;
  if (check_item != nullptr) {
    const absl::Status valid = check_item(key, item);
    return valid.ok() ? valid : Invalid(place, item, valid.message());
  }
  if (Accepts(*this, item)) return absl::OkStatus();
  std::string rule = absl::StrCat(shape == Shape::kList ? "each item of " : "",
                                  place, " must be ", DescribeItem(*this));
  if (item.has_string_value()) {
    if (const auto nearest = NearestName(item.string_value(), words)) {
      absl::StrAppend(&rule, "; did you mean \"", *nearest, "\"?");
    }
  }
  return Invalid(place, item, rule);
}

ParamSpec IntegerParam(std::string name, std::string help, double default_value,
                       double min, double max) {
  return {.name = std::move(name),
          .help = std::move(help),
          .default_value = NumberValue(default_value),
          .range = ParamSpec::Range{.min = min, .max = max}};
}

ParamSpec RealParam(std::string name, std::string help, double default_value,
                    double min, double max) {
  ParamSpec spec =
      IntegerParam(std::move(name), std::move(help), default_value, min, max);
  spec.range->whole = false;
  return spec;
}

ParamSpec WordParam(std::string name, std::string help,
                    std::vector<std::string> words) {
  const ParamValue first = TextValue(words.front());
  return {.name = std::move(name),
          .help = std::move(help),
          .default_value = first,
          .words = std::move(words)};
}

ParamSpec DurationParam(std::string name, std::string help, Seconds min,
                        Seconds max) {
  return {.name = std::move(name),
          .help = std::move(help),
          .range =
              ParamSpec::Range{
                  .min = min.count(), .max = max.count(), .whole = false},
          .duration = true};
}

std::string DurationText(double seconds) {
  if (seconds == 0 || seconds >= 1) return absl::StrFormat("%.9gs", seconds);
  return seconds >= 1e-3 ? absl::StrFormat("%.9gms", seconds * 1e3)
                         : absl::StrFormat("%.9gus", seconds * 1e6);
}

ParamSpec ThreadsParam() {
  ParamSpec spec = IntegerParam(
      "threads", "Threads; \"all\" is as many as the agent may use", 1, 1,
      1024);
  spec.words = {"all"};
  spec.variant = true;
  spec.backends = {"cpu"};
  return spec;
}

ParamSpec IsaParam() {
  return {.name = "isa",
          .help = "Instruction set; \"auto\" is the best that the CPU has",
          .default_value = TextValue("auto"),
          .words = {"auto", "sse2", "avx2", "avx512", "neon"},
          .variant = true,
          .backends = {"cpu"}};
}

std::vector<ParamSpec> ConditionParams() {
  return {
      {.name = "power_mode",
       .help =
           "The Jetson power mode to measure in; the board's own if left out",
       .range = ParamSpec::Range{.min = 0, .max = 99},
       .text = "an nvpmodel mode's name",
       .variant = true},
      {.name = "clocks",
       .help = "\"max\" pins the clocks; \"default\" leaves them as they are",
       .words = {"default", "max"},
       .variant = true}};
}

ParamSpec GpuParam() {
  ParamSpec spec =
      IntegerParam("gpu", "Which of the device's GPUs", 0, 0, 1023);
  spec.variant = true;
  spec.backends = {"cuda"};
  return spec;
}

ParamSpec ModeParam() {
  ParamSpec spec = WordParam("mode",
                             "Drive each step from the host, as a script does, "
                             "or keep the training on the GPU",
                             {"stepwise", "resident"});
  spec.variant = true;
  spec.backends = {"cuda"};
  return spec;
}

ParamSpec DataParam() {
  return {.name = "data",
          .help = "Your own table to train on, in place of generated data",
          .text = "the path of a CSV file, relative to the suite",
          .names = ParamSpec::Files::kWork};
}

ParamSpec TargetParam() {
  return {.name = "target",
          .help = "The column of `data` to predict; the last if left out",
          .range = ParamSpec::Range{.min = 1, .max = 100000},
          .text = "a column's name"};
}

}  // namespace boardbench::catalog
