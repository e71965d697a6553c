# shellcheck shell=bash
# `./dev dist`: the agent's bundles and the coordinator's packages, into dist/.

: "${root:?}"
# shellcheck source=tools/sysroot.sh
source "$root/tools/sysroot.sh"
# shellcheck source=tools/licences.sh
source "$root/tools/licences.sh"

ARCHES=(x86_64 aarch64)
HOST_ARCH=$(uname -m)
STAGE=$root/build/stage
# All that a host's library may ask of glibc. The host's own copies would need
# the private symbols of the host's libc.
GLIBC_LIBRARIES=(libc.so.6 libm.so.6 libdl.so.2 libpthread.so.0 librt.so.1 libutil.so.1
  libanl.so.1 libresolv.so.2 libnsl.so.1)
# Fixed, for the same bytes every time; and early, because tar complains of the
# future and a board's clock may say 1970.
FILE_TIME=1

build_dir() { if [[ $1 == "$HOST_ARCH" ]]; then echo "$root/build"; else echo "$root/build/$1"; fi; }
sysroot_of() { [[ $1 == "$HOST_ARCH" ]] || echo "$root/build/sysroot-$1"; }

# build_portable ARCH TARGET
build_portable() {
  local build sysroot output
  build=$(build_dir "$1") sysroot=$(sysroot_of "$1")
  if [[ -z $sysroot ]]; then
    # Whichever preset configured it: changing that would compile everything again.
    [[ -f $build/build.ninja ]] || configure release
  else
    install_packages "g++-${1/_/-}-linux-gnu"
    fetch_sysroot "$1" "$sysroot" "${AGENT_LIBRARIES[@]}"
    # Packages keep their files' dates, so ninja cannot tell that they are new.
    if [[ ! $build/build.ninja -nt $sysroot/wanted.txt ]]; then
      rm -rf "$build"
      output=$(cmake -G Ninja -S "$root" -B "$build" --toolchain "$root/cmake/Cross.cmake" \
        -DBOARDBENCH_ARCH="$1" -DCMAKE_SYSROOT="$sysroot" 2>&1) || fail "CMake failed:"$'\n'"$output"
    fi
  fi
  cmake --build "$build" --target "$2" --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(build_jobs)}" >&2
}

# stage_programs ARCH TREE [PROGRAM...]: the agent's programs, and dynamic PROGRAMs.
stage_programs() {
  local built glibc loader name private=$2/libexec/boardbench
  built=$(build_dir "$1")/portable glibc=$(sysroot_of "$1")/lib/$1-linux-gnu
  loader=$(basename "$glibc"/ld-linux-*.so.?)
  mkdir -p "$2/bin" "$private/loader"
  cp "$built"/boardbench-{agent,reaper} "$2/bin/"
  for name in "$loader" "${GLIBC_LIBRARIES[@]}"; do cp "$glibc/$name" "$private/"; done
  for name in boardbench-runner "${@:3}"; do
    cp "$built/launcher" "$2/bin/$name"
    cp "$built/$name" "$private/"
    ln -s "../$loader" "$private/loader/$name"
  done
}

# list_checksums PROGRAM TREE
list_checksums() { (cd "$2" && find . -type f -printf '%P\0' | sort -z | xargs -0 "$1"); }

# Gives a tree its checksums, and modes that do not depend on the umask.
seal() {
  list_checksums sha256sum "$1" >"$1.sums"
  mv "$1.sums" "$1/SHA256SUMS"
  chmod -R u=rwX,go=rX,a-s "$1"
}

write_tarball() {
  tar --create --format=gnu --sort=name --mtime="@$FILE_TIME" --owner=0 --group=0 --numeric-owner \
    --directory "$(dirname "$1")" "$(basename "$1")" | gzip --no-name >"$2"
}

