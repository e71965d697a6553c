// RapidJSON, configured in one place.
#ifndef BOARDBENCH_COMMON_JSON_LIBRARY_H_
#define BOARDBENCH_COMMON_JSON_LIBRARY_H_

#define RAPIDJSON_HAS_CXX11_RVALUE_REFS 1
// The iterator class's comparisons are ambiguous in C++20.
#define RAPIDJSON_NOMEMBERITERATORCLASS

// An empty stack finds that it is full by adding to a null pointer.
#ifdef __clang__
#pragma clang attribute push(__attribute__((no_sanitize("pointer-overflow"))), \
                             apply_to = function)
#endif
#include <rapidjson/internal/stack.h>
#ifdef __clang__
#pragma clang attribute pop
#endif

#include <rapidjson/document.h>
#include <rapidjson/error/en.h>
#include <rapidjson/prettywriter.h>

namespace boardbench::json {

// The library's own reading of numbers is inexact, and some exponents crash it.
inline constexpr unsigned kJsonParseFlags =
    rapidjson::kParseNumbersAsStringsFlag |
    rapidjson::kParseValidateEncodingFlag;

}  // namespace boardbench::json

#endif  // BOARDBENCH_COMMON_JSON_LIBRARY_H_
