#include "workloads/catalog/param_spec.h"

#include <cmath>
#include <utility>

#include "absl/algorithm/container.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "common/param_text.h"
#include "common/text.h"

namespace boardbench {

bool ParamSpec::AppliesTo(const std::string& backend) const {
  return backends.empty() || absl::c_linear_search(backends, backend);
}

std::string ParamSpec::DescribeValues() const {
  std::vector<std::string> forms;
  if (!text.empty()) forms.push_back(text);
  if (range) {
    forms.push_back(absl::StrCat(range->whole ? "a whole number" : "a number",
                                 " from ", NumberText(range->min), " to ",
                                 NumberText(range->max)));
  }
  for (const std::string& word : words) {
    forms.push_back(absl::StrCat("\"", word, "\""));
  }
  if (forms.size() == 1) return forms.front();
  return absl::StrCat(absl::StrJoin(forms.begin(), forms.end() - 1, ", "),
                      " or ", forms.back());
}

absl::Status ParamSpec::Check(const ParamValue& value) const {
  std::string advice;
  if (value.has_number_value() && range) {
    const double number = value.number_value();
    if (number >= range->min && number <= range->max &&
        (!range->whole || number == std::floor(number))) {
      return absl::OkStatus();
    }
  } else if (value.has_string_value()) {
    const std::string& word = value.string_value();
    if ((!text.empty() && !word.empty()) ||
        absl::c_linear_search(words, word)) {
      return absl::OkStatus();
    }
    if (const auto nearest = NearestName(word, words)) {
      advice = absl::StrCat("; did you mean \"", *nearest, "\"?");
    }
  }
  return absl::InvalidArgumentError(
      absl::StrCat(name, " = ", ParamLiteral(value), " is not valid: ", name,
                   " must be ", DescribeValues(), advice));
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
          .text = "the path of a CSV file, relative to the suite"};
}

ParamSpec TargetParam() {
  return {.name = "target",
          .help = "The column of `data` to predict; the last if left out",
          .range = ParamSpec::Range{.min = 1, .max = 100000},
          .text = "a column's name"};
}

}  // namespace boardbench
