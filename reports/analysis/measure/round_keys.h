// Reads the documented keys of a round's `counters`, `details` and `caveats`
// into typed values. No other part of a report knows a key.
#ifndef BOARDBENCH_REPORTS_ANALYSIS_MEASURE_ROUND_KEYS_H_
#define BOARDBENCH_REPORTS_ANALYSIS_MEASURE_ROUND_KEYS_H_

#include <optional>
#include <string>

#include "proto/event.pb.h"
#include "reports/model/report.h"

namespace boardbench::measure {

// Fills in the typed fields from the three maps and the metrics.
void ReadKeys(model::Measurement& measured);

// The same for `language`, which must be there.
void ReadLanguageKeys(model::Measurement& measured);

// Of a language model's round.
std::optional<double> TimeToFirstTokenOf(const v1::Round& round);
std::optional<double> PrefillRateOf(const v1::Round& round);

// Gives an ok result the caveats that came with the end of its case.
void AddEndCaveats(const v1::Case& spec, const v1::CaseFinished& end,
                   model::Measurement& measured);

// The modes that its rounds ran in. Empty on a board that has none.
std::string PowerModeOf(const model::Measurement& measured);

// Why the mode that the case set seems not to hold. Empty if it does.
std::string ModeDoubtOf(const model::Measurement& measured);

// Such as "Cortex-A76 (4-7)". Empty for all the cores of a uniform board.
std::string CoresOf(const model::Measurement& measured);

// A language model's server with its version, and its layers on a GPU, such as
// "12 of 31". Each may be empty.
std::string ServerOf(const model::Measurement& measured);
std::string GpuLayersOf(const model::Measurement& measured);

// From the start of one operation to that of the next, if they were paced or
// ran in several streams.
std::optional<double> PacedPeriod(const v1::Round& round);

// The peaks of what ran beside the case, in bytes.
double LoadMemoryOf(const v1::Round& round);

// The share of its frames that a load with a camera dropped, if one told.
std::optional<double> LoadDropsOf(const v1::Round& round);

// What a search for the most streams had found by this round, if there was one.
void ReadSearch(const v1::Round& round, model::Measurement& measured);

// In place of the median of the rounds' own figures, if they have any.
void ReplaceMetric(const char* name, double value,
                   model::Measurement& measured);

// A command's whole run, even where it times only a part itself.
std::optional<double> CpuTimeOfRun(const v1::Round& round);

// A transfer phase holds the process's first copy, which later ones beat.
std::optional<double> WarmTransfer(const v1::Round& round,
                                   const std::string& phase);

// Of an arithmetic probe: the published peak at the clocks that were allowed
// in its rounds.
std::optional<double> DataSheetGflopsOf(const model::Measurement& measured);

}  // namespace boardbench::measure

#endif  // BOARDBENCH_REPORTS_ANALYSIS_MEASURE_ROUND_KEYS_H_
