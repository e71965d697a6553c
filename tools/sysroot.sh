# shellcheck shell=bash
# Debian's libraries for another processor, unpacked into a folder. It needs no
# root, and uses the sources that the system's apt is configured with.

: "${root:?}"

debian_arch() {
  case $1 in
    x86_64) echo amd64 ;;
    aarch64) echo arm64 ;;
  esac
}

# fetch_sysroot ARCH FOLDER PACKAGE...: FOLDER/packages.txt then has the name,
# source package and version of all that was unpacked.
fetch_sysroot() {
  local arch sysroot=$2 packages=("${@:3}") state=$2.apt deb link
  arch=$(debian_arch "$1")
  [[ -f $sysroot/wanted.txt && $(<"$sysroot/wanted.txt") == "${packages[*]}" ]] && return 0
  say "fetching Debian's $arch libraries into ${sysroot#"$root"/}"
  rm -rf "$sysroot" "$state"
  mkdir -p "$sysroot" "$state"/{lists,cache/archives}/partial
  touch "$state/status"
  # The system's hooks tidy the system's own folders.
  printf '#clear %s;\n' APT::Update::{Pre-Invoke,Post-Invoke,Post-Invoke-Success} >"$state/apt.conf"
  local apt=(apt-get -qq -c "$state/apt.conf"
    -o "APT::Architecture=$arch" -o "APT::Architectures=$arch" -o "APT::Sandbox::User=$(id -un)"
    -o "Dir::State::Lists=$state/lists" -o "Dir::State::status=$state/status"
    -o "Dir::State::extended_states=$state/extended_states" -o "Dir::Cache=$state/cache"
    -o Debug::NoLocking=true -o Acquire::Retries=3)
  # One dead third-party source need not stop this.
  "${apt[@]}" update >"$state/update.log" 2>&1 || true
  if ! "${apt[@]}" install --yes --download-only --no-install-recommends "${packages[@]}" >&2; then
    cat "$state/update.log" >&2
    fail "cannot fetch Debian's $arch packages; apt needs a reachable source that is not limited to other architectures"
  fi
  for deb in "$state"/cache/archives/*.deb; do
    dpkg-deb --extract "$deb" "$sysroot"
    # shellcheck disable=SC2016  # dpkg's fields.
    dpkg-deb --show --showformat '${Package} ${source:Package} ${source:Version}\n' "$deb"
  done >"$sysroot/packages.txt"
  # An absolute link would lead to the host's libraries.
  while IFS= read -r -d '' link; do
    ln -sfnr "$sysroot$(readlink "$link")" "$link"
  done < <(find "$sysroot" -type l -lname '/*' -print0)
  rm -rf "$state"
  echo "${packages[*]}" >"$sysroot/wanted.txt"
}
