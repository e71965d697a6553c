# generate(NAME cpp|grpc OUT_VAR): runs protoc on NAME.proto.
function(generate name kind out_var)
  set(suffix pb)
  set(plugin "")
  if(kind STREQUAL grpc)
    set(suffix grpc.pb)
    set(plugin --plugin=protoc-gen-grpc=${GRPC_CPP_PLUGIN})
  endif()
  set(stem ${PROJECT_BINARY_DIR}/generated/proto/${name}.${suffix})
  add_custom_command(OUTPUT ${stem}.cc ${stem}.h
    COMMAND protobuf::protoc -I ${PROJECT_SOURCE_DIR} ${plugin}
            --${kind}_out=${PROJECT_BINARY_DIR}/generated
            ${CMAKE_CURRENT_SOURCE_DIR}/${name}.proto
    DEPENDS ${name}.proto
    VERBATIM)
  set(${out_var} ${${out_var}} ${stem}.cc PARENT_SCOPE)
endfunction()

file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/generated)
foreach(name job profile runner)
  generate(${name} cpp runner_sources)
endforeach()
foreach(name device event agent journal record power)
  generate(${name} cpp message_sources)
endforeach()
generate(agent grpc service_sources)
generate(health cpp service_sources)
generate(health grpc service_sources)

# Lets code compile while the messages do.
add_custom_target(proto_generated DEPENDS ${runner_sources} ${message_sources})
add_library(proto_headers INTERFACE)
add_dependencies(proto_headers proto_generated)
target_include_directories(proto_headers SYSTEM INTERFACE ${PROJECT_BINARY_DIR}/generated)

add_library(proto STATIC ${runner_sources} ${message_sources})
target_link_libraries(proto PUBLIC proto_headers protobuf::libprotobuf)

add_library(proto_grpc STATIC ${service_sources})
target_link_libraries(proto_grpc PUBLIC proto PkgConfig::GRPC)
target_compile_options(proto_grpc PRIVATE $<$<CONFIG:Release>:-O1>)

# protoc gives each file's tables the same private names, so in a unit each gets
# a suffix. The runner's messages have a unit of their own, as it registers all
# that it links each time that it starts.
set_target_properties(proto PROPERTIES
  UNITY_BUILD_MODE GROUP
  UNITY_BUILD_UNIQUE_ID UNIT_PART
  UNITY_BUILD_CODE_BEFORE_INCLUDE "#include \"${CMAKE_CURRENT_SOURCE_DIR}/private_names.inc\"")
set_source_files_properties(${runner_sources} PROPERTIES UNITY_GROUP runner)
set_source_files_properties(${message_sources} PROPERTIES UNITY_GROUP others)
