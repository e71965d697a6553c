set(program_sources inspect.cc main.cc serve.cc server.cc service.cc)
boardbench_sources(sources . board commands power telemetry)
list(REMOVE_ITEM sources ${program_sources} reaper_main.cc)
# Its times compare across builds only if all are optimised alike.
set_source_files_properties(reference_kernel.cc PROPERTIES
  COMPILE_OPTIONS -O3 SKIP_PRECOMPILE_HEADERS ON)
boardbench_library(agent_core BATCHED
  SOURCES ${sources}
  PUBLIC catalog command_output common proto stats
  PRIVATE ZLIB::ZLIB nlohmann_json::nlohmann_json)

boardbench_program(boardbench-agent
  SOURCES ${program_sources}
  DEPS agent_core proto_grpc CLI11::CLI11 common_json)

boardbench_program(boardbench-reaper SOURCES reaper_main.cc)
