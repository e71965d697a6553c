# Toolchain file for the agent's programs on another processor. `./dev dist`
# passes BOARDBENCH_ARCH (aarch64 or x86_64) and CMAKE_SYSROOT, which it fills
# from Debian's packages.

list(APPEND CMAKE_TRY_COMPILE_PLATFORM_VARIABLES BOARDBENCH_ARCH)
set(triplet ${BOARDBENCH_ARCH}-linux-gnu)

set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR ${BOARDBENCH_ARCH})
set(CMAKE_LIBRARY_ARCHITECTURE ${triplet})
set(CMAKE_C_COMPILER ${triplet}-gcc)
set(CMAKE_CXX_COMPILER ${triplet}-g++)

# The sysroot's glibc has the security updates that the cross compiler's lacks.
set(CMAKE_EXE_LINKER_FLAGS_INIT "-B \"${CMAKE_SYSROOT}/usr/lib/${triplet}\"")
if(BOARDBENCH_ARCH STREQUAL aarch64)
  # The oldest boards' cores, and the largest pages of any kernel.
  set(CMAKE_CXX_FLAGS_INIT "-march=armv8-a -Wno-psabi")
  string(APPEND CMAKE_EXE_LINKER_FLAGS_INIT
         " -mfix-cortex-a53-843419 -Wl,-z,max-page-size=65536")
endif()

# protoc and clang are the host's.
set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
set(CMAKE_FIND_ROOT_PATH_MODE_LIBRARY ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_INCLUDE ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_PACKAGE ONLY)
# CMake looks for pkg-config's libraries under the sysroot by itself, whereas
# PKG_CONFIG_SYSROOT_DIR breaks on a path with a space.
set(ENV{PKG_CONFIG_PATH} "")
set(ENV{PKG_CONFIG_LIBDIR}
    ${CMAKE_SYSROOT}/usr/lib/${triplet}/pkgconfig:${CMAKE_SYSROOT}/usr/share/pkgconfig)
