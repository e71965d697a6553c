add_subdirectory(gate)
add_subdirectory(made_up)

boardbench_sources(sources .)
boardbench_test(reports_test
  SOURCES ${sources}
  DEPS made_up reports_formats reports_render_web nlohmann_json::nlohmann_json)
