// Which runs have some words.
#ifndef BOARDBENCH_COORDINATOR_STORE_RUN_SEARCH_H_
#define BOARDBENCH_COORDINATOR_STORE_RUN_SEARCH_H_

#include <SQLiteCpp/SQLiteCpp.h>

#include <cstdint>
#include <string>
#include <vector>

#include "coordinator/store/run_index.h"
#include "reports/model/observation.h"

namespace boardbench::store {

// Within the caller's transaction. It throws, as the functions of sql.h do.
class RunSearch {
 public:
  // As in RunQuery.
  RunSearch(const SQLite::Database& database, const std::string& words);

  bool Matches(const RunListing& run);

 private:
  // Its ends spare asking the store about most runs that lack it.
  struct Span {
    model::SeriesKey key;
    int64_t first_unix_s = 0;
    int64_t last_unix_s = 0;
  };
  struct Word {
    std::string text;
    // Those whose label or device has it.
    std::vector<Span> series;
  };

  bool HasResult(const RunListing& run, const Word& word);

  const SQLite::Database& database_;
  SQLite::Statement observed_;
  std::vector<Word> words_;
};

}  // namespace boardbench::store

#endif  // BOARDBENCH_COORDINATOR_STORE_RUN_SEARCH_H_
