// results.json, as others than its writer need it.
#ifndef BOARDBENCH_REPORTS_RENDER_DOCUMENT_RESULTS_DOCUMENT_H_
#define BOARDBENCH_REPORTS_RENDER_DOCUMENT_RESULTS_DOCUMENT_H_

#include <string>
#include <vector>

#include "common/json/writer.h"
#include "proto/job.pb.h"
#include "reports/wording/ailment_text.h"

namespace boardbench::document {

// The file's `schema`. It rises only if a key goes or changes its meaning.
inline constexpr int kResultsSchema = 1;

// What docs/results.schema.json holds.
std::string ResultsJsonSchema();

// For each kind of object, the keys that are read back into the fields of their
// names. The others hold figures, which are computed again.
struct StoredKeys {
  std::vector<std::string> run;
  std::vector<std::string> device;
  std::vector<std::string> a_case;
  std::vector<std::string> result;
};
const StoredKeys& StoredKeysOfResults();

// Keys that other documents have as results.json does.
void SetCaseIdentity(const v1::Case& spec, json::JsonWriter& json);
void SetAilments(const std::vector<wording::AilmentText>& ailments,
                 json::JsonWriter& json);

}  // namespace boardbench::document

#endif  // BOARDBENCH_REPORTS_RENDER_DOCUMENT_RESULTS_DOCUMENT_H_
