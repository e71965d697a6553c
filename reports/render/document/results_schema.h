// The published description of results.json.
#ifndef BOARDBENCH_REPORTS_RENDER_DOCUMENT_RESULTS_SCHEMA_H_
#define BOARDBENCH_REPORTS_RENDER_DOCUMENT_RESULTS_SCHEMA_H_

#include <string_view>

namespace boardbench {

// The file's `schema`. It rises only if a key goes or changes its meaning.
inline constexpr int kResultsSchema = 1;

namespace embedded {
// docs/results.schema.json.
extern const std::string_view kResultsJsonSchema;
}  // namespace embedded

}  // namespace boardbench

#endif  // BOARDBENCH_REPORTS_RENDER_DOCUMENT_RESULTS_SCHEMA_H_
