// A command as `boardbench run` was given it.
#ifndef BOARDBENCH_COORDINATOR_SUITE_COMMAND_LINE_CASE_H_
#define BOARDBENCH_COORDINATOR_SUITE_COMMAND_LINE_CASE_H_

#include <string>
#include <vector>

namespace boardbench::suite {

struct CommandLineCase {
  // What follows "--".
  std::vector<std::string> arguments;
  std::vector<std::string> files;
  std::vector<std::string> outputs;
  // Names of environment variables.
  std::vector<std::string> secrets;
  // Each NAME=PATTERN.
  std::vector<std::string> metrics;
  // A metric's name, or a pattern.
  std::string time;
  // Each KEY=VALUE, for any other key of a case.
  std::vector<std::string> keys;
};

}  // namespace boardbench::suite

#endif  // BOARDBENCH_COORDINATOR_SUITE_COMMAND_LINE_CASE_H_
