# What a program needs to run under the thread sanitizer. The objects exist in
# every build with tests, for clang-tidy, and are linked only in that one.

if(BOARDBENCH_TESTS)
  foreach(part grpc_handovers thread_options)
    add_library(${part} OBJECT EXCLUDE_FROM_ALL tests/sanitizers/${part}.cc)
    target_link_libraries(${part} PRIVATE boardbench_options)
  endforeach()
  target_compile_definitions(thread_options PRIVATE
    BOARDBENCH_FINDINGS_DIR="${PROJECT_BINARY_DIR}/findings")
endif()

function(boardbench_watch_threads target)
  if(BOARDBENCH_SANITIZE STREQUAL thread)
    target_link_libraries(${target} PRIVATE thread_options)
    if(target MATCHES "^boardbench(-agent)?$")
      target_link_libraries(${target} PRIVATE grpc_handovers)
    endif()
  endif()
endfunction()
