#include "workloads/catalog/params.h"

namespace boardbench {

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

std::optional<int> Params::Threads() const {
  if (!Find("threads").has_number_value()) return std::nullopt;
  return static_cast<int>(Integer("threads"));
}

const ParamValue& Params::Find(const std::string& name) const {
  const auto found = values_.fields().find(name);
  return found == values_.fields().end() ? ParamValue::default_instance()
                                         : found->second;
}

}  // namespace boardbench
