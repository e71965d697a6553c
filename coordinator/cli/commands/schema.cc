#include <iostream>
#include <string>

#include "coordinator/cli/command.h"
#include "reports/render/document/results_document.h"

namespace boardbench {
namespace {

class SchemaCommand final : public Command {
  CommandResult Start(const std::string& /*lab_flag*/) override {
    std::cout << ResultsJsonSchema();
    return ExitCode::kDone;
  }
};

const bool kSchemaCommand = RegisterCommand<SchemaCommand>(
    170, "schema", "Print the JSON Schema of results.json");

}  // namespace
}  // namespace boardbench
