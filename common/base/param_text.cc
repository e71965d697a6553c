#include "common/base/param_text.h"

#include <google/protobuf/struct.pb.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <iterator>
#include <vector>

#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"

namespace boardbench {

std::string NumberText(double number) {
  if (number == std::floor(number) && std::abs(number) < 1e18) {
    return absl::StrCat(static_cast<int64_t>(number));
  }
  char digits[32];
  return {digits, std::to_chars(digits, std::end(digits), number).ptr};
}

std::string ParamLiteral(const google::protobuf::Value& value) {
  if (value.has_number_value()) return NumberText(value.number_value());
  if (value.has_bool_value()) return value.bool_value() ? "true" : "false";
  if (value.has_string_value()) {
    return absl::StrCat("\"", absl::Utf8SafeCEscape(value.string_value()),
                        "\"");
  }
  std::vector<std::string> items;
  if (!value.has_list_value()) {
    for (const auto& [key, item] : value.struct_value().fields()) {
      items.push_back(
          absl::StrCat(absl::Utf8SafeCEscape(key), " = ", ParamLiteral(item)));
    }
    std::sort(items.begin(), items.end());
    return absl::StrCat("{", absl::StrJoin(items, ", "), "}");
  }
  for (const auto& item : value.list_value().values()) {
    items.push_back(ParamLiteral(item));
  }
  return absl::StrCat("[", absl::StrJoin(items, ", "), "]");
}

std::string ParamText(const google::protobuf::Value& value) {
  return value.has_string_value() ? value.string_value() : ParamLiteral(value);
}

}  // namespace boardbench
