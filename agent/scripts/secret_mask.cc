#include "agent/scripts/secret_mask.h"

#include <unistd.h>

#include <algorithm>
#include <cstdint>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/match.h"
#include "absl/strings/str_format.h"
#include "common/base/text.h"
#include "common/json/writer.h"
#include "common/os/files.h"
#include "workloads/command/secret_finder.h"

namespace boardbench::scripts {
namespace {

constexpr size_t kPieceBytes = 8;
// A shorter secret is masked only where it is a word of its own.
constexpr size_t kShortestInsideWord = 4;

std::string PercentEncoded(const std::string& text) {
  std::string encoded;
  for (const char c : text) {
    encoded += absl::ascii_isalnum(c) || absl::StrContains("-._~", c)
                   ? std::string(1, c)
                   : absl::StrFormat("%%%02X", static_cast<uint8_t>(c));
  }
  return encoded;
}

bool IsWordAt(const std::string& text, size_t at) {
  return at < text.size() && absl::ascii_isalnum(text[at]);
}

}  // namespace

SecretMask::SecretMask(const Secrets& given) {
  for (const auto& [name, value] : given) {
    Add(value);
    // As logs and requests spell it.
    for (const bool ascii : {false, true}) Add(json::JsonEscaped(value, ascii));
    Add(PercentEncoded(value));
    if (value.size() >= kPieceBytes) Add(absl::Base64Escape(value));
  }
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view line = *entry;
    const size_t equals = line.find('=');
    const std::string_view value = line.substr(equals + 1);
    if (value.size() < kPieceBytes ||
        (value.starts_with('/') && os::Exists(value)))
      continue;
    for (const command::FoundSecret& found :
         command::FindSecrets(line.substr(0, equals), value))
      Add(std::string(value.substr(found.begin, found.size)));
  }
}

void SecretMask::Add(const std::string& value) {
  if (value.empty()) return;
  values_.insert(value);
  for (size_t at = 0; at + kPieceBytes <= value.size(); ++at)
    pieces_.insert(value.substr(at, kPieceBytes));
  // A program may print the password of "user:password" alone.
  const size_t colon = value.find(':');
  if (colon != std::string::npos && colon + kShortestInsideWord < value.size())
    values_.insert(value.substr(colon + 1));
}

void SecretMask::Apply(std::string& text) const {
  if (values_.empty()) return;
  std::vector<bool> hidden(text.size());
  for (size_t at = 0; at + kPieceBytes <= text.size(); ++at) {
    if (pieces_.contains(std::string_view(text).substr(at, kPieceBytes)))
      std::fill_n(hidden.begin() + at, kPieceBytes, true);
  }
  for (const std::string& value : values_) {
    for (size_t at = 0; (at = text.find(value, at)) != std::string::npos;
         ++at) {
      if (value.size() >= kShortestInsideWord ||
          !(IsWordAt(text, at - 1) || IsWordAt(text, at + value.size())))
        std::fill_n(hidden.begin() + at, value.size(), true);
    }
  }
  std::string masked;
  for (size_t at = 0; at < text.size(); ++at) {
    if (!hidden[at]) {
      masked += text[at];
    } else if (at == 0 || !hidden[at - 1]) {
      masked += "***";
    }
  }
  text = std::move(masked);
}

bool SecretMask::ApplyToFile(std::string& bytes) const {
  bool changed = false;
  for (const std::string& value : values_) {
    if (value.size() < kPieceBytes) continue;
    for (size_t at = 0; (at = bytes.find(value, at)) != std::string::npos;
         at += value.size()) {
      bytes.replace(at, value.size(), value.size(), '*');
      changed = true;
    }
  }
  return changed;
}

}  // namespace boardbench::scripts
