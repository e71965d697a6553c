add_subdirectory(stats)

boardbench_sources(sources .)
boardbench_test(common_test SOURCES ${sources} DEPS common_json common_rpc common_table)

set(descriptors ${CMAKE_CURRENT_BINARY_DIR}/protocol.binpb)
file(GLOB protos CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/proto/*.proto)
add_custom_command(OUTPUT ${descriptors}
  COMMAND protobuf::protoc -I ${PROJECT_SOURCE_DIR} --include_imports
          --descriptor_set_out=${descriptors} ${protos}
  DEPENDS ${protos}
  VERBATIM)
target_sources(common_test PRIVATE ${descriptors})
target_compile_definitions(common_test PRIVATE BOARDBENCH_DESCRIPTORS="${descriptors}")
