# What is installed beside the programs. `./dev dist` packs this component too.

set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME data)

install(FILES LICENSE TYPE DOC)
install(FILES README.md TYPE DOC OPTIONAL)
install(DIRECTORY docs suites TYPE DOC)

# The coordinator looks for the bundles from the folder of its programs.
install(CODE "
  set(bundles_from \"${PROJECT_SOURCE_DIR}/dist\")
  set(programs_to \"${CMAKE_INSTALL_BINDIR}\")")
install(SCRIPT cmake/InstallBundles.cmake)
