boardbench_folder(agent/process USES common/os)
boardbench_folder(agent/storage USES agent/process common/pki LIBRARIES ZLIB::ZLIB)
boardbench_folder(agent/board USES common/os)
boardbench_folder(agent/board/families COLD REGISTERS USES agent/board)
boardbench_folder(agent/board/power COLD USES agent/board/families agent/process)
boardbench_folder(agent/rounds
  USES agent/storage common/json common/rpc common/stats workloads/command
  LIBRARIES workload_specs)
boardbench_folder(agent/scripts USES agent/rounds)
boardbench_folder(agent/telemetry USES agent/board/power agent/rounds)
boardbench_folder(agent/queue USES agent/board agent/rounds)
boardbench_folder(agent/jobs USES agent/queue)
boardbench_folder(agent/service COLD USES agent/jobs LIBRARIES proto_grpc)
boardbench_folder(agent COLD USES agent/scripts agent/service agent/telemetry)

# Its times compare across builds only if all are optimised alike.
set_source_files_properties(rounds/reference_kernel.cc PROPERTIES
  COMPILE_OPTIONS -O3 SKIP_PRECOMPILE_HEADERS ON)

boardbench_program(boardbench-agent SOURCES main.cc DEPS agent CLI11::CLI11)
boardbench_program(boardbench-reaper SOURCES process/reaper_main.cc)
