#include "reports/render/document/result_lists.h"

#include <string>

#include "reports/render/by_device.h"

namespace boardbench::document {

void StreamList(const model::Report& report, const ResultList& list,
                json::JsonWriter& json, const render::Sink& sink) {
  const auto append = [&](size_t result, std::string& out) {
    json::JsonWriter items = json::JsonWriter::ForMoreItems(list.item_layout);
    list.add(result, items);
    out += items.Drain();
  };
  json.List(list.key, [&] {
    sink(json.Drain());
    render::WriteByDevice(report, list.needs_rounds, ",", append, sink);
    sink("\n  ");
  });
}

}  // namespace boardbench::document
