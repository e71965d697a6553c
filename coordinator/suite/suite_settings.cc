#include "coordinator/suite/suite_settings.h"

#include "absl/strings/str_cat.h"
#include "common/base/limits.h"
#include "common/base/text.h"
#include "common/stats/interval.h"
#include "coordinator/config/quantities.h"

namespace boardbench::suite {
namespace {

absl::StatusOr<double> ReadSeconds(const config::TomlFile& file,
                                   const toml::table& table,
                                   const std::string& key, double inherited) {
  const toml::node* node = table.get(key);
  if (node == nullptr) return inherited;
  const std::optional<Seconds> time =
      config::ParseDuration(node->value_or(std::string()));
  if (!time || *time <= Seconds::zero() || *time > kMaxSettingTime) {
    return file.Error(
        *node, absl::StrCat(key, " must be a time above zero and up to ",
                            FormatWait(kMaxSettingTime),
                            ", in quotes and with a unit, such as \"500ms\", "
                            "\"5s\" or \"10m\""));
  }
  return time->count();
}

absl::StatusOr<uint32_t> ReadRounds(const config::TomlFile& file,
                                    const toml::table& table,
                                    const std::string& key,
                                    uint32_t inherited) {
  const toml::node* node = table.get(key);
  if (node == nullptr) return inherited;
  const int64_t rounds = node->is_number() ? node->value_or(int64_t{0}) : 0;
  if (rounds < 1 || rounds > kMaxRounds) {
    return file.Error(
        *node,
        absl::StrCat(key, " must be a whole number from 1 to ", kMaxRounds));
  }
  return rounds;
}

}  // namespace

std::vector<std::string> SettingKeys() {
  return {"budget",     "precision", "timeout", "min_rounds",
          "max_rounds", "energy",    "cool_to", "duration"};
}

v1::Settings DefaultSettings(catalog::WorkloadRole role) {
  // A language model's round takes seconds on a fast board. On a slow one the
  // first, which also runs the reference, can take a quarter of an hour.
  const bool is_slow = role == catalog::WorkloadRole::kLanguageModel;
  v1::Settings settings;
  settings.set_budget_s(is_slow ? 60 : 5);
  settings.set_precision(0.02);
  settings.set_timeout_s(is_slow ? 3600 : 600);
  settings.set_min_rounds(stats::kRoundsForInterval);
  settings.set_max_rounds(1000);
  return settings;
}

absl::StatusOr<v1::Settings> ReadSettings(const config::TomlFile& file,
                                          const toml::table& table,
                                          v1::Settings settings) {
  ASSIGN_OR_RETURN(const double budget,
                   ReadSeconds(file, table, "budget", settings.budget_s()));
  ASSIGN_OR_RETURN(const double timeout,
                   ReadSeconds(file, table, "timeout", settings.timeout_s()));
  if (const toml::node* precision = table.get("precision")) {
    const std::optional<double> share =
        config::ParsePercentage(precision->value_or(std::string()));
    if (!share || *share > 1) {
      return file.Error(*precision,
                        "precision must be a percentage from 0 to 100, in "
                        "quotes, such as \"2%\" or \"0.5%\"");
    }
    settings.set_precision(*share);
  }
  // A bound that is only inherited gives way to the one written here.
  ASSIGN_OR_RETURN(const uint32_t most, ReadRounds(file, table, "max_rounds",
                                                   settings.max_rounds()));
  ASSIGN_OR_RETURN(const uint32_t fewest,
                   ReadRounds(file, table, "min_rounds",
                              std::min(most, settings.min_rounds())));
  if (fewest > most && table.contains("max_rounds")) {
    return file.Error(
        *table.get("max_rounds"),
        absl::StrCat("max_rounds = ", most,
                     " must not be less than min_rounds = ", fewest));
  }
  settings.set_budget_s(budget);
  settings.set_timeout_s(timeout);
  settings.set_min_rounds(fewest);
  settings.set_max_rounds(std::max(fewest, most));
  if (const toml::node* energy = table.get("energy")) {
    if (!energy->is_boolean())
      return file.Error(*energy,
                        "energy must be true or false, without quotes");
    settings.set_energy(energy->value_or(false));
  }
  if (const toml::node* cool_to = table.get("cool_to")) {
    const std::optional<double> celsius =
        config::ParseCelsius(cool_to->value_or(std::string()));
    if (!celsius) {
      return file.Error(*cool_to,
                        "cool_to must be a temperature from 0 to 150 degrees "
                        "Celsius, in quotes, such as \"50C\"");
    }
    settings.set_cool_to_c(*celsius);
  }
  if (table.contains("duration")) {
    ASSIGN_OR_RETURN(const double duration,
                     ReadSeconds(file, table, "duration", 0));
    settings.set_duration_s(duration);
  }
  return settings;
}

v1::Settings EffectiveSettings(v1::Settings settings) {
  if (!settings.has_duration_s()) return settings;
  settings.set_min_rounds(1);
  settings.set_max_rounds(1);
  settings.set_budget_s(settings.duration_s());
  settings.set_timeout_s(
      std::min(settings.timeout_s() + 1.1 * settings.duration_s(),
               kMaxSettingTime.count()));
  return settings;
}

}  // namespace boardbench::suite
