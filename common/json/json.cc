#include "common/json/json.h"

#include <cstdint>
#include <map>

#include "absl/strings/ascii.h"

namespace boardbench {
namespace {

using google::protobuf::FieldDescriptor;
using google::protobuf::Message;

// `index` is -1 for a field that is not repeated.
Json ItemJson(const Message& message, const FieldDescriptor* field, int index) {
  const auto& access = *message.GetReflection();
#define BOARDBENCH_ITEM(Type)                   \
  (index < 0 ? access.Get##Type(message, field) \
             : access.GetRepeated##Type(message, field, index))
  switch (field->cpp_type()) {
    case FieldDescriptor::CPPTYPE_INT32:
      return BOARDBENCH_ITEM(Int32);
    case FieldDescriptor::CPPTYPE_INT64:
      return BOARDBENCH_ITEM(Int64);
    case FieldDescriptor::CPPTYPE_UINT32:
      return BOARDBENCH_ITEM(UInt32);
    case FieldDescriptor::CPPTYPE_UINT64:
      return BOARDBENCH_ITEM(UInt64);
    case FieldDescriptor::CPPTYPE_DOUBLE:
      return BOARDBENCH_ITEM(Double);
    case FieldDescriptor::CPPTYPE_FLOAT:
      return BOARDBENCH_ITEM(Float);
    case FieldDescriptor::CPPTYPE_BOOL:
      return BOARDBENCH_ITEM(Bool);
    case FieldDescriptor::CPPTYPE_STRING:
      return BOARDBENCH_ITEM(String);
    case FieldDescriptor::CPPTYPE_ENUM:
      return absl::AsciiStrToLower(BOARDBENCH_ITEM(Enum)->name());
    case FieldDescriptor::CPPTYPE_MESSAGE:
      return MessageJson(BOARDBENCH_ITEM(Message));
  }
#undef BOARDBENCH_ITEM
  return nullptr;
}

Json FieldJson(const Message& message, const FieldDescriptor& field) {
  if (!field.is_repeated()) return ItemJson(message, &field, -1);
  Json list = Json::array();
  for (int i = 0; i < message.GetReflection()->FieldSize(message, &field);
       ++i) {
    list.push_back(ItemJson(message, &field, i));
  }
  if (!field.is_map()) return list;
  std::map<std::string, Json> entries;
  for (Json& entry : list) entries[entry.value("key", "")] = entry["value"];
  return MapJson(entries);
}

}  // namespace

Json ParamJson(const google::protobuf::Value& value) {
  if (value.has_string_value()) return value.string_value();
  if (value.has_bool_value()) return value.bool_value();
  if (value.has_struct_value()) return ParamsJson(value.struct_value());
  if (value.has_list_value()) {
    Json list = Json::array();
    for (const auto& item : value.list_value().values()) {
      if (Json json = ParamJson(item); !json.is_null()) list.push_back(json);
    }
    return list;
  }
  const double number = value.number_value();
  if (!value.has_number_value() || !std::isfinite(number)) return nullptr;
  if (number == std::floor(number) && std::abs(number) < 1e18) {
    return static_cast<int64_t>(number);
  }
  return number;
}

Json ParamsJson(const google::protobuf::Struct& params) {
  return MapJson(params.fields(), ParamJson);
}

Json MessageJson(const Message& message) {
  std::vector<const FieldDescriptor*> fields;
  message.GetReflection()->ListFields(message, &fields);
  JsonObject object;
  for (const FieldDescriptor* field : fields) {
    object.Set(field->name(), FieldJson(message, *field));
  }
  return object.Take();
}

std::string JsonText(const Json& json) {
  return json.dump(2, ' ', /*ensure_ascii=*/true,
                   Json::error_handler_t::replace) +
         "\n";
}

}  // namespace boardbench
