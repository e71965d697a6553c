// An item of a result's `rounds`. They are most of a file, and reflection is
// too slow for them, so their fields are named here.
#ifndef BOARDBENCH_REPORTS_RENDER_DOCUMENT_ROUND_JSON_H_
#define BOARDBENCH_REPORTS_RENDER_DOCUMENT_ROUND_JSON_H_

#include "common/json/writer.h"
#include "proto/event.pb.h"

namespace boardbench {

void SetRound(const v1::Round& round, double median_s, JsonWriter& json);

}  // namespace boardbench

#endif  // BOARDBENCH_REPORTS_RENDER_DOCUMENT_ROUND_JSON_H_
