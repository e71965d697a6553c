#include "coordinator/store/run_search.h"

#include "absl/algorithm/container.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_split.h"
#include "coordinator/store/run_reader.h"
#include "coordinator/store/series_table.h"
#include "coordinator/store/sql.h"
#include "reports/analysis/measure/work.h"

namespace boardbench::store {
namespace {

bool HasWord(const std::string& text, const std::string& word) {
  return absl::StrContains(absl::AsciiStrToLower(text), word);
}

}  // namespace

RunSearch::RunSearch(const SQLite::Database& database, const std::string& words)
    : database_(database),
      observed_(database,
                "SELECT 1 FROM observations WHERE device = ? AND case_id = ? "
                "AND started_unix_s = ? AND run = ?") {
  for (const absl::string_view word :
       absl::StrSplit(words, ' ', absl::SkipWhitespace()))
    words_.push_back({absl::AsciiStrToLower(word)});
  if (words_.empty()) return;
  SQLite::Statement ends(database,
                         "SELECT (SELECT min(started_unix_s) FROM observations "
                         "WHERE device = ?1 AND case_id = ?2), "
                         "(SELECT max(started_unix_s) FROM observations "
                         "WHERE device = ?1 AND case_id = ?2)");
  for (const model::Series& series : ReadSeriesList(database)) {
    for (Word& word : words_) {
      if (series.key.case_id != word.text &&
          !HasWord(series.label, word.text) &&
          !HasWord(series.key.device, word.text))
        continue;
      sql::With(ends, series.key.device, series.key.case_id).executeStep();
      word.series.push_back({series.key, ends.getColumn(0).getInt64(),
                             ends.getColumn(1).getInt64()});
    }
  }
}

bool RunSearch::Matches(const RunListing& run) {
  return absl::c_all_of(words_, [&](const Word& word) {
    return HasWord(run.label, word.text) || HasWord(run.suite, word.text) ||
           absl::StartsWithIgnoreCase(run.id, word.text) ||
           run.git_commit.starts_with(word.text) || HasResult(run, word);
  });
}

bool RunSearch::HasResult(const RunListing& run, const Word& word) {
  if (!run.finished_unix_s) {
    const v1::RunRecord outline = ReadOutline(database_, run.id);
    return absl::c_any_of(outline.devices(),
                          [&](const v1::DeviceRecord& device) {
                            return HasWord(device.name(), word.text);
                          }) ||
           absl::c_any_of(outline.plan().job().cases(),
                          [&](const v1::Case& spec) {
                            return spec.id() == word.text ||
                                   HasWord(measure::LabelOf(spec), word.text);
                          });
  }
  return absl::c_any_of(word.series, [&](const Span& span) {
    return span.first_unix_s <= run.started_unix_s &&
           run.started_unix_s <= span.last_unix_s &&
           sql::With(observed_, span.key.device, span.key.case_id,
                     run.started_unix_s, run.number)
               .executeStep();
  });
}

}  // namespace boardbench::store
