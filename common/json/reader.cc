#include "common/json/reader.h"

#include <charconv>
#include <cmath>
#include <cstdint>
#include <utility>

#include "absl/strings/numbers.h"
#include "common/base/text.h"

namespace boardbench::json {
namespace {

// Passes what the library reads on to its tree.
class TreeBuilder
    : public rapidjson::BaseReaderHandler<rapidjson::UTF8<>, TreeBuilder> {
 public:
  using Size = rapidjson::SizeType;

  absl::StatusOr<Json> Build(rapidjson::MemoryStream& stream) {
    rapidjson::ParseResult result;
    auto read = [&](Tree& /*tree*/) {
      result = rapidjson::Reader()
                   .Parse<kJsonParseFlags | rapidjson::kParseStopWhenDoneFlag>(
                       stream, *this);
      return !result.IsError();
    };
    tree_.Populate(read);
    if (!result.IsError()) return Json(std::move(tree_.Move()));
    return absl::InvalidArgumentError(
        problem_ != nullptr ? problem_
                            : rapidjson::GetParseError_En(result.Code()));
  }

  bool Null() { return tree_.Null(); }
  bool Bool(bool value) { return tree_.Bool(value); }
  bool StartObject() { return Descend() && tree_.StartObject(); }
  bool StartArray() { return Descend() && tree_.StartArray(); }
  bool EndObject(Size size) {
    --depth_;
    return tree_.EndObject(size);
  }
  bool EndArray(Size size) {
    --depth_;
    return tree_.EndArray(size);
  }

  bool String(const char* start, Size size, bool copy) {
    const std::string_view text(start, size);
    // The library lets the second half of a surrogate pair stand alone.
    if (text.find('\xed') != text.npos && ValidUtf8(text) != text) {
      return Fail("a text has half of a character");
    }
    return tree_.String(start, size, copy);
  }

  bool RawNumber(const char* start, Size size, bool /*copy*/) {
    const auto read = [&](auto& number) {
      const auto [end, error] = std::from_chars(start, start + size, number);
      return end == start + size && error == std::errc();
    };
    if (int64_t whole = 0; read(whole)) return tree_.Int64(whole);
    if (uint64_t whole = 0; read(whole)) return tree_.Uint64(whole);
    double number = 0;
    // Only the slower function takes what is too small for 0.
    const bool fits =
        read(number) ||
        (absl::SimpleAtod({start, size}, &number) && std::isfinite(number));
    return fits ? tree_.Double(number) : Fail("a number is too large");
  }

 private:
  using Tree =
      rapidjson::GenericDocument<rapidjson::UTF8<>, rapidjson::CrtAllocator>;

  // Reading and freeing a tree both recurse.
  static constexpr int kDeepest = 1000;

  bool Descend() {
    return ++depth_ <= kDeepest || Fail("it is nested too deeply");
  }
  bool Fail(const char* problem) {
    problem_ = problem;
    return false;
  }

  Tree tree_;
  int depth_ = 0;
  const char* problem_ = nullptr;
};

}  // namespace

absl::StatusOr<Json> ConsumeJson(std::string_view& text) {
  rapidjson::MemoryStream stream(text.data(), text.size());
  absl::StatusOr<Json> json = TreeBuilder().Build(stream);
  rapidjson::SkipWhitespace(stream);
  text.remove_prefix(stream.Tell());
  return json;
}

absl::StatusOr<Json> ParseJson(std::string_view text) {
  absl::StatusOr<Json> json = ConsumeJson(text);
  if (!json.ok() || text.empty()) return json;
  return absl::InvalidArgumentError("something follows its end");
}

const Json* FindMember(const Json& object, std::string_view key) {
  const Json* found = nullptr;
  for (const auto& [name, value] : Members(object)) {
    if (key == std::string_view(name.GetString(), name.GetStringLength()))
      found = &value;
  }
  return found;
}

const Json& Member(const Json& object, std::string_view key) {
  static const Json* const kNull = new Json;
  const Json* found = FindMember(object, key);
  return found == nullptr ? *kNull : *found;
}

std::span<const Json::Member> Members(const Json& object) {
  if (!object.IsObject()) return {};
  return {object.MemberBegin(), object.MemberEnd()};
}

std::span<const Json> Items(const Json& list) {
  if (!list.IsArray()) return {};
  return {list.Begin(), list.End()};
}

std::string StringOf(const Json& text) {
  if (!text.IsString()) return "";
  return {text.GetString(), text.GetStringLength()};
}

}  // namespace boardbench::json
