// Fills messages from the JSON that JsonWriter writes. Keys and enumerators
// that are unknown may be a later release's, and are passed over, as null is.
// An error is a clause that names the key.
#ifndef BOARDBENCH_COORDINATOR_RESULTS_JSON_FIELDS_H_
#define BOARDBENCH_COORDINATOR_RESULTS_JSON_FIELDS_H_

#include <google/protobuf/message.h>

#include <string>
#include <vector>

#include "absl/status/status.h"
#include "common/json/reader.h"

namespace boardbench::results {

// Replaces the field that is named `key`.
absl::Status FillField(const std::string& key, const json::Json& value,
                       google::protobuf::Message& message);

// From those of `keys` that both `object` and `message` have.
absl::Status FillFields(const json::Json& object,
                        const std::vector<std::string>& keys,
                        google::protobuf::Message& message);

// `"key" must be what`.
absl::Status MustBe(const std::string& key, const char* what);

}  // namespace boardbench::results

#endif  // BOARDBENCH_COORDINATOR_RESULTS_JSON_FIELDS_H_
