// Comes before each generated file of a unit: see CMakeLists.txt.
#include <google/protobuf/generated_message_reflection.h>

#define BOARDBENCH_PASTE(a, b) a##b
#define BOARDBENCH_SUFFIXED(name, part) BOARDBENCH_PASTE(name##_, part)
#define schemas BOARDBENCH_SUFFIXED(schemas, UNIT_PART)
#define file_default_instances BOARDBENCH_SUFFIXED(instances, UNIT_PART)
