// Writes JSON straight to text. What is unknown stays absent, and the text is
// ASCII, so that it cannot steer a terminal. It does not follow protobuf's
// mapping, which drops zeros and quotes 64-bit integers.
#ifndef BOARDBENCH_COMMON_JSON_WRITER_H_
#define BOARDBENCH_COMMON_JSON_WRITER_H_

#include <google/protobuf/struct.pb.h>

#include <algorithm>
#include <cmath>
#include <concepts>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>

#include "absl/container/inlined_vector.h"

namespace boardbench::json {

enum class JsonLayout {
  kOneLine,
  // A line for each key of the outermost object, and each item of its lists.
  kRows,
  kIndented,
};

// A value is a bool, a number, text, a duration (in its own unit), a message,
// an optional, list or map of these, or a function that sets the keys of an
// object. A list of pairs is an object whose keys keep their order.
class JsonWriter {
 public:
  explicit JsonWriter(JsonLayout layout, bool ascii = true);
  // Goes on with a list under a key of a kRows document, so that its items can
  // be written on several threads. Each starts with a comma.
  static JsonWriter ForMoreItems(JsonLayout layout);
  JsonWriter(JsonWriter&&) noexcept;
  ~JsonWriter();

  // The document, an item of a list, or the value of Key(). Maps are sorted,
  // and they and lists leave out what is not known.
  template <typename Value>
  void Add(const Value& value);

  JsonWriter& Key(std::string_view key);

  // Leaves out an empty optional, and a number that is not finite.
  template <typename Value>
  JsonWriter& Set(std::string_view key, const Value& value) {
    if (IsKnown(value)) Key(key).Add(value);
    return *this;
  }
  template <typename Value>
  JsonWriter& SetIf(bool known, std::string_view key, const Value& value) {
    return known ? Set(key, value) : *this;
  }
  // Leaves out an empty text, list or map.
  template <typename Value>
  JsonWriter& SetAny(std::string_view key, const Value& value) {
    return SetIf(!value.empty(), key, value);
  }

  // A list, whose items `add` adds.
  template <std::invocable AddItems>
  JsonWriter& List(std::string_view key, const AddItems& add) {
    Key(key).Open(/*list=*/true);
    add();
    Close();
    return *this;
  }
  // A list with an object for each item, whose keys `set` sets.
  template <typename Range, typename SetKeys>
  JsonWriter& Each(std::string_view key, const Range& items,
                   const SetKeys& set) {
    return List(key, [&] {
      for (const auto& item : items) Add([&] { set(item); });
    });
  }

  // The same for the values of a map, under their keys.
  template <typename Map, typename SetKeys>
  JsonWriter& EachEntry(std::string_view key, const Map& map,
                        const SetKeys& set) {
    return Set(key, [&] {
      for (const auto* entry : Sorted(map))
        Set(entry->first, [&] { set(entry->second); });
    });
  }

  // The fields that are set, under their names; enumerators in lower case. Maps
  // must have text as keys.
  JsonWriter& Fields(const google::protobuf::Message& message);

  // What was written since the last call. It lasts until the next is written.
  std::string_view Drain();

 private:
  class Output;

  template <typename Value>
  static bool IsKnown(const Value& value);

  // Protobuf's maps have no fixed order.
  template <typename Map>
  static absl::InlinedVector<const typename Map::value_type*, 16> Sorted(
      const Map& map) {
    absl::InlinedVector<const typename Map::value_type*, 16> entries;
    for (const auto& entry : map) entries.push_back(&entry);
    std::sort(entries.begin(), entries.end(),
              [](const auto* a, const auto* b) { return a->first < b->first; });
    return entries;
  }

  void Open(bool list);
  void Close();
  void AddWord(std::string_view word);
  void AddText(std::string_view text);
  void AddNumber(double number);
  void AddNumber(int64_t number);
  void AddNumber(uint64_t number);
  void AddParam(const google::protobuf::Value& value);

  std::unique_ptr<Output> out_;
  bool ascii_;
};

// An object whose keys `set` sets: indented, with a final newline.
std::string JsonText(const std::function<void(JsonWriter&)>& set);

// The same for another program to read: one line of UTF-8, with no newline.
std::string JsonLine(const std::function<void(JsonWriter&)>& set);

// `text` as it stands between JSON's quotes, in ASCII or in UTF-8.
std::string JsonEscaped(std::string_view text, bool ascii);

template <typename Value>
bool JsonWriter::IsKnown(const Value& value) {
  if constexpr (std::is_floating_point_v<Value>) {
    return std::isfinite(value);
  } else if constexpr (requires { value.has_value(); }) {
    return value.has_value() && IsKnown(*value);
  } else if constexpr (requires { value.count(); }) {
    return IsKnown(value.count());
  } else if constexpr (std::is_same_v<Value, google::protobuf::Value>) {
    return value.has_number_value() ? IsKnown(value.number_value())
                                    : value.kind_case() > Value::kNullValue;
  } else {
    return true;
  }
}

template <typename Value>
void JsonWriter::Add(const Value& value) {
  if constexpr (std::is_null_pointer_v<Value>) {
    AddWord("null");
  } else if constexpr (std::is_same_v<Value, bool>) {
    AddWord(value ? "true" : "false");
  } else if constexpr (std::is_floating_point_v<Value>) {
    AddNumber(static_cast<double>(value));
  } else if constexpr (std::is_integral_v<Value>) {
    AddNumber(
        std::conditional_t<std::is_signed_v<Value>, int64_t, uint64_t>{value});
  } else if constexpr (std::is_convertible_v<Value, std::string_view>) {
    AddText(value);
  } else if constexpr (requires { value.has_value(); }) {
    Add(*value);
  } else if constexpr (requires { value.count(); }) {
    Add(value.count());
  } else if constexpr (std::is_same_v<Value, google::protobuf::Value>) {
    AddParam(value);
  } else if constexpr (std::is_same_v<Value, google::protobuf::Struct>) {
    Add(value.fields());
  } else if constexpr (std::is_base_of_v<google::protobuf::Message, Value>) {
    Add([&] { Fields(value); });
  } else if constexpr (std::is_invocable_v<Value>) {
    Open(/*list=*/false);
    value();
    Close();
  } else if constexpr (requires { typename Value::mapped_type; }) {
    Add([&] {
      for (const auto* entry : Sorted(value)) Set(entry->first, entry->second);
    });
  } else if constexpr (requires { typename Value::value_type::second_type; }) {
    Add([&] {
      for (const auto& entry : value) Set(entry.first, entry.second);
    });
  } else {
    Open(/*list=*/true);
    for (const auto& item : value) {
      if (IsKnown(item)) Add(item);
    }
    Close();
  }
}

}  // namespace boardbench::json

#endif  // BOARDBENCH_COMMON_JSON_WRITER_H_
