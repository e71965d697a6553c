boardbench_folder(coordinator/config COLD USES common/os common/table
  LIBRARIES tomlplusplus::tomlplusplus absl::time)
boardbench_folder(coordinator/console COLD USES common/os)
boardbench_folder(coordinator/fleet COLD USES common/rpc coordinator/config)
boardbench_folder(coordinator/lab COLD USES common/pki coordinator/fleet reports/render)

boardbench_folder(coordinator/inputs/gguf COLD USES common/os common/pki workloads/llm)

boardbench_folder(coordinator/suite COLD
  USES common/json common/pki common/stats coordinator/config coordinator/inputs/gguf
       workloads/command workloads/inference
  LIBRARIES workload_specs)
boardbench_embed(coordinator_suite ../suites/quick.toml kQuickSuite)
boardbench_embed(coordinator_suite ../suites/full.toml kFullSuite)
boardbench_embed(coordinator_suite ../suites/selftest.toml kSelftestSuite)
boardbench_embed(coordinator_suite ../suites/vision.toml kVisionSuite)
boardbench_embed(coordinator_suite ../suites/why-is-my-gpu-slow.toml kWhySlowSuite)

boardbench_folder(coordinator/inputs/tables USES common/os common/table workloads/catalog)
file(GLOB readers CONFIGURE_DEPENDS ../workloads/inference/runtimes/*/reader.cc)
boardbench_library(model_readers SOURCES ${readers} DEPS workloads_inference)
boardbench_link_whole(model_readers)
boardbench_cold(model_readers)
boardbench_folder(coordinator/inputs/networks COLD USES common/os workloads/inference
  LIBRARIES model_readers)
boardbench_folder(coordinator/inputs/samples
  USES common/pki common/table coordinator/inputs/networks workloads/catalog
  LIBRARIES PkgConfig::STB PkgConfig::EXIF PkgConfig::WEBP ZLIB::ZLIB)
boardbench_folder(coordinator/inputs/annotations USES common/json coordinator/inputs/samples)

boardbench_folder(coordinator/plan/cases COLD
  USES coordinator/inputs/tables coordinator/suite)
boardbench_folder(coordinator/plan/forms COLD
  USES coordinator/inputs/annotations coordinator/plan/cases reports/analysis/measure
  LIBRARIES ZLIB::ZLIB)
boardbench_folder(coordinator/plan COLD USES coordinator/fleet coordinator/plan/forms)
boardbench_folder(coordinator/revision COLD USES coordinator/console coordinator/plan)

boardbench_folder(coordinator/store USES coordinator/fleet reports/analysis/gate
  LIBRARIES ${SQLITECPP_LIBRARY} SQLite::SQLite3)
boardbench_embed(coordinator_store store/schema.sql kSchema)
boardbench_embed(coordinator_store store/schema_2.sql kSchema2)
boardbench_embed(coordinator_store store/schema_3.sql kSchema3)
boardbench_folder(coordinator/results USES reports/render/document)

boardbench_folder(coordinator/ssh COLD USES coordinator/console coordinator/fleet)
boardbench_folder(coordinator/remote COLD USES coordinator/fleet coordinator/plan/cases)
boardbench_folder(coordinator/transport COLD USES coordinator/remote coordinator/ssh
  LIBRARIES proto_grpc)
boardbench_folder(coordinator/dispatch COLD
  USES coordinator/console coordinator/plan coordinator/remote coordinator/store
       reports/wording)

boardbench_folder(coordinator/deploy COLD
  USES coordinator/lab coordinator/ssh workloads/inference)
set(installer ${PROJECT_SOURCE_DIR}/deploy/installer)
boardbench_embed(coordinator_deploy ${installer}/board.sh kInstallerBoard)
boardbench_embed(coordinator_deploy ${installer}/service.sh kInstallerService)
boardbench_embed(coordinator_deploy ${installer}/runtime.sh kInstallerRuntime)
boardbench_embed(coordinator_deploy ${installer}/install.sh kInstallerMain)

boardbench_folder(coordinator/models COLD
  USES common/pki coordinator/console coordinator/inputs/networks)
boardbench_embed_files(coordinator_models kModelsFiles models/python)

boardbench_folder(coordinator/devices COLD
  USES coordinator/deploy coordinator/transport reports/render/document reports/render/text
       reports/wording/live)
boardbench_folder(coordinator/archive COLD
  USES coordinator/console coordinator/lab coordinator/results coordinator/store
       coordinator/suite reports/render/text)
boardbench_folder(coordinator/runs COLD
  USES coordinator/archive coordinator/devices coordinator/dispatch coordinator/models
       coordinator/revision)

boardbench_folder(coordinator/nightly COLD USES coordinator/runs)

boardbench_folder(coordinator/lookout COLD USES coordinator/archive coordinator/devices)

boardbench_folder(coordinator/metrics COLD USES coordinator/nightly reports/render/prometheus)

boardbench_folder(coordinator/http COLD USES common/os common/pki)

boardbench_folder(coordinator/site COLD
  USES coordinator/http coordinator/lookout coordinator/metrics reports/render/web)

boardbench_folder(coordinator/cli USES coordinator/site)
boardbench_folder(coordinator/cli/commands COLD REGISTERS
  USES coordinator/cli LIBRARIES CLI11::CLI11)
boardbench_layer(coordinator coordinator/cli/commands)
boardbench_program(boardbench SOURCES main.cc DEPS coordinator_cli_commands reports_formats)
