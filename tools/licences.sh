# shellcheck shell=bash
# The licences of what a bundle or package carries.

# The Debian packages whose code is in the agent's programs.
AGENT_LIBRARIES=(
  libc6-dev libgrpc++-dev libgrpc-dev libprotobuf-dev libabsl-dev libssl-dev
  libc-ares-dev libre2-dev zlib1g-dev libeigen3-dev libcli11-dev
  rapidjson-dev libdragonbox-dev libutfcpp-dev
)
# And those that only the coordinator adds.
# shellcheck disable=SC2034  # Used by tools/dist.sh.
COORDINATOR_LIBRARIES=(
  libsqlitecpp-dev libsqlite3-dev libtomlplusplus-dev libkainjow-mustache-dev
  libflatbuffers-dev libstb-dev libwebp-dev libexif-dev
)

# source_of SYSROOT PACKAGE: its source package and version. The host's SYSROOT is empty.
source_of() {
  if [[ -n $1 ]]; then
    awk -v package="$2" '$1 == package { print $2, $3 }' "$1/packages.txt"
  else
    dpkg-query --show --showformat '${source:Package} ${source:Version}\n' "$2:$(dpkg --print-architecture)" 2>/dev/null ||
      dpkg-query --show --showformat '${source:Package} ${source:Version}\n' "$2"
  fi
}

# add_licence FOLDER SYSROOT PACKAGE
add_licence() {
  local source version
  read -r source version < <(source_of "$2" "$3") || fail "cannot tell the licence of $3, which is not installed"
  [[ -f $1/$source.txt ]] && return 0
  cp "$2/usr/share/doc/$3/copyright" "$1/$source.txt"
  echo "  $source=$version" >>"$1/README.txt"
}

# add_licences FOLDER SYSROOT [PACKAGE...]: the agent's, and those of PACKAGEs.
add_licences() {
  local package name
  mkdir -p "$1/common-licenses"
  cp "${root:?}/deploy/bundle/licences.txt" "$1/README.txt"
  for package in "${AGENT_LIBRARIES[@]}" "${@:3}"; do add_licence "$1" "$2" "$package"; done
  # libstdc++ and libgcc come with the compiler.
  add_licence "$1" "" "libstdc++-$(g++ -dumpversion)-dev"
  # Debian's notices leave out the texts that every Debian system has.
  for name in /usr/share/common-licenses/*; do
    if grep -qF "$name" "$1"/*.txt; then cp "$name" "$1/common-licenses/"; fi
  done
}
