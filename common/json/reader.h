// Reads JSON into a tree.
#ifndef BOARDBENCH_COMMON_JSON_READER_H_
#define BOARDBENCH_COMMON_JSON_READER_H_

#include <span>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "common/json/library.h"

namespace boardbench::json {

// It owns what is under it, and can only be moved. Its text is valid UTF-8, and
// its numbers are finite and exact.
using Json =
    rapidjson::GenericValue<rapidjson::UTF8<>, rapidjson::CrtAllocator>;

// InvalidArgument, with a clause that says what is wrong.
absl::StatusOr<Json> ParseJson(std::string_view text);

// Removes the first of several values from `text`, and the white space after
// it.
absl::StatusOr<Json> ConsumeJson(std::string_view& text);

// These take a value of any type, and find nothing in one of the wrong type.
// Of members with one name, the last counts.
const Json* FindMember(const Json& object, std::string_view key);
// JSON's null if there is none.
const Json& Member(const Json& object, std::string_view key);
std::span<const Json::Member> Members(const Json& object);
std::span<const Json> Items(const Json& list);
std::string StringOf(const Json& text);

}  // namespace boardbench::json

#endif  // BOARDBENCH_COMMON_JSON_READER_H_
