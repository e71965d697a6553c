# What is installed beside the programs. `./dev dist` packs this component too.

set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME data)

install(FILES LICENSE TYPE DOC)
install(FILES README.md CHANGELOG.md TYPE DOC)
install(DIRECTORY docs suites TYPE DOC)
if(TARGET boardbench)
  add_custom_command(OUTPUT boardbench.1
    COMMAND boardbench __manual > boardbench.1 DEPENDS boardbench)
  add_custom_target(manual_page ALL DEPENDS boardbench.1)
  add_dependencies(programs manual_page)
  add_dependencies(portable_coordinator manual_page)
  install(FILES ${PROJECT_BINARY_DIR}/boardbench.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
endif()

set(share ${CMAKE_INSTALL_DATADIR})
install(FILES deploy/completion/boardbench.bash
        DESTINATION ${share}/bash-completion/completions RENAME boardbench)
install(FILES deploy/completion/boardbench.fish
        DESTINATION ${share}/fish/vendor_completions.d)
install(FILES deploy/completion/_boardbench
        DESTINATION ${share}/zsh/vendor-completions)
# systemd looks here, unlike in lib/, under ~/.local as well as under /usr.
install(DIRECTORY deploy/systemd/ DESTINATION ${share}/systemd/user
        FILES_MATCHING PATTERN "boardbench-*")
install(FILES deploy/systemd/units.env DESTINATION ${share}/boardbench)
# The Ansible role has a link to the installer.
install(DIRECTORY deploy/roles deploy/installer DESTINATION ${share}/boardbench)
install(DIRECTORY deploy/monitoring DESTINATION ${share}/boardbench)

# The coordinator looks for the bundles from the folder of its programs.
install(CODE "
  set(bundles_from \"${PROJECT_SOURCE_DIR}/dist\")
  set(programs_to \"${CMAKE_INSTALL_BINDIR}\")")
install(SCRIPT cmake/InstallBundles.cmake)
