add_subdirectory(data)

boardbench_library(coordinator_core
  SOURCES config/fleet.cc config/fleet_edit.cc config/quantities.cc config/selector.cc
          config/suite.cc config/suite_settings.cc config/suite_source.cc
          config/sweep.cc config/toml_file.cc
          dispatch/device_session.cc dispatch/dispatcher.cc
          dispatch/link_errors.cc dispatch/local_agent.cc dispatch/progress.cc
          dispatch/power_meter.cc dispatch/screen.cc
          lab/authority.cc lab/lab.cc lab/store.cc lab/user_file.cc
          plan/case_identity.cc plan/plan.cc plan/user_data.cc
  PUBLIC catalog common data proto reports stats absl::time
  PRIVATE OpenSSL::Crypto ${SQLITECPP_LIBRARY} SQLite::SQLite3
          tomlplusplus::tomlplusplus)
boardbench_embed(coordinator_core lab/schema.sql kSchema)
boardbench_embed(coordinator_core ../suites/quick.toml kQuickSuite)
boardbench_embed(coordinator_core ../suites/full.toml kFullSuite)
boardbench_embed(coordinator_core ../suites/why-is-my-gpu-slow.toml
  kWhySlowSuite)

add_subdirectory(deploy)

boardbench_program(boardbench
  SOURCES cli/dry_run.cc cli/enroll_command.cc cli/main.cc cli/reach.cc
          cli/report_command.cc cli/run_command.cc cli/runs_command.cc
          cli/status_command.cc cli/stop_signals.cc
          cli/cancel_command.cc cli/doctor_command.cc cli/survey.cc cli/workloads_command.cc
          cli/completion.cc cli/deploy_commands.cc cli/manual_page.cc
          dispatch/grpc_network.cc
  DEPS coordinator_core deploy proto_grpc CLI11::CLI11 common_json)
