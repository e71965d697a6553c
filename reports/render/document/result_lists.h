// A fleet's long lists, which are written on several threads.
#ifndef BOARDBENCH_REPORTS_RENDER_DOCUMENT_RESULT_LISTS_H_
#define BOARDBENCH_REPORTS_RENDER_DOCUMENT_RESULT_LISTS_H_

#include <cstddef>
#include <functional>
#include <string_view>

#include "common/json/writer.h"
#include "reports/render/formats.h"

namespace boardbench::document {

struct ResultList {
  std::string_view key;
  // Adds the items that Report::results[result] gives, if any.
  std::function<void(size_t result, json::JsonWriter& json)> add;
  json::JsonLayout item_layout = json::JsonLayout::kOneLine;
  bool needs_rounds = false;
};

// Sets a key of a kRows document, and drains `json` into `sink` on the way.
void StreamList(const model::Report& report, const ResultList& list,
                json::JsonWriter& json, const render::Sink& sink);

// The same for `count` items that are in no order of devices.
void StreamItems(
    std::string_view key, size_t count,
    const std::function<void(size_t item, json::JsonWriter& json)>& add,
    json::JsonWriter& json, const render::Sink& sink);

}  // namespace boardbench::document

#endif  // BOARDBENCH_REPORTS_RENDER_DOCUMENT_RESULT_LISTS_H_
