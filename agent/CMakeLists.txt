boardbench_library(agent_core
  SOURCES admission.cc board_lock.cc contained_process.cc file_cache.cc
          job_queue.cc journal.cc record_log.cc round_result.cc round_runner.cc
          schedule.cc worker.cc
          board/accelerators.cc board/board_files.cc board/checkup.cc
          board/clocks.cc board/facts.cc board/gpu_monitor.cc board/identity.cc
          board/nvpmodel.cc board/power_sensor.cc board/sensors.cc
          board/thermal.cc
          power/client.cc power/control.cc power/service.cc
          telemetry/recorder.cc telemetry/watched_rounds.cc
  PUBLIC catalog common proto stats
  PRIVATE ZLIB::ZLIB)

boardbench_program(boardbench-agent
  SOURCES inspect.cc main.cc serve.cc server.cc service.cc
  DEPS agent_core proto_grpc CLI11::CLI11 common_json)

boardbench_program(boardbench-reaper SOURCES reaper_main.cc)
