#include "reports/render/web/addresses.h"

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"

namespace boardbench::web {

std::string Encoded(const std::string& name) {
  std::string encoded;
  for (const unsigned char c : name) {
    if (absl::ascii_isalnum(c) || c == '-' || c == '.' || c == '_') {
      encoded += static_cast<char>(c);
    } else {
      absl::StrAppendFormat(&encoded, "%%%02X", c);
    }
  }
  return encoded;
}

std::string Address(std::string path, const Parameters& parameters) {
  const char* joint = "?";
  for (const auto& [name, value] : parameters) {
    if (value.empty()) continue;
    absl::StrAppend(&path, joint, name, "=", Encoded(value));
    joint = "&";
  }
  return path;
}

std::string RunAddress(const std::string& id, const Parameters& parameters) {
  return Address("/runs/" + Encoded(id), parameters);
}

std::string CaseAddress(const std::string& case_id, const std::string& device) {
  return Address("/history", {{"case", case_id}, {"device", device}});
}

std::string CompareAddress(const std::string& old_id, const std::string& new_id,
                           const std::string& fail_above) {
  return Address(
      "/compare",
      {{"old", old_id}, {"new", new_id}, {"fail_above", fail_above}});
}

}  // namespace boardbench::web
