// Typed reading of a case's parameters.
#ifndef BOARDBENCH_WORKLOADS_CATALOG_PARAMS_H_
#define BOARDBENCH_WORKLOADS_CATALOG_PARAMS_H_

#include <google/protobuf/struct.pb.h>

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace boardbench::catalog {

using ParamValue = google::protobuf::Value;

ParamValue NumberValue(double number);
ParamValue TextValue(const std::string& text);
ParamValue FlagValue(bool flag);
ParamValue TextListValue(const std::vector<std::string>& items);

// A view of parameters that CompleteParams has accepted, so each getter finds
// its type. An absent parameter reads as 0 or empty.
class Params {
 public:
  // `values` must outlive the view.
  explicit Params(const google::protobuf::Struct& values) : values_(values) {}

  bool Has(const std::string& name) const;
  int64_t Integer(const std::string& name) const;
  double Real(const std::string& name) const;
  const std::string& Text(const std::string& name) const;
  bool Flag(const std::string& name) const;
  // A list's items, with numbers as text.
  std::vector<std::string> Texts(const std::string& name) const;
  std::map<std::string, ParamValue> Table(const std::string& name) const;
  const ParamValue& Find(const std::string& name) const;

  // The `threads` parameter; absent when it says "all".
  std::optional<int> Threads() const;

 private:
  const google::protobuf::Struct& values_;
};

}  // namespace boardbench::catalog

#endif  // BOARDBENCH_WORKLOADS_CATALOG_PARAMS_H_
