# Run by `cmake --install`: the bundles that exist by then, with their checksums.

cmake_path(ABSOLUTE_PATH programs_to BASE_DIRECTORY "${CMAKE_INSTALL_PREFIX}")
cmake_path(SET bundles_to NORMALIZE "${programs_to}/../share/boardbench")

set(checksums "")
foreach(arch aarch64 x86_64)
  set(name boardbench-agent-${arch}.tar.gz)
  if(NOT EXISTS "${bundles_from}/${name}")
    message(STATUS "No bundle for ${arch} boards: to deploy to them, run "
                   "`./dev dist ${arch}` and install again")
    continue()
  endif()
  file(INSTALL "${bundles_from}/${name}" DESTINATION "${bundles_to}")
  file(SHA256 "${bundles_from}/${name}" digest)
  string(APPEND checksums "${digest}  ${name}\n")
endforeach()

if(checksums)
  file(WRITE "$ENV{DESTDIR}${bundles_to}/SHA256SUMS" "${checksums}")
  file(CHMOD "$ENV{DESTDIR}${bundles_to}/SHA256SUMS"
       PERMISSIONS OWNER_READ OWNER_WRITE GROUP_READ WORLD_READ)
  list(APPEND CMAKE_INSTALL_MANIFEST_FILES "${bundles_to}/SHA256SUMS")
endif()
