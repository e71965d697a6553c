# shellcheck shell=bash
# Installing and building, for ./dev. Everything here prints to stderr.

: "${root:?}"

RUN_PACKAGES=(
  g++ clang-14 cmake ninja-build pkgconf ccache
  libgrpc++-dev libre2-dev protobuf-compiler-grpc libprotobuf-dev protobuf-compiler
  libabsl-dev libssl-dev zlib1g-dev libeigen3-dev libboost-dev
  libsqlitecpp-dev libsqlite3-dev libtomlplusplus-dev libcli11-dev
  rapidjson-dev libkainjow-mustache-dev libutfcpp-dev libflatbuffers-dev libstb-dev
  libwebp-dev libexif-dev libdragonbox-dev
)
TEST_PACKAGES=(libgtest-dev libgmock-dev libboost-context-dev nlohmann-json3-dev python3 python3-venv)
# The tests that use these skip without them.
OPTIONAL_TEST_PACKAGES=(g++-aarch64-linux-gnu qemu-user-static libfaketime)
OPTIONAL_TEST_PACKAGES+=(curl openssh-client iproute2 openssl ansible-core zsh fish mandoc git)
# The report is tested in a real browser.
OPTIONAL_TEST_PACKAGES+=(chromium)
# The bus for the test hosts, without the `dbus` package, which would start one here.
OPTIONAL_TEST_PACKAGES+=(dbus-daemon dbus-system-bus-common)
# Installing these would start daemons, so they are only unpacked, for the test hosts.
HOST_PACKAGES=(openssh-server libwrap0 sudo cron)
# shellcheck disable=SC2034  # Used by ./dev.
BENCH_PACKAGES=(likwid libbenchmark-dev chromium hyperfine pssh)

RUNTIME_REQUIREMENTS=tools/requirements-runtimes.txt
OPENVINO_REQUIREMENTS=tools/requirements-openvino.txt
ML_REQUIREMENTS=("$RUNTIME_REQUIREMENTS" "$OPENVINO_REQUIREMENTS" tools/requirements-ml.txt)

say() { echo "dev: $*" >&2; }

fail() {
  say "$@"
  exit 1
}

missing_packages() {
  local installed package
  installed=$(dpkg-query --show --showformat '${db:Status-Status} ${Package}\n' "$@" 2>/dev/null || true)
  for package in "$@"; do
    grep -qxF "installed $package" <<<"$installed" || echo "$package"
  done
}

