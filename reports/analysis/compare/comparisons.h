// Ranks results and gives them their ratios.
#ifndef BOARDBENCH_REPORTS_ANALYSIS_COMPARE_COMPARISONS_H_
#define BOARDBENCH_REPORTS_ANALYSIS_COMPARE_COMPARISONS_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "reports/model/report.h"

namespace boardbench::compare {

// The verdict on a ratio of something of which less is better.
model::Comparison Judge(size_t baseline, const stats::Estimate& ratio);

// Whether its answers are far from those of another result of the same file.
bool IsDisputed(const model::Result& result);

// Whether a result is ok and not disputed, and did the work that was meant in
// every round.
bool IsComparable(const model::Result& result);

// Whether it is comparable, and had the inputs that most devices did.
// CompareDevices must have been called.
bool HadUsualInputs(const model::Report& report, size_t index);

// Whether it dropped frames or chose its number of streams, so that its time is
// not that of the load which others bore. It is never ranked.
bool HasOwnLoad(const model::Result& result);

// The result must have a measurement.
stats::Estimate TimeOf(const model::Result& result, model::Timing timing);

// Of the blocks that both have, in our order: each one's place in ours and in
// theirs.
std::vector<std::pair<size_t, size_t>> MatchBlocks(
    const std::vector<uint32_t>& ours, const std::vector<uint32_t>& theirs);

// Two results, as indexes into Report::results: paired by block on one device,
// unpaired across two. Absent if they cannot be compared.
std::optional<model::Comparison> Compare(
    const model::Report& report, size_t index, size_t baseline,
    model::Timing timing = model::Timing::kSteady);

// Fills in each case's ranking and each result's `against_fastest`. Where
// devices had different inputs, only those with the commonest take part.
void CompareDevices(model::Report& report);

// Fills in each result's `against_group`.
void CompareWithinGroups(model::Report& report);

// Whether the result at `index` is in its case's ranking.
bool IsRanked(const model::Report& report, size_t index);

// A case's results in the order to show them, as indexes into Report::results.
// Those whose back end is missing are left out.
std::vector<size_t> RankedThenRest(const model::Report& report,
                                   size_t case_index);

model::Outcome OutcomeOf(const model::Report& report,
                         const model::ReportedCase& reported);

// Sets Energy::against_least. A module's rail, a CPU package and a whole board
// are different things, so only figures of one scope are compared.
void CompareEnergy(model::Report& report);

}  // namespace boardbench::compare

#endif  // BOARDBENCH_REPORTS_ANALYSIS_COMPARE_COMPARISONS_H_
