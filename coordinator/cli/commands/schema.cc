#include <iostream>
#include <string>

#include "coordinator/cli/command.h"
#include "reports/render/document/results_document.h"

namespace boardbench::commands {
namespace {

class SchemaCommand final : public cli::Command {
  console::CommandResult Start(const std::string& /*lab_flag*/) override {
    std::cout << document::ResultsJsonSchema();
    return console::ExitCode::kDone;
  }
};

const bool kSchemaCommand = cli::RegisterCommand<SchemaCommand>(
    170, "schema", "Print the JSON Schema of results.json");

}  // namespace
}  // namespace boardbench::commands
