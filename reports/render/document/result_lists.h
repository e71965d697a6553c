// A fleet's long lists, which are written device by device on several threads.
#ifndef BOARDBENCH_REPORTS_RENDER_DOCUMENT_RESULT_LISTS_H_
#define BOARDBENCH_REPORTS_RENDER_DOCUMENT_RESULT_LISTS_H_

#include <cstddef>
#include <functional>
#include <string_view>

#include "common/json/writer.h"
#include "reports/render/formats.h"

namespace boardbench {

struct ResultList {
  std::string_view key;
  // Adds the items that Report::results[result] gives, if any.
  std::function<void(size_t result, JsonWriter& json)> add;
  JsonLayout item_layout = JsonLayout::kOneLine;
  bool needs_rounds = false;
};

// Sets a key of a kRows document, and drains `json` into `sink` on the way.
void StreamList(const Report& report, const ResultList& list, JsonWriter& json,
                const Sink& sink);

}  // namespace boardbench

#endif  // BOARDBENCH_REPORTS_RENDER_DOCUMENT_RESULT_LISTS_H_
