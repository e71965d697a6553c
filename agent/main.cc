// boardbench-agent: its command line.

#include <malloc.h>

#include <CLI/CLI.hpp>
#include <iostream>

#include "agent/facts.h"
#include "agent/log.h"
#include "agent/serve.h"
#include "common/json.h"
#include "common/version.h"

namespace boardbench {
namespace {

int Main(int argc, char** argv) {
  CLI::App app("Measures this board for a boardbench coordinator.",
               "boardbench-agent");
  app.set_version_flag("--version",
                       "boardbench-agent " + ThisVersion().release());
  app.require_subcommand(1);

  ServeOptions options;
  std::string directory;
  std::string private_socket;
  std::string runner;
  options.listen = "0.0.0.0:7070";
  CLI::App* serve = app.add_subcommand("serve", "Take jobs until stopped");
  serve
      ->add_option("--dir", directory,
                   "The folder that `boardbench enroll` wrote; the journal "
                   "and file cache go there too")
      ->required()
      ->type_name("DIR");
  serve
      ->add_option("--listen", options.listen,
                   "Where to listen, with mutual TLS")
      ->type_name("HOST:PORT")
      ->capture_default_str();
  serve->add_flag("--share-board", options.share_board,
                  "Measure even while another agent on this host does");
  serve->add_flag("--allow-commands")
      ->description(
          "Let jobs name programs to run (no workload does so in this "
          "release)");
  serve
      ->add_option("--runner", runner,
                   "A program to use in place of boardbench-runner")
      ->check(CLI::ExistingFile.description(""))
      ->type_name("PATH");
  serve
      ->add_option("--credentials", options.credentials,
                   "Take the credentials from here rather than from --dir")
      ->type_name("DIR");
  serve->add_option("--gate", options.gate)->group("");
  serve->add_option("--private-socket", private_socket)->group("");

  std::string root = "/";
  CLI::App* inspect =
      app.add_subcommand("inspect", "Print the board's facts as JSON");
  inspect
      ->add_option("--root", root,
                   "Read /proc, /sys and /etc under this folder")
      ->check(CLI::ExistingDirectory.description(""))
      ->type_name("DIR");

  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : 2;
  }
  if (inspect->parsed()) {
    std::cout << JsonText(FactsJson(ReadFacts(root)));
    return 0;
  }
  options.directory = directory;
  if (!private_socket.empty()) options.private_socket = private_socket;
  if (!runner.empty()) options.runner = runner;
  const absl::Status served = Serve(options);
  if (served.ok()) return 0;
  Log(std::string(served.message()));
  return absl::IsInvalidArgument(served) ? 2 : 1;
}

}  // namespace

}  // namespace boardbench

int main(int argc, char** argv) {
  // One heap for all threads: malloc_trim cannot shrink the ends of the others.
  mallopt(M_ARENA_MAX, 1);
  try {
    return boardbench::Main(argc, argv);
  } catch (const std::exception& error) {
    boardbench::Log(error.what());
    return 1;
  }
}
