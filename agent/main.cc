// boardbench-agent: its command line.

#include <malloc.h>

#include <CLI/CLI.hpp>
#include <iostream>

#include "agent/board/checkup.h"
#include "agent/board/power/service.h"
#include "agent/process/log.h"
#include "agent/serve.h"
#include "common/base/text.h"
#include "common/json/writer.h"
#include "common/os/process.h"
#include "common/rpc/grpc_process.h"
#include "common/rpc/version.h"

namespace boardbench::agent {
namespace {

void AddRoot(CLI::App& command, os::Path& root) {
  command
      .add_option("--root", root, "Read /proc, /sys and /etc under this folder")
      ->check(CLI::ExistingDirectory.description(""))
      ->type_name("DIR");
}

void AddStorage(CLI::App& serve, jobs::StorageOptions& options) {
  const auto add_cap = [&](const char* name, uint64_t& bytes,
                           const std::string& what) {
    return serve
        .add_option(name, bytes,
                    "The cap on " + what + ", such as 500MiB [" +
                        FormatBytes(bytes) + "]")
        ->transform(CLI::AsSizeValue(/*kb_is_1000=*/true).description(""))
        ->type_name("SIZE");
  };
  add_cap("--max-file-cache", options.max_file_cache_bytes,
          "the files that jobs brought, which unless it is given grows for a "
          "job that needs more")
      ->each([&options](const std::string& /*size*/) {
        options.file_cache_grows = false;
      });
  add_cap("--max-build-cache", options.max_build_cache_bytes,
          "engines built on this device");
  add_cap("--max-journal", options.max_journal_bytes,
          "results that are not yet collected");
  add_cap("--max-scratch", options.max_scratch_bytes,
          "the running job's scratch folders");
  serve.add_option("--build-cache", options.build_cache)->group("");
}

CLI::App* AddServe(CLI::App& app, ServeOptions& options) {
  options.listen = "0.0.0.0:7070";
  CLI::App& serve = *app.add_subcommand("serve", "Take jobs until stopped");
  serve
      .add_option("--dir", options.directory,
                  "The folder that `boardbench enroll` wrote; the journal and "
                  "file cache go there too")
      ->required()
      ->type_name("DIR");
  serve
      .add_option("--listen", options.listen,
                  "Where to listen, with mutual TLS")
      ->type_name("HOST:PORT")
      ->capture_default_str();
  serve.add_flag("--share-board", options.share_board,
                 "Measure even while another agent on this host does");
  serve.add_flag("--allow-commands", options.allow_commands,
                 "Let jobs run their own programs, with this account's rights");
  serve.add_flag("--no-telemetry", options.no_telemetry,
                 "Read no sensor during rounds");
  serve
      .add_option("--power-socket", options.power_socket,
                  "Where the power service listens")
      ->type_name("PATH");
  serve
      .add_option("--runner", options.runner,
                  "A program to use in place of boardbench-runner")
      ->check(CLI::ExistingFile.description(""))
      ->type_name("PATH");
  serve
      .add_option("--credentials", options.credentials,
                  "Take the credentials from here rather than from --dir")
      ->type_name("DIR");
  AddStorage(serve, options.storage);
  AddRoot(serve, options.root);
  serve.add_option("--gate", options.gate)->group("");
  serve.add_option("--private-socket", options.private_socket)->group("");
  serve.add_flag("--linger", options.linger)->group("");
  return &serve;
}

void AddPowerService(CLI::App& app, power::PowerServiceOptions& options) {
  CLI::App& service =
      *app.add_subcommand("power-service",
                          "As root, read power sensors for an agent and set "
                          "the power mode and clocks");
  service.add_option("--socket", options.socket, "Where to listen")
      ->required()
      ->type_name("PATH");
  service
      .add_option("--state", options.state_dir,
                  "Where to keep the settings to put back")
      ->required()
      ->type_name("DIR");
  service.add_option("--agent-uid", options.agent_uid, "The one user to serve")
      ->required()
      ->type_name("UID");
  service.add_flag("--allow-power-control", options.allow_control,
                   "Without this it only reads sensors");
  service
      .add_option("--cap-wait", options.cap_wait_s,
                  "How long a change of mode waits for throttling to end")
      ->check(CLI::Range(0.0, power::kLongestCapWaitS))
      ->type_name("SECONDS");
  AddRoot(service, options.root);
}

// The board's facts and one reading, as one JSON object.
std::string InspectBoard(const os::Path& root) {
  v1::Checkup checkup = board::TakeCheckup(
      board::BoardFiles(root), board::kCheckupWatch, MonotonicClock());
  const v1::DeviceFacts facts = checkup.facts();
  v1::Reading reading = checkup.reading();
  reading.clear_at_s();
  checkup.clear_facts();
  checkup.clear_reading();
  return json::JsonText([&](json::JsonWriter& json) {
    json.Fields(facts).Fields(reading).Fields(checkup);
  });
}

int Main(int argc, char** argv) {
  CLI::App app("Measures this board for a boardbench coordinator.",
               "boardbench-agent");
  app.set_version_flag("--version",
                       "boardbench-agent " + rpc::ThisVersion().release());
  app.require_subcommand(1);
  ServeOptions serve_options;
  const CLI::App* serve = AddServe(app, serve_options);
  os::Path root = "/";
  CLI::App* inspect = app.add_subcommand(
      "inspect", "Print the board's facts and one reading, as JSON");
  AddRoot(*inspect, root);
  power::PowerServiceOptions power_options;
  AddPowerService(app, power_options);

  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : 2;
  }
  if (inspect->parsed()) {
    std::cout << InspectBoard(root);
    return 0;
  }
  const absl::Status served =
      serve->parsed() ? Serve(serve_options)
                      : power::ServePower(power_options, WatchStopSignals());
  if (served.ok()) return 0;
  process::Log(std::string(served.message()));
  return absl::IsInvalidArgument(served) ? 2 : 1;
}

}  // namespace

}  // namespace boardbench::agent

int main(int argc, char** argv) {
  boardbench::os::OpenStandardDescriptors();
  boardbench::rpc::PrepareGrpcProcess();
  // One heap for all threads: malloc_trim cannot shrink the ends of the others.
  mallopt(M_ARENA_MAX, 1);
  try {
    return boardbench::agent::Main(argc, argv);
  } catch (const std::exception& error) {
    boardbench::process::Log(error.what());
    return 1;
  }
}
