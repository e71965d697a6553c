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
foreach(name job runner device event agent journal record power)
  generate(${name} cpp message_sources)
endforeach()
generate(agent grpc service_sources)
generate(health cpp service_sources)
generate(health grpc service_sources)

# Lets code compile while the messages do.
add_custom_target(proto_generated DEPENDS ${message_sources})
add_library(proto_headers INTERFACE)
add_dependencies(proto_headers proto_generated)
target_include_directories(proto_headers SYSTEM INTERFACE ${PROJECT_BINARY_DIR}/generated)

add_library(proto STATIC ${message_sources})
target_link_libraries(proto PUBLIC proto_headers protobuf::libprotobuf)

add_library(proto_grpc STATIC ${service_sources})
target_link_libraries(proto_grpc PUBLIC proto PkgConfig::GRPC)
target_compile_options(proto_grpc PRIVATE $<$<CONFIG:Release>:-O1>)

# protoc gives each file's tables the same private names.
set_target_properties(proto proto_grpc PROPERTIES UNITY_BUILD OFF)
