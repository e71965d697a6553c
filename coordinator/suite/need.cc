#include "coordinator/suite/need.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "common/base/credible_streams.h"
#include "common/base/text.h"
#include "coordinator/config/quantities.h"

namespace boardbench::suite {
namespace {

using Figure = std::optional<double>;

Figure WholeNumber(const std::string& text) {
  const Figure number = config::ParseAmount(text, "");
  return number && *number == std::floor(*number) ? number : std::nullopt;
}

Figure Duration(const std::string& text) {
  const std::optional<Seconds> time = config::ParseDuration(text);
  return time ? Figure(time->count()) : std::nullopt;
}

struct NeedKey {
  const char* name;
  // Of v1::Need.
  const char* field;
  Figure (*parse)(const std::string&);
  double most;
  // Finishes "NAME must be".
  const char* form;
};

constexpr NeedKey kNeedKeys[] = {
    {"fps", "fps",
     [](const std::string& text) { return config::ParseAmount(text, "fps"); },
     1e12, "a number of frames a second above 0, such as 30 or 29.97"},
    {"streams", "streams", WholeNumber, kMaxStreams,
     "a whole number of cameras from 1 to 128"},
    {"p99", "p99_s", Duration, 86'400,
     "a time above 0 and up to a day, with a unit, such as \"50ms\""},
    {"tokens_per_s", "tokens_per_s",
     [](const std::string& text) {
       return config::ParseAmount(text, "tokens/s");
     },
     1e9, "a number of tokens a second above 0, such as 10 or 7.5"},
    {"ttft", "ttft_s", Duration, 86'400,
     "a time above 0 and up to a day, with a unit, such as \"2s\""},
    {"accuracy", "accuracy",
     [](const std::string& text) {
       const Figure share = config::ParsePercentage(text);
       return share ? share : config::ParseAmount(text, "");
     },
     1, "a share above 0 and up to 1, such as 0.9 or \"90%\""},
    {"watts", "watts",
     [](const std::string& text) { return config::ParseAmount(text, "w"); },
     1e6, "a number of watts above 0, such as 10 or 7.5"},
    {"memory", "memory_bytes", config::ParseBytes, 1e15,
     "a size above 0, with a unit, such as \"512MB\" or \"2GiB\""},
    {"price", "price",
     [](const std::string& text) { return config::ParseAmount(text, ""); },
     1e12,
     "the most for one board, as a plain number above 0, such as 150; its "
     "currency goes in `currency`"},
    {"quantity", "quantity", WholeNumber, 1e9,
     "a whole number of boards from 1, such as 500"},
};

std::vector<std::string> NeedKeyNames() {
  std::vector<std::string> names = {"currency"};
  for (const NeedKey& key : kNeedKeys) names.emplace_back(key.name);
  return names;
}

absl::Status SetTerm(const std::string& name, const std::string& text,
                     v1::Need& need) {
  const bool unset = text == "none";
  if (name == "currency") {
    if (!unset) RETURN_IF_ERROR(config::CheckCurrency(text));
    need.set_currency(unset ? "" : absl::AsciiStrToUpper(text));
    return absl::OkStatus();
  }
  const NeedKey* key = std::ranges::find(kNeedKeys, name, &NeedKey::name);
  if (key == std::end(kNeedKeys)) {
    return absl::InvalidArgumentError(
        absl::StrCat("a need has no key \"", name, "\"; ",
                     SuggestName(name, NeedKeyNames())));
  }
  const auto* field = v1::Need::descriptor()->FindFieldByName(key->field);
  v1::Need::GetReflection()->ClearField(&need, field);
  if (unset) return absl::OkStatus();
  const Figure figure = key->parse(text);
  constexpr double kLeast = 1e-9;
  if (!figure || *figure < kLeast || *figure > key->most)
    return absl::InvalidArgumentError(
        absl::StrCat(name, " must be ", key->form));
  v1::Need::GetReflection()->SetDouble(&need, field, *figure);
  return absl::OkStatus();
}

std::optional<v1::Need> UnlessEmpty(v1::Need need) {
  if (need.ByteSizeLong() == 0) return std::nullopt;
  return need;
}

}  // namespace

absl::StatusOr<std::optional<v1::Need>> ReadNeed(const config::TomlFile& file) {
  const toml::node* node = file.root().get("need");
  if (node == nullptr) return std::nullopt;
  if (!node->is_table()) {
    return file.Error(*node,
                      "a suite has one need: write a [need] line, and below it "
                      "terms such as fps = 30");
  }
  RETURN_IF_ERROR(
      file.CheckKeys(*node->as_table(), NeedKeyNames(),
                     "in [need] (the suite's own keys go above that line)"));
  v1::Need need;
  for (const auto& [name, value] : file.EntriesAsWritten(*node->as_table())) {
    const absl::Status set =
        SetTerm(name, value->value_or(file.Literal(*value)), need);
    if (!set.ok()) return file.Error(*value, set.message());
  }
  return UnlessEmpty(std::move(need));
}

absl::StatusOr<std::optional<v1::Need>> NeedWithFlags(
    std::optional<v1::Need> need, const std::vector<std::string>& flags) {
  v1::Need terms = std::move(need).value_or(v1::Need());
  for (const std::string& flag : flags) {
    std::pair<std::string, std::string> parts =
        absl::StrSplit(flag, absl::MaxSplits('=', 1));
    absl::StripAsciiWhitespace(&parts.first);
    absl::StripAsciiWhitespace(&parts.second);
    const absl::Status set =
        flag.find('=') == std::string::npos ||
                parts.second.find('=') != std::string::npos
            ? absl::InvalidArgumentError(
                  "write one KEY=VALUE for each --need, as in --need fps=30 "
                  "--need watts=10")
            : SetTerm(parts.first, parts.second, terms);
    if (!set.ok()) {
      return absl::InvalidArgumentError(
          absl::StrCat("--need ", flag, ": ", set.message()));
    }
  }
  return UnlessEmpty(std::move(terms));
}

}  // namespace boardbench::suite
