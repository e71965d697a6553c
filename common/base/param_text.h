// Parameter values as text.
#ifndef BOARDBENCH_COMMON_BASE_PARAM_TEXT_H_
#define BOARDBENCH_COMMON_BASE_PARAM_TEXT_H_

#include <string>

namespace google::protobuf {
class Value;
}

namespace boardbench {

// Whole numbers in full, others in the fewest digits that read back exactly.
// Case ids are made from this, so it must not change.
std::string NumberText(double number);

// As a suite would have it: 256, 0.001, "all", [1, 2].
std::string ParamLiteral(const google::protobuf::Value& value);

// The same, but text stands without quotes.
std::string ParamText(const google::protobuf::Value& value);

}  // namespace boardbench

#endif  // BOARDBENCH_COMMON_BASE_PARAM_TEXT_H_
