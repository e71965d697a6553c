#include "reports/render/document/board_json.h"

#include "absl/strings/ascii.h"
#include "reports/wording/board_text.h"
#include "reports/wording/wording.h"

namespace boardbench {
namespace {

Json OptionalJson(const std::optional<double>& value) {
  return value ? Json(*value) : Json();
}

Json EnergyJson(const Report& report, const Result& result) {
  const BoardState& board = result.measurement->board;
  JsonObject object;
  if (!board.energy)
    return object.Set("not_measured", board.energy_missing).Take();
  const Energy& energy = *board.energy;
  object.Set("scope", energy.source.scope())
      .Set("rails", std::vector<std::string>(energy.source.rails().begin(),
                                             energy.source.rails().end()))
      .Set("mean_w", energy.mean_w)
      .Set("idle_w", OptionalJson(energy.idle_w))
      .Set("joules", energy.joules.value)
      .Set("joules_above_idle", OptionalJson(energy.joules_above_idle));
  if (const auto& interval = energy.joules.interval) {
    object.Set("ci_low_j", interval->low).Set("ci_high_j", interval->high);
  }
  for (const auto& [name, value] :
       WorkPerWatt(report.CaseOf(result).work(), energy))
    object.Set(name, value);
  if (const auto& comparison = energy.against_least) {
    object.Set("baseline_device", report.results[comparison->baseline].device)
        .Set("ratio", comparison->ratio.value);
    if (const auto& interval = comparison->ratio.interval) {
      object.Set("ratio_ci_low", interval->low)
          .Set("ratio_ci_high", interval->high);
    }
  }
  return object.Take();
}

Json SustainedJson(const Sustained& sustained) {
  return JsonObject()
      .Set("length_s", sustained.length.count())
      .Set("window_s", sustained.window.count())
      .Set("first_s", sustained.first.count())
      .Set("last_s", sustained.last.count())
      .SetIf(sustained.throttling_known, "throttled",
             sustained.until_throttling.has_value())
      .SetIf(sustained.until_throttling.has_value(), "until_throttling_s",
             sustained.until_throttling.value_or(Seconds()).count())
      .Take();
}

}  // namespace

void AddBoardJson(const Report& report, const Result& result,
                  JsonObject& object) {
  const BoardState& board = result.measurement->board;
  JsonObject marked;
  for (const auto& [kind, rounds] : board.marks) {
    if (v1::Mark::Kind_IsValid(kind))
      marked.Set(absl::AsciiStrToLower(v1::Mark::Kind_Name(kind)),
                 rounds.rounds);
  }
  object
      .Set("board", JsonObject()
                        .Set("cpu_mhz", OptionalJson(board.cpu_mhz))
                        .Set("gpu_mhz", OptionalJson(board.gpu_mhz))
                        .Set("gpu_load", OptionalJson(board.gpu_load))
                        .Set("max_temp_c", OptionalJson(board.max_temp_c))
                        .Set("marked_rounds", marked.Take())
                        .Take())
      .Set("energy", EnergyJson(report, result));
  if (board.sustained) object.Set("sustained", SustainedJson(*board.sustained));
}

Json AilmentsJson(const std::vector<Ailment>& ailments) {
  Json list = Json::array();
  for (const Ailment& ailment : ailments) {
    list.push_back({{"kind", ailment.kind},
                    {"serious", ailment.serious},
                    {"what", ailment.what},
                    {"command", ailment.command}});
  }
  return list;
}

}  // namespace boardbench
