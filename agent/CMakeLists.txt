boardbench_library(agent_core
  SOURCES admission.cc board_lock.cc contained_process.cc facts.cc file_cache.cc
          job_queue.cc journal.cc record_log.cc round_result.cc round_runner.cc
          schedule.cc worker.cc
  PUBLIC catalog common proto stats
  PRIVATE ZLIB::ZLIB)

boardbench_program(boardbench-agent
  SOURCES main.cc serve.cc server.cc service.cc
  DEPS agent_core proto_grpc CLI11::CLI11 common_json)

boardbench_program(boardbench-reaper SOURCES reaper_main.cc)
