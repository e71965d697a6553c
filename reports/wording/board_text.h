// The board's facts, state and energy in words, for every format.
#ifndef BOARDBENCH_REPORTS_WORDING_BOARD_TEXT_H_
#define BOARDBENCH_REPORTS_WORDING_BOARD_TEXT_H_

#include <optional>
#include <string>
#include <vector>

#include "reports/model/report.h"

namespace boardbench::wording {

// What a table's row of board, CPU and memory leaves out: "power mode 5W",
// "JetPack 4.6.1 (L4T 32.7.1)", ...
std::vector<std::string> FactTexts(const v1::DeviceFacts& facts);

// "CPU 1479 MHz", "up to 61 °C", "2 of 6 rounds throttled", ...
std::vector<std::string> BoardStateTexts(const model::Result& result);

struct EnergyRow {
  std::string power;
  std::string joules;
  std::string above_idle;
  std::string work_per_watt;
  std::string standing;
  std::string measured_at;
};

// What a power sensor covers, for people: "CPU package".
std::string ScopeWords(const std::string& scope);

// Absent unless the result at `index` is ok and has energy.
std::optional<EnergyRow> EnergyRowOf(const model::Report& report, size_t index);

// "Energy not measured on a, b: ...", for each reason, where a case asked for
// it.
std::vector<std::string> EnergyMissingLines(const model::Report& report);

// A sentence for each result of a case with a `duration`.
std::vector<std::string> SustainedLines(const model::Report& report);

// What about the board may be behind a result's time, as a sentence; or empty.
std::string BoardCitation(const model::Report& report, size_t result);

// Why a result has no energy, and what would help.
std::string EnergyMissingText(const model::BoardState& board);

// "1.23 mJ", given "1.23 ms".
std::string InJoules(std::string time);

}  // namespace boardbench::wording

#endif  // BOARDBENCH_REPORTS_WORDING_BOARD_TEXT_H_
