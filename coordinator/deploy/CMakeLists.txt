boardbench_sources(sources .)
boardbench_library(deploy BATCHED
  SOURCES ${sources}
  PUBLIC coordinator_core
  PRIVATE nlohmann_json::nlohmann_json)

set(installer ${PROJECT_SOURCE_DIR}/deploy/installer)
boardbench_embed(deploy ${installer}/board.sh kInstallerBoard)
boardbench_embed(deploy ${installer}/service.sh kInstallerService)
boardbench_embed(deploy ${installer}/runtime.sh kInstallerRuntime)
boardbench_embed(deploy ${installer}/install.sh kInstallerMain)
