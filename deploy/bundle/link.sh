#!/usr/bin/env bash
# link.sh COMPILER ARGS...: runs a link command with static archives in place of
# the shared libraries that it names, except glibc's.
#
# CMake ties each imported target to one file. Changing the command instead lets
# the ordinary and the portable programs share their objects and dependencies.
set -euo pipefail

command=() archives=()
for argument in "$@"; do
  case $argument in
    */libc.so | */libm.so | -Wl,-rpath*) ;;
    # Debian has no archive of it; CMakeLists.txt compiles its headers instead.
    */libtomlplusplus.so) ;;
    *.so | *.so.[0-9]*) archives+=("${argument%.so*}.a") ;;
    *) command+=("$argument") ;;
  esac
done

# glibc warns of each look-up that might load a module; see own_resolver.cc.
{ "${command[@]}" -Wl,--start-group "${archives[@]}" -Wl,--end-group 2>&1; } |
  sed -e '/: in function `[^ ]*.:$/d' -e '/in statically linked applications requires at runtime/d' >&2
