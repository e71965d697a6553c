// The keys of a kind of JSON object, each declared once. That gives the writer,
// the schema, and the keys to read back.
#ifndef BOARDBENCH_REPORTS_RENDER_DOCUMENT_SHAPE_H_
#define BOARDBENCH_REPORTS_RENDER_DOCUMENT_SHAPE_H_

#include <initializer_list>
#include <memory>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "common/json/writer.h"
#include "reports/model/report.h"

namespace boardbench::document {

// The value of a key, in terms of `it`, the object's subject, and `report`. It
// is handed on within the expression, so it may refer to temporaries.
#define GET_IF(known, ...)                              \
  []([[maybe_unused]] const model::Report& report,      \
     [[maybe_unused]] const auto& it,                   \
     const auto& take) -> decltype(take(__VA_ARGS__)) { \
    if (known) return take(__VA_ARGS__);                \
    return {};                                          \
  }
#define GET(...) GET_IF(true, __VA_ARGS__)

// What is said of a key beside its value. Plain text is its description.
struct Note {
  enum Kind { kAbout, kRule, kRequired, kUnlessEmpty, kStored };
  // NOLINTNEXTLINE(google-explicit-constructor)
  Note(const char* about) : kind(kAbout), text(about) {}
  explicit Note(Kind of, std::string words = "")
      : kind(of), text(std::move(words)) {}

  Kind kind;
  std::string text;
};
using Notes = std::initializer_list<Note>;

// Every release writes it, and other programs must.
inline Note Required() { return Note(Note::kRequired); }
inline Note UnlessEmpty() { return Note(Note::kUnlessEmpty); }
inline Note Stored() { return Note(Note::kStored); }
// Members of the key's schema, as JSON.
inline Note Rule(const char* members) { return Note(Note::kRule, members); }
inline Note Positive() { return Rule(R"("exclusiveMinimum": 0)"); }
// `words` has spaces between them.
Note OneOf(const char* words);

// Shape, without its types.
class AnyShape {
 public:
  // The schema of a document of this shape, with a line for each key.
  std::string Schema(const std::string& title) const;
  std::vector<std::string> StoredKeyNames() const;

 protected:
  struct Entry {
    // Empty for keys that come from `inner`, or from a map.
    std::string name;
    void (*write)(const Entry&, const model::Report&, const void* subject,
                  json::JsonWriter&) = nullptr;
    // Members of its schema.
    std::string schema;
    std::shared_ptr<const AnyShape> inner;
    bool required = false;
    bool unless_empty = false;
    bool stored = false;
  };

  AnyShape(std::string name, Notes notes);
  void Add(Entry entry, Notes notes);
  void WriteKeys(const model::Report& report, const void* subject,
                 json::JsonWriter& json) const;

  static std::string ListOf(const std::string& item);
  static std::string MapOf(const std::string& item);
  static std::string MessageOf(const google::protobuf::Descriptor& message);
  std::string Reference() const;

  template <typename Value>
  static std::string TypeOf();

 private:
  template <typename Subject>
  friend class Shape;

  // With those of the shapes that stand in it.
  std::vector<Entry> AllEntries() const;
  std::string Members(const std::string& indent) const;
  void GatherNested(std::vector<const AnyShape*>& found) const;

  std::string name_;
  std::string schema_;
  std::vector<Entry> entries_;
};

// A `Get` is made by GET or GET_IF. What is not known is left out.
template <typename Subject>
class Shape : public AnyShape {
 public:
  // One that only stands in others needs no name.
  explicit Shape(std::string name = "", Notes notes = {})
      : AnyShape(std::move(name), notes) {}

  // Its value is any that JsonWriter takes.
  template <typename Get>
  Shape& Key(const char* name, Get, Notes notes = {}) {
    Add({name, Writer<Get, SetPlain>, TypeOf<ValueOf<Get>>()}, notes);
    return *this;
  }

  // Its value is an `Item`, or a list or map of them.
  template <typename Get, typename Item>
  Shape& Key(const char* name, Get, Shape<Item> shape, Notes notes = {}) {
    using Value = ValueOf<Get>;
    std::string type = shape.Reference();
    if constexpr (requires { typename Value::mapped_type; }) {
      type = MapOf(type);
    } else if constexpr (!std::is_same_v<Value, Item>) {
      type = ListOf(type);
    }
    Add({name, Writer<Get, SetObjects<Item>>, type,
         std::make_shared<AnyShape>(std::move(shape))},
        notes);
    return *this;
  }

