#include "workloads/catalog/params.h"

#include "common/base/param_text.h"

namespace boardbench::catalog {

ParamValue NumberValue(double number) {
  ParamValue value;
  value.set_number_value(number);
  return value;
}

ParamValue TextValue(const std::string& text) {
  ParamValue value;
  value.set_string_value(text);
  return value;
}

ParamValue FlagValue(bool flag) {
  ParamValue value;
  value.set_bool_value(flag);
  return value;
}

ParamValue TextListValue(const std::vector<std::string>& items) {
  ParamValue value;
  google::protobuf::ListValue& list = *value.mutable_list_value();
  for (const std::string& item : items) *list.add_values() = TextValue(item);
  return value;
}

bool Params::Has(const std::string& name) const {
  return values_.fields().contains(name);
}

int64_t Params::Integer(const std::string& name) const {
  return static_cast<int64_t>(Real(name));
}

double Params::Real(const std::string& name) const {
  return Find(name).number_value();
}

const std::string& Params::Text(const std::string& name) const {
  return Find(name).string_value();
}

bool Params::Flag(const std::string& name) const {
  return Find(name).bool_value();
}

std::vector<std::string> Params::Texts(const std::string& name) const {
  std::vector<std::string> texts;
  for (const ParamValue& item : Find(name).list_value().values()) {
    texts.push_back(ParamText(item));
  }
  return texts;
}

std::map<std::string, ParamValue> Params::Table(const std::string& name) const {
  const auto& entries = Find(name).struct_value().fields();
  return {entries.begin(), entries.end()};
}

std::optional<int> Params::Threads() const {
  if (!Find("threads").has_number_value()) return std::nullopt;
  return static_cast<int>(Integer("threads"));
}

const ParamValue& Params::Find(const std::string& name) const {
  const auto found = values_.fields().find(name);
  return found == values_.fields().end() ? ParamValue::default_instance()
                                         : found->second;
}

}  // namespace boardbench::catalog
