#include "common/json.h"

#include <cstdint>

namespace boardbench {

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

Json FactsJson(const v1::DeviceFacts& facts) {
  return JsonObject()
      .SetText("board", facts.board())
      .SetText("hostname", facts.hostname())
      .SetText("architecture", facts.architecture())
      .SetText("cpu", facts.cpu())
      .SetIf(facts.has_cpus_online(), "cpus_online", facts.cpus_online())
      .SetIf(facts.has_cpus_usable(), "cpus_usable", facts.cpus_usable())
      .SetIf(facts.has_memory_bytes(), "memory_bytes", facts.memory_bytes())
      .SetText("os", facts.os())
      .SetText("kernel", facts.kernel())
      .Take();
}

std::string JsonText(const Json& json) {
  return json.dump(2, ' ', /*ensure_ascii=*/true,
                   Json::error_handler_t::replace) +
         "\n";
}

}  // namespace boardbench
