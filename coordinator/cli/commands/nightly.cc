#include <optional>
#include <string>

#include "coordinator/cli/command.h"
#include "coordinator/cli/flags.h"
#include "coordinator/nightly/run_night.h"

namespace boardbench::commands {
namespace {

class NightlyCommand final : public cli::LabCommand {
  void AddFlags(CLI::App& command) override {
    options_.label = "nightly";
    options_.deadline = "6h";
    options_.gate.fail_above = "5%";
    CLI::Option* suite =
        cli::AddOption(command, "SUITE", "", options_.suite,
                       "A suite file, a model, or `quick` or `full` [quick]");
    cli::AddSelector(command, options_.on);
    CLI::Option* on = command.get_option("--on");
    cli::AddOption(command, "--label", "NAME", options_.label,
                   "The name of these nights; each has its own references "
                   "[nightly]")
        ->check(cli::NotEmpty("needs a name, such as nightly"));
    cli::AddOption(command, "--deadline", "TIME", options_.deadline,
                   "End the jobs this long from now, queued or running [6h]")
        ->check(cli::NotEmpty("needs a time, such as 6h"));
    cli::AddGateFlags(command, options_.gate,
                      "Exit with 3 if a case is worse than in its last good "
                      "night by more than this, and with 4 if that cannot be "
                      "told [5%]");
    cli::AddOption(command, "--keep", "N", keep_,
                   "Keep the newest N of these nights, and the references, "
                   "and delete the rest [30]")
        ->transform(cli::WholeNumber());
    cli::AddOption(command, "--require", "SELECTOR", options_.require,
                   "On these devices an unsupported case is a failure");
    cli::AddOption(command, "--reconnect-for", "TIME", options_.reconnect_for,
                   "How long to wait for a device that does not answer [1m "
                   "once it has answered]");
    cli::AddOption(command, "--accept", "RUN", accept_,
                   "Measure nothing, and make all that night's results the "
                   "references")
        ->check(cli::NotEmpty("needs a night's run"))
        ->excludes(suite, on);
  }

  console::CommandResult Run(const lab::Lab& lab) override {
    if (accept_) return nightly::AcceptNight(lab, *accept_);
    if (keep_ == 0)
      return absl::InvalidArgumentError(
          "--keep 0 would delete the night itself; keep 1 or more");
    return nightly::RunNight(lab, options_, keep_);
  }

  runs::RunOptions options_;
  unsigned keep_ = 30;
  std::optional<std::string> accept_;
};

const bool kNightlyCommand = cli::RegisterCommand<NightlyCommand>(
    205, "nightly",
    "Measure a suite, gate it against the last good night, and prune");

}  // namespace
}  // namespace boardbench::commands
