boardbench_folder(agent/process COLD USES common/os)
boardbench_folder(agent/storage COLD USES agent/process common/pki LIBRARIES ZLIB::ZLIB)
boardbench_folder(agent/board COLD USES common/os)
boardbench_folder(agent/board/families COLD REGISTERS USES agent/board)
boardbench_folder(agent/board/power COLD USES agent/board/families agent/process)
boardbench_folder(agent/board/capture COLD USES agent/board/families LIBRARIES ${RE2_LIBRARY})
boardbench_folder(agent/rounds
  USES agent/board agent/storage common/json common/rpc common/stats workloads/command
  LIBRARIES workload_specs)
boardbench_folder(agent/scripts COLD USES agent/rounds)
boardbench_folder(agent/telemetry COLD USES agent/board/power agent/rounds)
boardbench_folder(agent/queue COLD USES agent/board agent/rounds)
boardbench_folder(agent/jobs COLD USES agent/queue)
boardbench_folder(agent/service COLD USES agent/board/capture agent/jobs workloads/llm
  LIBRARIES proto_grpc)
boardbench_folder(agent COLD USES agent/scripts agent/service agent/telemetry)

# Its times compare across builds only if all are optimised alike.
set_source_files_properties(rounds/reference_kernel.cc PROPERTIES
  COMPILE_OPTIONS -O3 SKIP_PRECOMPILE_HEADERS ON)

boardbench_program(boardbench-agent SOURCES main.cc DEPS agent CLI11::CLI11)
boardbench_program(boardbench-reaper SOURCES process/reaper_main.cc)
