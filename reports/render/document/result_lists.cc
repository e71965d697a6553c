#include "reports/render/document/result_lists.h"

#include <algorithm>
#include <string>
#include <utility>

#include "reports/analysis/measure/in_order.h"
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

void StreamItems(
    std::string_view key, size_t count,
    const std::function<void(size_t item, json::JsonWriter& json)>& add,
    json::JsonWriter& json, const render::Sink& sink) {
  constexpr size_t kInAPiece = 512;
  const auto make = [&](size_t piece) {
    auto items = json::JsonWriter::ForMoreItems(json::JsonLayout::kOneLine);
    const size_t first = piece * kInAPiece;
    for (size_t i = first; i < std::min(count, first + kInAPiece); ++i)
      add(i, items);
    return items;
  };
  json.List(key, [&] {
    if (count == 0) return;
    sink(json.Drain());
    size_t comma = 1;
    measure::InOrder((count + kInAPiece - 1) / kInAPiece, make,
                     [&](json::JsonWriter items) {
                       sink(items.Drain().substr(std::exchange(comma, 0)));
                       return true;
                     });
    sink("\n  ");
  });
}

}  // namespace boardbench::document
