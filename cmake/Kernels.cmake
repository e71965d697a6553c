# Builds one source file once for each instruction set, for one program.
#
# The linker keeps a single copy of each inline function and template, std::'s
# too, and might pick one that was compiled for AVX-512. So each build is first
# linked on its own, and all its symbols but the ForIsa functions are made
# local.

set(BOARDBENCH_KERNEL_OPTIONS
  # Eigen's fast square root is an approximation.
  -DEIGEN_FAST_MATH=0 -DEIGEN_NO_IO
  # Eigen's packet types lose an attribute in template arguments, harmlessly.
  -Wno-ignored-attributes)

# boardbench_kernel(TARGET SOURCE ISA FLAGS...): adds one build to TARGET. ISA
# names a member of the Isa enumeration.
function(boardbench_kernel target source isa)
  string(TOLOWER kernels_${isa} name)
  add_library(${name} OBJECT ${source})
  target_link_libraries(${name} PRIVATE boardbench_options Eigen3::Eigen)
  target_include_directories(${name} PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
  target_compile_definitions(${name} PRIVATE BOARDBENCH_ISA=k${isa})
  target_compile_options(${name} PRIVATE ${ARGN} ${BOARDBENCH_KERNEL_OPTIONS}
    $<IF:$<CONFIG:Sanitize,Draft>,-O1,-O3>
    # GCC 12 misreads its own _mm512_undefined_ps (GCC bug 105593). clang-tidy
    # sees these options too, and does not know the last.
    -Wno-uninitialized -Wno-unknown-warning-option
    $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>)
  set_target_properties(${name} PROPERTIES
    INTERPROCEDURAL_OPTIMIZATION OFF UNITY_BUILD OFF)

  set(sealed ${CMAKE_CURRENT_BINARY_DIR}/${name}.o)
  add_custom_command(OUTPUT ${sealed}
    COMMAND ${CMAKE_LINKER} -r --force-group-allocation
            $<TARGET_OBJECTS:${name}> -o ${sealed}
    # GCC's "unique" symbols can be made local only once they are weak.
    COMMAND ${CMAKE_OBJCOPY} --wildcard --weaken-symbol=*boardbench*
            --weaken-symbol=*Eigen* ${sealed}
    COMMAND ${CMAKE_OBJCOPY} --wildcard --keep-global-symbol=*6Kernel6ForIsaI*EES1_v
            ${sealed}
    DEPENDS ${name} $<TARGET_OBJECTS:${name}>
    VERBATIM)
  target_sources(${target} PRIVATE ${sealed})
endfunction()

# boardbench_kernels(TARGET SOURCE): adds every build for the target processor.
function(boardbench_kernels target source)
  if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64)$")
    boardbench_kernel(${target} ${source} Sse2 -march=x86-64)
    boardbench_kernel(${target} ${source} Avx2 -march=x86-64 -mavx2 -mfma)
    boardbench_kernel(${target} ${source} Avx512 -march=x86-64 -mfma -mavx512f
                      -mavx512dq -mavx512vl)
  elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "^(aarch64|arm64)$")
    boardbench_kernel(${target} ${source} Neon -march=armv8-a)
  else()
    message(FATAL_ERROR
      "boardbench has kernels for x86-64 and aarch64, not ${CMAKE_SYSTEM_PROCESSOR}")
  endif()
endfunction()
