#include "coordinator/site/serve.h"

#include "coordinator/cli/command.h"
#include "coordinator/cli/flags.h"

namespace boardbench::commands {
namespace {

class ServeCommand final : public cli::LabCommand {
  void AddFlags(CLI::App& command) override {
    cli::AddOption(
        command, "--listen", "HOST:PORT", options_.listen,
        "Any address but loopback needs the token, which it makes [" +
            options_.listen + "]");
    cli::AddOption(command, "--host", "NAME", options_.hosts,
                   "Answer to this name too, as behind a proxy, and need the "
                   "token; may be repeated");
    command.add_flag(
        "--require-token", options_.require_token,
        "Need the token on loopback too, and let other users in with it");
  }

  console::CommandResult Run(const lab::Lab& lab) override {
    return site::Serve(lab, options_);
  }

  site::ServeOptions options_;
};

const bool kServeCommand = cli::RegisterCommand<ServeCommand>(
    205, "serve", "Show the boards, runs and history as a page and as metrics");

}  // namespace
}  // namespace boardbench::commands
