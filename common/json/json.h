// JSON for users' scripts. It does not follow protobuf's mapping, which drops
// zeros and quotes 64-bit integers.
#ifndef BOARDBENCH_COMMON_JSON_JSON_H_
#define BOARDBENCH_COMMON_JSON_JSON_H_

#include <google/protobuf/struct.pb.h>

#include <algorithm>
#include <cmath>
#include <iterator>
#include <nlohmann/json.hpp>
#include <string>
#include <utility>
#include <vector>

namespace boardbench {

using Json = nlohmann::ordered_json;

// A JSON object in which what is unknown stays absent.
class JsonObject {
 public:
  // Leaves out null and numbers that are not finite. `key` must be new.
  JsonObject& Set(const std::string& key, Json value) {
    if (value.is_null()) return *this;
    if (value.is_number_float() && !std::isfinite(value.get<double>())) {
      return *this;
    }
    fields_.emplace_back(key, std::move(value));
    return *this;
  }
  JsonObject& SetIf(bool known, const std::string& key, Json value) {
    return known ? Set(key, std::move(value)) : *this;
  }
  JsonObject& SetText(const std::string& key, const std::string& text) {
    return SetIf(!text.empty(), key, text);
  }

  Json Take() {
    return Json::object_t(std::make_move_iterator(fields_.begin()),
                          std::make_move_iterator(fields_.end()));
  }

 private:
  std::vector<std::pair<std::string, Json>> fields_;
};

// Protobuf's maps have no fixed order, so this sorts them by key.
template <typename Map, typename Convert>
Json MapJson(const Map& map, Convert convert) {
  std::vector<const typename Map::value_type*> entries;
  entries.reserve(map.size());
  for (const auto& entry : map) entries.push_back(&entry);
  std::sort(entries.begin(), entries.end(),
            [](const auto* a, const auto* b) { return a->first < b->first; });
  JsonObject object;
  for (const auto* entry : entries) {
    object.Set(entry->first, convert(entry->second));
  }
  return object.Take();
}

template <typename Map>
Json MapJson(const Map& map) {
  return MapJson(map, [](const auto& value) { return Json(value); });
}

// Null for what JSON cannot hold.
Json ParamJson(const google::protobuf::Value& value);
Json ParamsJson(const google::protobuf::Struct& params);

// The fields that are set, under their names; enumerators in lower case. Maps
// must have text as keys.
Json MessageJson(const google::protobuf::Message& message);

// Indented, with a final newline, and in ASCII so that it cannot steer a
// terminal.
std::string JsonText(const Json& json);

}  // namespace boardbench

#endif  // BOARDBENCH_COMMON_JSON_JSON_H_
