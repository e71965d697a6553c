#include "coordinator/results/json_fields.h"

#include <google/protobuf/struct.pb.h>

#include <cmath>
#include <cstdint>
#include <limits>
#include <optional>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "common/base/status_macros.h"

namespace boardbench::results {
namespace {

using google::protobuf::FieldDescriptor;
using google::protobuf::Message;

void FillParam(const json::Json& value, google::protobuf::Value& param) {
  if (value.IsString()) {
    param.set_string_value(json::StringOf(value));
  } else if (value.IsBool()) {
    param.set_bool_value(value.GetBool());
  } else if (value.IsNumber()) {
    param.set_number_value(value.GetDouble());
  } else if (value.IsArray()) {
    google::protobuf::ListValue& list = *param.mutable_list_value();
    for (const json::Json& item : json::Items(value))
      FillParam(item, *list.add_values());
  } else if (value.IsObject()) {
    auto& fields = *param.mutable_struct_value()->mutable_fields();
    for (const auto& [key, item] : json::Members(value)) {
      if (!item.IsNull()) FillParam(item, fields[json::StringOf(key)]);
    }
  }
}

absl::Status FillMessage(const std::string& key, const json::Json& value,
                         Message& message) {
  if (!value.IsObject()) return MustBe(key, "an object");
  if (message.GetDescriptor() == google::protobuf::Struct::descriptor()) {
    google::protobuf::Value param;
    FillParam(value, param);
    message.CopyFrom(param.struct_value());
    return absl::OkStatus();
  }
  for (const auto& [name, item] : json::Members(value)) {
    RETURN_IF_ERROR(FillField(json::StringOf(name), item, message));
  }
  return absl::OkStatus();
}

// Some tools write every number with a decimal point.
template <typename Integer>
std::optional<Integer> Whole(const json::Json& value) {
  const auto fitting = [](auto number) {
    return std::in_range<Integer>(number)
               ? std::optional(static_cast<Integer>(number))
               : std::nullopt;
  };
  if (value.IsUint64()) return fitting(value.GetUint64());
  if (value.IsInt64()) return fitting(value.GetInt64());
  if (!value.IsDouble()) return std::nullopt;
  const double number = value.GetDouble();
  if (number != std::floor(number) || std::abs(number) >= 0x1p63) {
    return std::nullopt;
  }
  return fitting(static_cast<int64_t>(number));
}

const google::protobuf::EnumValueDescriptor* Enumerator(
    const FieldDescriptor& field, const std::string& word) {
  for (const char* prefix : {"", "CASE_", "STOP_"}) {
    if (const auto* found = field.enum_type()->FindValueByName(
            prefix + absl::AsciiStrToUpper(word))) {
      return found;
    }
  }
  return nullptr;
}

// Sets the field, or adds to one that is repeated.
absl::Status FillItem(const std::string& key, const json::Json& value,
                      const FieldDescriptor* field, Message& message) {
  const auto& access = *message.GetReflection();
#define BOARDBENCH_PUT(Type, item)                                 \
  (field->is_repeated() ? access.Add##Type(&message, field, item)  \
                        : access.Set##Type(&message, field, item), \
   absl::OkStatus())
#define BOARDBENCH_PUT_WHOLE(Type, Integer)                             \
  (Whole<Integer>(value) ? BOARDBENCH_PUT(Type, *Whole<Integer>(value)) \
                         : MustBe(key, "a whole number in its range"))
  switch (field->cpp_type()) {
    case FieldDescriptor::CPPTYPE_INT32:
      return BOARDBENCH_PUT_WHOLE(Int32, int32_t);
    case FieldDescriptor::CPPTYPE_INT64:
      return BOARDBENCH_PUT_WHOLE(Int64, int64_t);
    case FieldDescriptor::CPPTYPE_UINT32:
      return BOARDBENCH_PUT_WHOLE(UInt32, uint32_t);
    case FieldDescriptor::CPPTYPE_UINT64:
      return BOARDBENCH_PUT_WHOLE(UInt64, uint64_t);
    case FieldDescriptor::CPPTYPE_DOUBLE:
      if (value.IsNull()) {
        return BOARDBENCH_PUT(Double, std::numeric_limits<double>::quiet_NaN());
      }
      if (!value.IsNumber()) return MustBe(key, "a number");
      return BOARDBENCH_PUT(Double, value.GetDouble());
    case FieldDescriptor::CPPTYPE_FLOAT:
      if (!value.IsNumber()) return MustBe(key, "a number");
      return BOARDBENCH_PUT(Float, value.GetFloat());
    case FieldDescriptor::CPPTYPE_BOOL:
      if (!value.IsBool()) return MustBe(key, "true or false");
      return BOARDBENCH_PUT(Bool, value.GetBool());
    case FieldDescriptor::CPPTYPE_STRING:
      if (!value.IsString()) return MustBe(key, "text");
      return BOARDBENCH_PUT(String, json::StringOf(value));
    case FieldDescriptor::CPPTYPE_ENUM: {
      if (!value.IsString()) return MustBe(key, "text");
      const auto* known = Enumerator(*field, json::StringOf(value));
      return known == nullptr ? absl::OkStatus() : BOARDBENCH_PUT(Enum, known);
    }
    case FieldDescriptor::CPPTYPE_MESSAGE:
      break;
  }
#undef BOARDBENCH_PUT_WHOLE
#undef BOARDBENCH_PUT
  return FillMessage(key, value,
                     field->is_repeated()
                         ? *access.AddMessage(&message, field)
                         : *access.MutableMessage(&message, field));
}

absl::Status FillMap(const std::string& key, const json::Json& value,
                     const FieldDescriptor* field, Message& message) {
  if (!value.IsObject()) return MustBe(key, "an object");
  for (const auto& [name, item] : json::Members(value)) {
    if (item.IsNull()) continue;
    Message& entry = *message.GetReflection()->AddMessage(&message, field);
    entry.GetReflection()->SetString(&entry, field->message_type()->map_key(),
                                     json::StringOf(name));
    RETURN_IF_ERROR(FillItem(json::StringOf(name), item,
                             field->message_type()->map_value(), entry));
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status FillField(const std::string& key, const json::Json& value,
                       Message& message) {
  const FieldDescriptor* field = message.GetDescriptor()->FindFieldByName(key);
  if (field == nullptr || value.IsNull()) return absl::OkStatus();
  message.GetReflection()->ClearField(&message, field);
  if (field->is_map()) return FillMap(key, value, field, message);
  if (!field->is_repeated()) return FillItem(key, value, field, message);
  if (!value.IsArray()) return MustBe(key, "a list");
  for (const json::Json& item : json::Items(value)) {
    RETURN_IF_ERROR(FillItem(key, item, field, message));
  }
  return absl::OkStatus();
}

absl::Status FillFields(const json::Json& object,
                        const std::vector<std::string>& keys,
                        Message& message) {
  for (const std::string& key : keys) {
    RETURN_IF_ERROR(FillField(key, json::Member(object, key), message));
  }
  return absl::OkStatus();
}

absl::Status MustBe(const std::string& key, const char* what) {
  return absl::InvalidArgumentError(
      absl::StrCat("\"", key, "\" must be ", what));
}

}  // namespace boardbench::results
