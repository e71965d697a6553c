boardbench_library(deploy
  SOURCES askpass.cc board.cc bundles.cc deployment.cc inventory.cc
          private_listener.cc remote_shell.cc ssh.cc targets.cc terminal.cc
          tool.cc tunnel.cc
  PUBLIC coordinator_core
  PRIVATE nlohmann_json::nlohmann_json)

set(installer ${PROJECT_SOURCE_DIR}/deploy/installer)
boardbench_embed(deploy ${installer}/board.sh kInstallerBoard)
boardbench_embed(deploy ${installer}/service.sh kInstallerService)
boardbench_embed(deploy ${installer}/install.sh kInstallerMain)