  // The keys of another shape stand in this object. They are required only
  // where both say so.
  template <typename Get, typename Part>
  Shape& With(Get, Shape<Part> shape, Notes notes = {}) {
    static_assert(std::is_same_v<ValueOf<Get>, Part>);
    Add({"", Writer<Get, SetPart>, "",
         std::make_shared<AnyShape>(std::move(shape))},
        notes);
    return *this;
  }

  // So do those of a map, which a Rule() of the shape must describe.
  template <typename Get>
  Shape& WithEntries(Get) {
    Add({"", Writer<Get, SetEntries>}, {});
    return *this;
  }

  void Write(const model::Report& report, const Subject& subject,
             json::JsonWriter& json) const {
    WriteKeys(report, &subject, json);
  }

 private:
  struct NameType {
    template <typename Value>
    std::type_identity<Value> operator()(const Value&) const;
  };
  template <typename Get>
  using ValueOf = typename std::invoke_result_t<Get, const model::Report&,
                                                const Subject&, NameType>::type;

  struct Setter {
    template <typename Value>
    bool LeavesOut(const Value& value) const {
      if constexpr (requires { value.empty(); })
        return entry.unless_empty && value.empty();
      return false;
    }

    const Entry& entry;
    const model::Report& report;
    json::JsonWriter& json;
  };

  struct SetPlain : Setter {
    bool operator()(const auto& value) const {
      this->json.SetIf(!this->LeavesOut(value), this->entry.name, value);
      return true;
    }
  };

  template <typename Item>
  struct SetObjects : Setter {
    template <typename Value>
    bool operator()(const Value& value) const {
      if (this->LeavesOut(value)) return false;
      const std::string& name = this->entry.name;
      const auto set = [this](const Item& item, json::JsonWriter& out) {
        this->entry.inner->WriteKeys(this->report, &item, out);
      };
      const auto set_here = [&](const Item& item) { set(item, this->json); };
      if constexpr (std::is_same_v<Value, Item>) {
        this->json.Set(name, [&] { set_here(value); });
      } else if constexpr (requires { typename Value::mapped_type; }) {
        this->json.EachEntry(name, value, set_here);
      } else if constexpr (requires { value.begin(); }) {
        this->json.Each(name, value, set_here);
      } else {
        // A list that is too long to hold writes itself.
        value.Stream(this->report, name, set, this->json);
      }
      return true;
    }
  };

  struct SetPart : Setter {
    bool operator()(const auto& part) const {
      this->entry.inner->WriteKeys(this->report, &part, this->json);
      return true;
    }
  };

  struct SetEntries : Setter {
    bool operator()(const auto& map) const {
      for (const auto& [name, value] : map) this->json.Set(name, value);
      return true;
    }
  };

  template <typename Get, typename Set>
  static void Writer(const Entry& entry, const model::Report& report,
                     const void* subject, json::JsonWriter& json) {
    Get()(report, *static_cast<const Subject*>(subject),
          Set{{entry, report, json}});
  }
};

template <typename Value>
std::string AnyShape::TypeOf() {
  if constexpr (std::is_same_v<Value, bool>) {
    return R"("type": "boolean")";
  } else if constexpr (std::is_integral_v<Value>) {
    return std::is_signed_v<Value> ? R"("type": "integer")"
                                   : R"("type": "integer", "minimum": 0)";
  } else if constexpr (std::is_convertible_v<Value, std::string_view>) {
    return R"("type": "string")";
  } else if constexpr (std::is_floating_point_v<Value> ||
                       std::is_same_v<Value, Seconds> ||
                       std::is_same_v<Value, google::protobuf::Value>) {
    return R"("type": "number")";
  } else if constexpr (std::is_base_of_v<google::protobuf::Message, Value>) {
    return MessageOf(*Value::descriptor());
  } else if constexpr (requires { typename Value::value_type::second_type; }) {
    return MapOf(TypeOf<typename Value::value_type::second_type>());
  } else if constexpr (requires(Value value) { value.has_value(); }) {
    return TypeOf<typename Value::value_type>();
  } else {
    return ListOf(TypeOf<typename Value::value_type>());
  }
}

}  // namespace boardbench::document

#endif  // BOARDBENCH_REPORTS_RENDER_DOCUMENT_SHAPE_H_
