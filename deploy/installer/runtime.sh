# shellcheck shell=sh
# Model runtimes for the agent's own use. A stock board may have neither pip nor
# venv, so wheels are only unpacked, into PREFIX/python/TAG/RUNTIME, where TAG
# is the interpreter's (cpython-36). The adapters look there first.

# agent_python ARGUMENT...: as the agent would run it, and never as root.
agent_python() {
  # shellcheck disable=SC2016
  set -- sh -c "$(agent_environment)"'
exec "${BOARDBENCH_PYTHON:-python3}" "$@"' python "$@"
  if [ "$LAYOUT" = system ]; then set -- runuser -u "$ACCOUNT" -- "$@"; fi
  (cd / && exec timeout 300 "$@") </dev/null 7<&- 8<&- 9<&-
}

# Loads the runtime, with any further arguments first on the path, and prints
# CPU or GPU, its name and its version. All but LiteRT are named as their package.
LOAD_RUNTIME='
import importlib, sys
sys.path[:0] = sys.argv[2:]
import numpy
if sys.argv[1] != "litert":
    package = importlib.import_module(sys.argv[1])
else:
    from importlib.machinery import PathFinder
    names = ("tflite_runtime", "ai_edge_litert")
    found = [n for folder in sys.path for n in names if PathFinder.find_spec(n, [folder])]
    package = importlib.import_module((found or names)[0])
    importlib.import_module(package.__name__ + ".interpreter")
device = package.get_device() if hasattr(package, "get_device") else "CPU"
print(device, package.__name__, getattr(package, "__version__", ""))'

# Its arguments are a folder and the wheels.
UNPACK_WHEELS='
import re, shutil, sys, zipfile
wheels = [zipfile.ZipFile(path) for path in sys.argv[2:]]
needed = sum(entry.file_size for wheel in wheels for entry in wheel.infolist())
if needed > shutil.disk_usage(sys.argv[1]).free:
    sys.exit("its disk lacks room for %d MiB" % (needed >> 20))
for wheel in wheels:
    for entry in wheel.infolist():
        entry.filename = re.sub(r"^[^/]+\.data/(pure|plat)lib/(?=.)", "", entry.filename)
        wheel.extract(entry, sys.argv[1])'

has_libedgetpu() { ldconfig -p 2>/dev/null | grep -q 'libedgetpu\.so\.1 '; }

find_python() {
  [ -L "$PREFIX/good" ] || fail "no agent was deployed there; run \`boardbench deploy\`"
  choose_account
  found=$(agent_python -c '
import sys
assert sys.version_info >= (3, 6), "this is Python %d.%d" % sys.version_info[:2]
print("%d.%d" % sys.version_info[:2] + " " + sys.implementation.cache_tag)') ||
    fail "it has no Python 3.6 or newer; install one there, or name one with --python"
  PYTHON_VERSION=${found% *}
  PACKAGES=$PREFIX/python/${found#* }
}

# The board's own runtime is worth keeping if it is tied to its accelerator.
describe_python() {
  find_python
  say fact python "$PYTHON_VERSION"
  say fact glibc "$(getconf GNU_LIBC_VERSION | cut -d ' ' -f 2)"
  if has_libedgetpu; then say fact libedgetpu yes; else say fact libedgetpu no; fi
  own=$(agent_python -c "$LOAD_RUNTIME" "$RUNTIME" 2>/dev/null | tail -n 1)
  if [ "${own%% *}" = GPU ]; then
    say fact own "${own#* }, which uses its GPU"
  elif [ -n "$own" ] && [ "$RUNTIME" = litert ] && has_libedgetpu; then
    say fact own "${own#* }, which goes with its libedgetpu"
  else
    say fact own
  fi
}

# load_runtime FOLDER
load_runtime() { loaded=$(agent_python -c "$LOAD_RUNTIME" "$RUNTIME" "$1" 2>&1); }

stage_runtime() {
  mkdir -p "$STAGE/wheels" "$STAGE/new" "$PACKAGES"
  for wheel in $WHEELS; do
    receive "${wheel#*:}" "$STAGE/wheels/${wheel#*:}"
    [ "$(digest <"$STAGE/wheels/${wheel#*:}")" = "${wheel%%:*}" ] ||
      fail "${wheel#*:} was damaged on its way there; deploy again"
  done
  if [ "$LAYOUT" = system ]; then chown "$ACCOUNT" "$STAGE/new"; fi
  unpacked=$(agent_python -c "$UNPACK_WHEELS" "$STAGE/new" "$STAGE"/wheels/* 2>&1) ||
    fail "the wheels could not be unpacked in $PREFIX: $(printf '%s\n' "$unpacked" | tail -n 1)"
  # Loading it also compiles it, which the agent's own account could not do later.
  load_runtime "$STAGE/new" ||
    fail "$RUNTIME does not load there ($(printf '%s\n' "$loaded" | tail -n 1));" \
      "give --wheels a folder with ones that suit the board, and what they depend on"
  if [ "$LAYOUT" = system ] && [ -z "$RUN_AS" ]; then chown -hR 0:0 "$STAGE/new"; fi
  chmod -R a+rX "$STAGE/new"
  rm -f "$STAGE/new/wheels.txt"
  echo "$WHEELS" >"$STAGE/new/wheels.txt"
}

install_runtime() {
  case $RUNTIME in '' | *[!a-z0-9_]*) fail "there is no runtime \"$RUNTIME\"" ;; esac
  find_python
  if [ "$(cat "$PACKAGES/$RUNTIME/wheels.txt" 2>/dev/null)" = "$WHEELS" ] && load_runtime "$PACKAGES/$RUNTIME"; then
    say step "it has ${loaded##*PU } already"
    say fact runtime unchanged
    return
  fi
  say fact runtime installed
  [ -z "$DRY_RUN" ] || return 0
  claim
  STAGE=$PREFIX/python/stage
  trap 'rm -rf "$STAGE"' EXIT
  rm -rf "$STAGE"
  stage_runtime
  pause_jobs
  if [ -e "$PACKAGES/$RUNTIME" ]; then mv "$PACKAGES/$RUNTIME" "$STAGE/old"; fi
  mv "$STAGE/new" "$PACKAGES/$RUNTIME"
  say step "installed ${loaded##*PU } in $PACKAGES"
  if [ "$RUNTIME" = litert ] && has_libedgetpu && [ ! -d "$PACKAGES/litert/tflite_runtime-2.5.0.post1.dist-info" ]; then
    say step "note: the Edge TPU works only if its libedgetpu was built for that version"
  fi
}
