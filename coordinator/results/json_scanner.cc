#include "coordinator/results/json_scanner.h"

#include <algorithm>
#include <cstring>
#include <nlohmann/json.hpp>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "common/base/status_macros.h"
#include "common/base/text.h"

namespace boardbench {
namespace {

constexpr size_t kBufferBytes = 1 << 18;
// Each level of a parameter takes three of the hundred that the store can read.
constexpr size_t kDeepest = 24;

bool IsBare(int byte) {
  return byte > 0 && (absl::ascii_isalnum(byte) || byte == '-' || byte == '+' ||
                      byte == '.');
}

}  // namespace

absl::Status JsonScanner::Object(
    const std::function<absl::Status(const std::string& key)>& take) {
  return Sequence('{', '}', [&]() -> absl::Status {
    ASSIGN_OR_RETURN(const std::string key, Text());
    return Take(':') ? take(key) : Expected("a colon");
  });
}

absl::Status JsonScanner::List(const std::function<absl::Status()>& take) {
  return Sequence('[', ']', take);
}

absl::StatusOr<std::string> JsonScanner::Text() {
  const size_t start = NextOffset();
  std::string raw;
  if (!Take('"') || !PassText(&raw)) return Expected("text in quotes");
  if (std::none_of(raw.begin(), raw.end(), [](unsigned char byte) {
        return byte == '\\' || byte >= 0x80;
      })) {
    return raw;
  }
  ASSIGN_OR_RETURN(const nlohmann::json text,
                   source_.Parse({start, raw.size() + 2}));
  return text.get<std::string>();
}

absl::StatusOr<ByteRange> JsonScanner::Skip() {
  const size_t start = NextOffset();
  if (Take('"')) {
    if (!PassText(nullptr)) return Expected("a quote");
  } else if (Peek() == '{' || Peek() == '[') {
    RETURN_IF_ERROR(PassBrackets());
  } else if (IsBare(Peek())) {
    while (IsBare(Peek())) ++next_;
  } else {
    return Expected("a value");
  }
  return ByteRange{start, buffer_offset_ + next_ - start};
}

absl::Status JsonScanner::End() {
  NextOffset();
  return Peek() == kEnd ? reading_ : Expected("the end of the file");
}

size_t JsonScanner::NextOffset() {
  while (Peek() != kEnd && absl::ascii_isspace(Peek())) ++next_;
  return buffer_offset_ + next_;
}

bool JsonScanner::Refill() {
  buffer_offset_ += buffer_.size();
  next_ = 0;
  auto piece = source_.Read({buffer_offset_, kBufferBytes});
  reading_.Update(piece.status());
  buffer_ = std::move(piece).value_or("");
  return !buffer_.empty();
}

bool JsonScanner::Take(char wanted) {
  NextOffset();
  if (Peek() != wanted) return false;
  ++next_;
  return true;
}

absl::Status JsonScanner::Sequence(char open, char close,
                                   const std::function<absl::Status()>& take) {
  if (!Take(open)) return Expected(open == '{' ? "a JSON object" : "a list");
  if (Take(close)) return absl::OkStatus();
  do {
    RETURN_IF_ERROR(take());
  } while (Take(','));
  return Take(close) ? absl::OkStatus() : Expected("a comma");
}

bool JsonScanner::PassText(std::string* raw) {
  for (bool escaped = false; Peek() != kEnd;) {
    const char byte = buffer_[next_++];
    if (byte == '"' && !escaped) return true;
    escaped = byte == '\\' && !escaped;
    if (raw != nullptr) *raw += byte;
  }
  return false;
}

absl::Status JsonScanner::PassBrackets() {
  for (size_t depth = 0; Peek() != kEnd;) {
    next_ += std::strcspn(buffer_.c_str() + next_, "\"{}[]");
    if (next_ == buffer_.size()) continue;
    const char byte = buffer_[next_++];
    if (byte == '"') {
      PassText(nullptr);
    } else if (byte == '\0') {
      return source_.ErrorAt(NextOffset(), "the file holds a zero byte");
    } else if (byte == '}' || byte == ']') {
      if (--depth == 0) return absl::OkStatus();
    } else if (++depth > kDeepest) {
      return source_.ErrorAt(NextOffset(), "this is nested too deeply");
    }
  }
  return Expected("a closing bracket");
}

absl::Status JsonScanner::Expected(std::string_view what) {
  RETURN_IF_ERROR(reading_);
  const size_t offset = NextOffset();
  if (Peek() != kEnd) {
    return source_.ErrorAt(offset, absl::StrCat("expected ", AbslView(what)));
  }
  return source_.ErrorAt(
      offset, offset == 0 ? "the file is empty" : "the file is cut short");
}

}  // namespace boardbench