write_deb() {
  local package=$STAGE/deb
  rm -rf "$package"
  mkdir -p "$package/DEBIAN"
  cp -a "$1" "$package/usr"
  rm "$package/usr/SHA256SUMS"
  cp "$root/LICENSE" "$package/usr/share/doc/boardbench/copyright"
  find "$package/usr" -path '*/man/man?/*' -type f -exec gzip --no-name --best {} +
  list_checksums md5sum "$package/usr" | sed 's|  |  usr/|' >"$package/DEBIAN/md5sums"
  sed -e "s/@VERSION@/$(release)/" -e "s/@ARCH@/$(debian_arch "$HOST_ARCH")/" \
    -e "s/@SIZE@/$(find "$package/usr" -type f -printf '%s\n' | awk '{ n += $1 } END { print int(n / 1024) }')/" \
    "$root/deploy/bundle/control.in" >"$package/DEBIAN/control"
  chmod -R u=rwX,go=rX,a-s "$package"
  SOURCE_DATE_EPOCH=$FILE_TIME dpkg-deb --root-owner-group -Zgzip -z6 --build "$package" "$2" >/dev/null
  rm -rf "$package"
}

# pack WRITER TREE NAME: makes dist/NAME, unless it was made from the same files.
pack() {
  local file=$root/dist/$3 stamp=$STAGE/$3.stamp
  local inputs=("$2/SHA256SUMS" "$root/tools/dist.sh" "$root/deploy/bundle/control.in" "$file")
  [[ -f $file ]] && cat "${inputs[@]}" | cksum | cmp -s - "$stamp" && return 0
  # Whoever is reading the old file never sees half of the new one.
  "$1" "$2" "$root/dist/.$3"
  mv "$root/dist/.$3" "$file"
  cat "${inputs[@]}" | cksum >"$stamp"
  say "made dist/$3 ($(stat --format=%s "$file" | numfmt --to=si --format=%.1f)B)"
}

make_bundle() {
  local name=boardbench-agent-$1
  local tree=$STAGE/$name
  build_portable "$1" portable_agent
  rm -rf "$tree"
  stage_programs "$1" "$tree"
  cp "$root/LICENSE" "$tree/"
  add_licences "$tree/licences" "$(sysroot_of "$1")"
  seal "$tree"
  pack write_tarball "$tree" "$name.tar.gz"
}

release() { sed -n 's/^CMAKE_PROJECT_VERSION:STATIC=//p' "$root/build/CMakeCache.txt"; }

make_packages() {
  build_portable "$HOST_ARCH" portable_coordinator
  local name
  name=boardbench-$(release)-$HOST_ARCH
  local tree=$STAGE/$name
  rm -rf "$tree"
  stage_programs "$HOST_ARCH" "$tree" boardbench
  DESTDIR='' cmake --install "$root/build" --component data --prefix "$tree" >/dev/null
  add_licences "$tree/share/doc/boardbench/licences" "" "${COORDINATOR_LIBRARIES[@]}"
  seal "$tree"
  pack write_tarball "$tree" "$name.tar.gz"
  pack write_deb "$tree" "boardbench_$(release)_$(debian_arch "$HOST_ARCH").deb"
}

write_checksums() {
  cd "$root/dist" || exit
  find . -name 'boardbench*' -printf '%P\0' | sort -z | xargs -0r sha256sum >.SHA256SUMS
  mv .SHA256SUMS SHA256SUMS
}

# make_dist [ARCH...]: those bundles; by default all, and the packages.
make_dist() (
  local arch
  for arch in "$@"; do
    [[ " ${ARCHES[*]} " == *" $arch "* ]] || fail "there is no bundle \"$arch\"; choose from: ${ARCHES[*]}"
  done
  command -v dpkg-query >/dev/null || fail "bundles are made from Debian's packages; build them on Debian 12"
  install_packages "${RUN_PACKAGES[@]}"
  export LC_ALL=C
  unset TAR_OPTIONS GZIP
  mkdir -p "$STAGE" "$root/dist"
  exec {lock}>"$STAGE/lock"
  flock "$lock"
  # Also after a failure, which may have left one bundle new and one old.
  trap write_checksums EXIT
  for arch in "${@:-${ARCHES[@]}}"; do make_bundle "$arch"; done
  (($# > 0)) || make_packages
)