# Returns non-zero, having said why, if something stays missing.
try_to_install() {
  if ! command -v dpkg-query >/dev/null; then
    say "this is not Debian, so nothing is installed; the build needs the equivalents of: $*"
    return 0
  fi
  local missing as_root=()
  mapfile -t missing < <(missing_packages "$@")
  ((${#missing[@]} > 0)) || return 0
  if ((EUID != 0)); then
    say "these packages are missing, so sudo is needed: ${missing[*]}"
    # Without a terminal nobody can type a password.
    if [[ -t 0 ]]; then as_root=(sudo); else as_root=(sudo -n); fi
    if ! command -v sudo >/dev/null || ! "${as_root[@]}" true; then
      say "no root here; ask an administrator to run: apt-get install ${missing[*]}"
      return 1
    fi
  fi
  say "installing ${missing[*]}"
  local apt=("${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300)
  # One dead third-party source need not stop the installation.
  "${apt[@]}" update >&2 || true
  "${apt[@]}" install --yes --no-install-recommends "${missing[@]}" >&2
}

install_packages() {
  try_to_install "$@" || fail "cannot go on without those packages"
}

# install_deploy_tools ARGS: what `boardbench deploy ARGS` will call.
install_deploy_tools() {
  command -v ssh >/dev/null || install_packages openssh-client
  if [[ " $* " == *" --inventory"[\ =]* ]] && ! command -v ansible-inventory >/dev/null; then
    install_packages ansible-core
  fi
  if [[ " $* " == *" --with"[\ =]* ]] && ! "${BOARDBENCH_PYTHON:-python3}" -m pip --version &>/dev/null; then
    install_packages python3-pip
  fi
}

# install_downloader ARGS: for the suites with models, and for `models fetch`.
install_downloader() {
  [[ " $* " != *" vision "* && " $* " != *" selftest "* && ${1:-} != fetch ]] || command -v curl >/dev/null ||
    try_to_install curl || say "models can be taken only from a folder"
}

# install_python_packages NAME REQUIREMENTS: into the environment build/NAME.
install_python_packages() {
  local venv=$root/build/$1 requirements=$root/$2
  cmp -s "$requirements" "$venv/installed.txt" && return 0
  say "installing the Python packages of $2 into build/$1"
  python3 -m venv --clear "$venv" >&2
  "$venv/bin/python" -m pip install --quiet --disable-pip-version-check -r "$requirements" >&2
  cp "$requirements" "$venv/installed.txt"
}

# install_ml_packages REQUIREMENTS...: adds them to build/ml-venv. Byte-compiling
# all of TensorFlow takes longer than installing it, and little of it is ever imported.
install_ml_packages() {
  local venv=$root/build/ml-venv file wanted=() stale=
  for file in "$@"; do
    wanted+=(-r "$root/$file")
    cmp -s "$root/$file" "$venv/${file##*/}" || stale=1
  done
  [[ -n $stale ]] || return 0
  install_packages python3 python3-venv
  say "installing the Python packages of $* into build/ml-venv"
  [[ -x $venv/bin/python ]] || python3 -m venv --clear "$venv" >&2 || return
  "$venv/bin/python" -m pip install --quiet --disable-pip-version-check --no-compile "${wanted[@]}" >&2 || return
  for file in "$@"; do cp "$root/$file" "$venv/"; done
}

# use_ml_python REQUIREMENTS...: unless the user chose an interpreter.
use_ml_python() {
  [[ -z ${BOARDBENCH_PYTHON:-} ]] || return 0
  if install_ml_packages "$@"; then
    export BOARDBENCH_PYTHON=$root/build/ml-venv/bin/python
  else
    say "going on with python3 as it is"
  fi
}

# runs_a_model ARGS: whether `boardbench run ARGS` has an inference case to measure.
runs_a_model() {
  local argument found=1
  for argument in "$@"; do
    case ${argument,,} in
      --) break ;;
      --dry-run | --help | -h) return 1 ;;
      vision | selftest | *.tflite | *.onnx | *.ort | *.xml | *backend=*) found=0 ;;
      # Without NUL bytes, UTF-16 reads like the rest.
      *) if [[ -f $argument ]] && grep -qaE "[\"']inference[\"']" < <(tr -d '\0' <"$argument"); then found=0; fi ;;
    esac
  done
  return $found
}

# asks_for_openvino ARGS: it is large, and no .onnx or .tflite goes to it unasked.
asks_for_openvino() {
  local argument asking='openvino|processor *=|\.xml\b'
  for argument in "$@"; do
    [[ $argument != selftest ]] && ! grep -qiE "$asking" <<<"$argument" || return 0
    if [[ -f $argument && ${argument,,} == *.toml ]] && grep -qaiE "$asking" < <(tr -d '\0' <"$argument"); then return 0; fi
  done
  return 1
}

# CUDA 13 cannot assemble for a Nano or a Xavier, and Debian's main archive has
# no ptxas at all.
install_old_ptxas() {
  local prefix=$root/build/cuda-12
  [[ ! -x $prefix/bin/ptxas ]] && command -v micromamba >/dev/null || return 0
  say "installing ptxas 12.9 into build/cuda-12"
  micromamba create --yes --quiet --prefix "$prefix" --channel conda-forge cuda-nvcc-tools=12.9 >&2 ||
    say "the tests that need it will skip"
}

# The bundles' tests run on these, and skip without them.
fetch_old_glibc() {
  local arch prefix
  command -v micromamba >/dev/null || return 0
  for arch in x86_64 aarch64; do
    prefix=$root/build/glibc-2.17/$arch
    [[ -d $prefix ]] && continue
    say "fetching glibc 2.17 for $arch from conda-forge"
    micromamba create --quiet --yes --prefix "$prefix" --override-channels --channel conda-forge \
      "sysroot_linux-${arch#x86_}=2.17" >&2 || { rm -rf "$prefix" && return 1; }
  done
}

# The peers of the kernels, and the ARM bundle's kernels for a model of its cores.
prepare_kernel_bench() {
  install_packages llvm-14 llvm-19 binutils-aarch64-linux-gnu
  install_python_packages blas-venv tests/bench/requirements-blas.txt
  fetch_sysroot aarch64 "$root/build/openblas-aarch64" libopenblas-serial-dev
  build_portable aarch64 workloads/kernels_neon.o
}

