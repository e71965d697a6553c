target_sources(catalog_archive PRIVATE spec.cc)

boardbench_library(adapter SOURCES adapter.cc PUBLIC catalog)
target_include_directories(adapter PRIVATE ${CMAKE_CURRENT_BINARY_DIR})

file(GLOB modules CONFIGURE_DEPENDS ../adapters/*.py)
set(declarations "")
set(entries "")
foreach(module IN LISTS modules)
  cmake_path(GET module STEM stem)
  string(REPLACE "__" "" symbol "kAdapter_${stem}")
  boardbench_embed(adapter ${module} ${symbol})
  string(APPEND declarations "extern const std::string_view ${symbol};\n")
  string(APPEND entries "{\"${stem}.py\", &boardbench::embedded::${symbol}},\n")
endforeach()
file(CONFIGURE OUTPUT adapter_files.inc CONTENT
"namespace boardbench::embedded {\n${declarations}}
constexpr std::pair<const char*, const std::string_view*> kAdapterFiles[] = {
${entries}};\n")
