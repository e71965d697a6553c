#include "common/json/writer.h"

#include <dragonbox/dragonbox.h>

#include <array>
#include <charconv>
#include <map>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_replace.h"
#include "common/base/text.h"
#include "common/json/library.h"

namespace boardbench::json {
namespace {

using google::protobuf::FieldDescriptor;
using google::protobuf::Message;

bool NeedsEscapes(std::string_view text) {
  static constexpr auto kEscaped = [] {
    std::array<bool, 256> escaped = {};
    for (size_t c = 0; c < escaped.size(); ++c)
      escaped[c] = c < ' ' || c > '~' || c == '"' || c == '\\';
    return escaped;
  }();
  return std::ranges::any_of(text, [](unsigned char c) { return kEscaped[c]; });
}

// Most of a large file is times below a second, in whole nanoseconds. Nine
// digits that read back the same are the shortest, less their last zeros. Null
// for any other number.
char* FormatNanoseconds(char* start, double number) {
  constexpr uint32_t kInASecond = 1'000'000'000;
  if (number < 1e-4 || number >= 1) return nullptr;
  const auto count = static_cast<uint32_t>(number * kInASecond + 0.25);
  if (static_cast<double>(count) / kInASecond != number) return nullptr;
  // The 1 keeps the leading zeros, and the point takes its place.
  char* end = rapidjson::internal::u32toa(kInASecond + count, start + 1);
  std::copy_n("0.", 2, start);
  while (end[-1] == '0') --end;
  return end;
}

// The shortest digits that read back the same, laid out as most programs do.
// Dragonbox finds them in under half the time of RapidJSON or std::to_chars.
char* FormatDouble(char* start, char* end, double number) {
  if (char* next = FormatNanoseconds(start, number)) return next;
  if (std::signbit(number)) *start++ = '-';
  if (number == 0) return std::copy_n("0.0", 3, start);
  using rapidjson::internal::Prettify;
  constexpr int kAllPlaces = 324;
  const auto decimal = jkj::dragonbox::to_decimal(std::abs(number));
  const auto digits = static_cast<int>(
      rapidjson::internal::u64toa(decimal.significand, start) - start);
  const int power = digits - 1 + decimal.exponent;
  if (power >= -4 && power < 15)
    return Prettify(start, digits, decimal.exponent, kAllPlaces);
  char* next =
      digits == 1 ? start + 1 : Prettify(start, digits, 1 - digits, kAllPlaces);
  next = std::copy_n(power < 0 ? "e-0" : "e+0", std::abs(power) < 10 ? 3 : 2,
                     next);
  return std::to_chars(next, end, std::abs(power)).ptr;
}

// Calls `take` with a field's value. `index` is -1 unless it is repeated.
template <typename Take>
void VisitField(const Message& message, const FieldDescriptor* field, int index,
                const Take& take) {
  const auto& access = *message.GetReflection();
#define BOARDBENCH_ITEM(Type)                   \
  (index < 0 ? access.Get##Type(message, field) \
             : access.GetRepeated##Type(message, field, index))
  switch (field->cpp_type()) {
    case FieldDescriptor::CPPTYPE_INT32:
      return take(BOARDBENCH_ITEM(Int32));
    case FieldDescriptor::CPPTYPE_INT64:
      return take(BOARDBENCH_ITEM(Int64));
    case FieldDescriptor::CPPTYPE_UINT32:
      return take(BOARDBENCH_ITEM(UInt32));
    case FieldDescriptor::CPPTYPE_UINT64:
      return take(BOARDBENCH_ITEM(UInt64));
    case FieldDescriptor::CPPTYPE_DOUBLE:
      return take(BOARDBENCH_ITEM(Double));
    case FieldDescriptor::CPPTYPE_FLOAT:
      return take(BOARDBENCH_ITEM(Float));
    case FieldDescriptor::CPPTYPE_BOOL:
      return take(BOARDBENCH_ITEM(Bool));
    case FieldDescriptor::CPPTYPE_STRING:
      return take(BOARDBENCH_ITEM(String));
    case FieldDescriptor::CPPTYPE_ENUM:
      return take(absl::AsciiStrToLower(BOARDBENCH_ITEM(Enum)->name()));
    case FieldDescriptor::CPPTYPE_MESSAGE:
      return take(BOARDBENCH_ITEM(Message));
  }
#undef BOARDBENCH_ITEM
}

void SetField(std::string_view key, const Message& message,
              const FieldDescriptor* field, JsonWriter& json) {
  if (!field->is_repeated()) {
    VisitField(message, field, -1,
               [&](const auto& value) { json.Set(key, value); });
    return;
  }
  const auto& access = *message.GetReflection();
  const int size = access.FieldSize(message, field);
  if (!field->is_map()) {
    json.List(key, [&] {
      for (int i = 0; i < size; ++i) {
        VisitField(message, field, i,
                   [&](const auto& item) { json.Add(item); });
      }
    });
    return;
  }
  std::map<std::string, const Message*> entries;
  for (int i = 0; i < size; ++i) {
    const Message& entry = access.GetRepeatedMessage(message, field, i);
    entries[entry.GetReflection()->GetString(
        entry, field->message_type()->map_key())] = &entry;
  }
  json.Set(key, [&] {
    for (const auto& entry : entries) {
      SetField(entry.first, *entry.second, field->message_type()->map_value(),
               json);
    }
  });
}

}  // namespace

// The library's indenting writer is built on its plain one, so each object and
// list can take either.
class JsonWriter::Output
    : public rapidjson::PrettyWriter<rapidjson::StringBuffer> {
 public:
  explicit Output(JsonLayout layout) : layout_(layout) {
    Reset(text);
    SetIndent(' ', 2);
    // The library's constructor without a stream leaves these undefined.
    SetFormatOptions(rapidjson::kFormatDefault);
  }

  // Takes the levels that are open as those of another writer's document.
  void GoOn(JsonLayout layout) {
    layout_ = layout;
    outside_ = Depth();
    text.Clear();
  }

  void Open(bool list) {
    Separate(list ? rapidjson::kArrayType : rapidjson::kObjectType);
    const size_t inside = Depth() - outside_;
    if (layout_ == JsonLayout::kIndented ||
        (layout_ == JsonLayout::kRows && inside <= (list ? 1 : 0)))
      ++indented_;
    new (level_stack_.Push<Level>()) Level(list);
    text.Put(list ? '[' : '{');
  }

  void Close() {
    const bool list = level_stack_.Top<Level>()->inArray;
    if (Depth() > indented_) {
      list ? Writer::EndArray() : Writer::EndObject();
    } else {
      list ? EndArray() : EndObject();
      --indented_;
    }
  }

  // Writes the comma or colon, if any, before a value or a key.
  void Separate(rapidjson::Type type) {
    Depth() > indented_ ? Prefix(type) : PrettyPrefix(type);
  }

  // `write` is as std::to_chars.
  template <typename Write>
  void Number(const Write& write) {
    constexpr size_t kRoom = 32;
    Separate(rapidjson::kNumberType);
    char* start = text.Push(kRoom);
    text.Pop(start + kRoom - write(start, start + kRoom));
  }

  rapidjson::StringBuffer text;

 private:
  size_t Depth() const { return level_stack_.GetSize() / sizeof(Level); }

  JsonLayout layout_;
  size_t outside_ = 0;
  // How many of the open levels, from the outermost, have lines.
  size_t indented_ = 0;
};

JsonWriter::JsonWriter(JsonLayout layout, bool ascii)
    : out_(std::make_unique<Output>(layout)), ascii_(ascii) {}
JsonWriter::JsonWriter(JsonWriter&&) noexcept = default;
JsonWriter::~JsonWriter() = default;

JsonWriter JsonWriter::ForMoreItems(JsonLayout layout) {
  JsonWriter json(JsonLayout::kRows);
  json.Open(/*list=*/false);
  json.Key("").Open(/*list=*/true);
  json.Add(nullptr);
  json.out_->GoOn(layout);
  return json;
}

JsonWriter& JsonWriter::Key(std::string_view key) {
  AddText(key);
  return *this;
}

JsonWriter& JsonWriter::Fields(const Message& message) {
  std::vector<const FieldDescriptor*> fields;
  message.GetReflection()->ListFields(message, &fields);
  for (const FieldDescriptor* field : fields)
    SetField(field->name(), message, field, *this);
  return *this;
}

std::string_view JsonWriter::Drain() {
  const std::string_view text(out_->text.GetString(), out_->text.GetSize());
  out_->text.Clear();
  return text;
}

void JsonWriter::Open(bool list) { out_->Open(list); }
void JsonWriter::Close() { out_->Close(); }

void JsonWriter::AddWord(std::string_view word) {
  out_->Number([&](char* start, char* /*end*/) {
    return std::copy(word.begin(), word.end(), start);
  });
}

void JsonWriter::AddText(std::string_view text) {
  std::string escaped;
  if (NeedsEscapes(text)) text = escaped = JsonEscaped(text, ascii_);
  out_->Separate(rapidjson::kStringType);
  char* start = out_->text.Push(text.size() + 2);
  *start = '"';
  *std::copy(text.begin(), text.end(), start + 1) = '"';
}

void JsonWriter::AddNumber(double number) {
  if (!std::isfinite(number)) return AddWord("null");
  out_->Number(
      [&](char* start, char* end) { return FormatDouble(start, end, number); });
}

void JsonWriter::AddNumber(int64_t number) {
  out_->Number([&](char* start, char* end) {
    return std::to_chars(start, end, number).ptr;
  });
}

void JsonWriter::AddNumber(uint64_t number) {
  out_->Number([&](char* start, char* end) {
    return std::to_chars(start, end, number).ptr;
  });
}

void JsonWriter::AddParam(const google::protobuf::Value& value) {
  if (value.has_string_value()) return Add(value.string_value());
  if (value.has_bool_value()) return Add(value.bool_value());
  if (value.has_struct_value()) return Add(value.struct_value());
  if (value.has_list_value()) return Add(value.list_value().values());
  const double number = value.number_value();
  const bool whole = number == std::floor(number) && std::abs(number) < 1e18;
  whole ? Add(static_cast<int64_t>(number)) : Add(number);
}

std::string JsonText(const std::function<void(JsonWriter&)>& set) {
  JsonWriter json(JsonLayout::kIndented);
  json.Add([&] { set(json); });
  return std::string(json.Drain()) + "\n";
}

std::string JsonLine(const std::function<void(JsonWriter&)>& set) {
  JsonWriter json(JsonLayout::kOneLine, /*ascii=*/false);
  json.Add([&] { set(json); });
  return std::string(json.Drain());
}

std::string JsonEscaped(std::string_view text, bool ascii) {
  const std::string valid = ValidUtf8(text);
  const auto size = static_cast<rapidjson::SizeType>(valid.size());
  rapidjson::StringBuffer quoted;
  if (ascii) {
    rapidjson::Writer<rapidjson::StringBuffer, rapidjson::UTF8<>,
                      rapidjson::ASCII<>>(quoted)
        .String(valid.data(), size);
  } else {
    rapidjson::Writer<rapidjson::StringBuffer>(quoted).String(valid.data(),
                                                              size);
  }
  std::string escaped(quoted.GetString() + 1, quoted.GetSize() - 2);
  // Nearly every other program writes these digits in lower case.
  for (size_t at = 0; (at = escaped.find('\\', at)) != escaped.npos; at += 2) {
    if (escaped[at + 1] != 'u') continue;
    for (size_t i = at + 2; i < at + 6; ++i)
      escaped[i] = absl::ascii_tolower(escaped[i]);
  }
  if (ascii) absl::StrReplaceAll({{"\x7f", "\\u007f"}}, &escaped);
  return escaped;
}

}  // namespace boardbench::json