# llama.cpp, Ollama and a small real model in three quantisations. It needs build/ml-venv.
fetch_language_tools() {
  local folder=$root/build/language package type
  local model=https://huggingface.co/HuggingFaceTB/SmolLM2-135M-Instruct/resolve/main
  [[ ! -d $folder/models && $(uname -m) == x86_64 ]] && command -v micromamba >/dev/null || return 0
  say "fetching llama.cpp, Ollama and SmolLM2-135M-Instruct into build/language"
  rm -rf "$folder" && mkdir -p "$folder/source" "$folder/new" || return
  (cd "$folder/source" &&
    curl --fail --silent --show-error --location --retry 3 --remote-name-all \
      "$model"/{config.json,tokenizer.json,model.safetensors} &&
    sha256sum --check --quiet "$root/tests/e2e/language_model.sha256" >&2) || return
  for package in llama.cpp=9222 ollama=0.24.0; do
    micromamba create --quiet --yes --prefix "$folder/${package%=*}" --override-channels \
      --channel conda-forge "$package=cpu*" >&2 || return
  done
  "$root/build/ml-venv/bin/python" -B "$root/tests/e2e/make_language_model.py" \
    "$folder/source" "$folder/new/f16.gguf" >&2 || return
  for type in q8_0 q4_0; do
    "$folder/llama.cpp/bin/llama-quantize" "$folder/new/f16.gguf" "$folder/new/$type.gguf" $type &>/dev/null || return
  done
  rm -r "$folder/source" && mv "$folder/new" "$folder/models"
}

# unpack_packages NAME PACKAGES...: into build/NAME, without installing them.
unpack_packages() {
  local folder=$root/build/$1 package
  [[ -d $folder ]] && return 0
  say "unpacking ${*:2} into build/$1"
  rm -rf "$folder.new" && mkdir -p "$folder.new/files" || return
  (cd "$folder.new" && apt-get -qq -o APT::Sandbox::User="$(id -un)" download "${@:2}" >&2) || return
  for package in "$folder.new"/*.deb; do dpkg-deb --extract "$package" "$folder.new/files" || return; done
  mv "$folder.new/files" "$folder" && rm -r "$folder.new"
}

unpack_host_tools() { unpack_packages host-tools "${HOST_PACKAGES[@]}"; }

install_test_packages() {
  install_packages "${RUN_PACKAGES[@]}" "${TEST_PACKAGES[@]}"
  try_to_install "${OPTIONAL_TEST_PACKAGES[@]}" || say "the tests that need those will skip"
  # Installing systemd could remove packages that another init system needs.
  command -v systemctl >/dev/null ||
    say "systemd is not installed, so the tests of the agent's system service will skip"
  command -v micromamba >/dev/null ||
    say "micromamba is not installed, so ptxas 12.9, glibc 2.17, Python for ARM, llama.cpp and Ollama are not fetched; the tests that lack them will skip"
}

# No build needs these.
fetch_test_tools() {
  install_old_ptxas
  fetch_old_glibc || say "the tests on an old glibc will skip"
  unpack_host_tools || say "the tests of deploy will skip"
  # Installing it would start a daemon too, but every test host copies build/host-tools.
  unpack_packages prometheus prometheus || say "the tests of Prometheus will skip"
  install_python_packages venv tests/requirements.txt
  install_ml_packages "${ML_REQUIREMENTS[@]}" || fail "cannot test models without those packages"
  fetch_language_tools || say "the tests of language models will skip"
}

prepare_tests() {
  install_test_packages
  fetch_test_tools
}

# A compiler may take a gigabyte, which a small board has not for every core.
build_jobs() {
  local cores gigabytes
  cores=$(nproc)
  gigabytes=$(awk '/^MemAvailable/ { print int($2 / 1048576) }' /proc/meminfo)
  echo $((gigabytes < 1 ? 1 : gigabytes < cores ? gigabytes : cores))
}

configure() {
  local output
  output=$(cd "$root" && cmake --preset "$1" 2>&1) || fail "CMake failed:"$'\n'"$output"
}

# build PRESET
build() {
  configure "$1"
  (cd "$root" && cmake --build --preset "$1" --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(build_jobs)}" >&2)
}

# The parts of a pipeline run at once, and each must succeed and can be interrupted.
build_tests() {
  install_test_packages
  fetch_test_tools >&2 | build test
}
