#include "reports/render/document/result_lists.h"

#include <string>

#include "reports/render/by_device.h"

namespace boardbench {

void StreamList(const Report& report, const ResultList& list, JsonWriter& json,
                const Sink& sink) {
  const auto append = [&](size_t result, std::string& out) {
    JsonWriter items = JsonWriter::ForMoreItems(list.item_layout);
    list.add(result, items);
    out += items.Drain();
  };
  json.List(list.key, [&] {
    sink(json.Drain());
    WriteByDevice(report, list.needs_rounds, ",", append, sink);
    sink("\n  ");
  });
}

}  // namespace boardbench
