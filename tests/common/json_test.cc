#include <gmock/gmock.h>

#include <bit>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <map>
#include <optional>
#include <random>
#include <string>
#include <vector>

#include "common/json/reader.h"
#include "common/json/writer.h"

namespace boardbench {
namespace {

template <typename Value>
std::string Written(const Value& value) {
  json::JsonWriter json(json::JsonLayout::kOneLine);
  json.Add(value);
  return std::string(json.Drain());
}

TEST(JsonTest, EveryDoubleReadsBackExactly) {
  std::mt19937_64 random(1);
  std::vector<double> numbers = {-0.0, 5e-324,       1.7976931348623157e308,
                                 1e15, 1e15 - 0.125, -1e-4};
  while (numbers.size() < 4000) {
    const auto any = std::bit_cast<double>(random());
    if (!std::isfinite(any)) continue;
    int exponent = 0;
    numbers.push_back(any);
    numbers.push_back(std::ldexp(std::frexp(any, &exponent),
                                 static_cast<int>(random() % 80) - 20));
  }
  const json::Json read = json::ParseJson(Written(numbers)).value();
  ASSERT_EQ(json::Items(read).size(), numbers.size());
  for (size_t i = 0; i < numbers.size(); ++i) {
    EXPECT_EQ(std::bit_cast<uint64_t>(json::Items(read)[i].GetDouble()),
              std::bit_cast<uint64_t>(numbers[i]));
  }
}

TEST(JsonTest, NanosecondsAndTheirNeighboursHaveTheShortestDigits) {
  std::mt19937_64 random(1);
  std::vector<double> times = {0.000100001, 0.001, 0.1, 0.5, 0.999999999};
  while (times.size() < 2000)
    times.push_back((100'001 + random() % 999'899'999) / 1e9);
  for (const double time : times) {
    for (const double number :
         {time, -time, std::nextafter(time, 0), std::nextafter(time, 1)}) {
      char text[32];
      char* end =
          std::to_chars(text, std::end(text), number, std::chars_format::fixed)
              .ptr;
      ASSERT_EQ(Written(number), std::string(text, end));
    }
  }
  EXPECT_EQ(Written(std::nextafter(1.0, 0)), "0.9999999999999999");
}

TEST(JsonTest, NumbersKeepTheirKind) {
  EXPECT_EQ(Written(std::vector{0.0, 1e5, 1e-4, 1e-5, 1e15, -2.5e-100}),
            "[0.0,100000.0,0.0001,1e-05,1e+15,-2.5e-100]");
  EXPECT_EQ(json::ParseJson(Written(UINT64_MAX))->GetUint64(), UINT64_MAX);
  EXPECT_EQ(json::ParseJson(Written(INT64_MIN))->GetInt64(), INT64_MIN);
  EXPECT_EQ(json::ParseJson("0.0000000001e-2147483639")->GetDouble(), 0);
}

TEST(JsonTest, TextIsAsciiThatCannotSteerATerminal) {
  EXPECT_EQ(Written("\x1b\x7f\xff é😀\"\\uABCD"),
            R"("\u001b\u007f\ufffd \u00e9\ud83d\ude00\"\\uABCD")");
  EXPECT_EQ(json::JsonLine([](json::JsonWriter& json) { json.Set("é", "\n"); }),
            R"({"é":"\n"})");
}

TEST(JsonTest, WhatIsUnknownIsAbsent) {
  EXPECT_EQ(json::JsonText([](json::JsonWriter& json) {
              json.Set("a", std::optional<int>())
                  .SetAny("b", std::string())
                  .Set("c", std::vector<double>{NAN, 1})
                  .Set("d", std::map<std::string, double>{{"x", INFINITY}});
            }),
            "{\n  \"c\": [\n    1.0\n  ],\n  \"d\": {}\n}\n");
}

TEST(JsonTest, TheLastOfTwoMembersCounts) {
  EXPECT_EQ(json::Member(*json::ParseJson(R"({"a": 1, "a": 2})"), "a").GetInt(),
            2);
}

TEST(JsonTest, RefusesWhatIsNotJson) {
  for (const std::string& text : std::vector<std::string>{
           "", "[1] 2", "[\"\xff\"]", "\"\xf0", R"("\udc00")", "1.9e308",
           std::string(100'000, '[')}) {
    EXPECT_TRUE(absl::IsInvalidArgument(json::ParseJson(text).status()))
        << text.substr(0, 20);
  }
}

}  // namespace
}  // namespace boardbench
