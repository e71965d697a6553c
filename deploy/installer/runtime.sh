# shellcheck shell=sh
# Model runtimes for the agent's own use. A stock board may have neither pip nor
# venv, so wheels are only unpacked, into PREFIX/python/TAG/RUNTIME, where TAG
# is the interpreter's (cpython-36). The adapters look there first.

PYTHON_PATIENCE_S=300

# agent_python ARGUMENT...: as the agent would run it, and never as root.
agent_python() {
  # shellcheck disable=SC2016
  set -- sh -c "$(agent_environment)"'
exec "${BOARDBENCH_PYTHON:-python3}" "$@"' python "$@"
  if [ "$LAYOUT" = system ]; then set -- runuser -u "$ACCOUNT" -- "$@"; fi
  (cd / && exec timeout $PYTHON_PATIENCE_S "$@") </dev/null 7<&- 8<&- 9<&-
}

# Follows the runtime's proof.py, whose `prove` multiplies four numbers by 0 to 11
# in three rows, and returns "CPU" or "GPU", the package and the answer. Some
# wheels import well and abort later. It leaves a GPU alone: a Jetson whose GPU
# has been used cannot enter some power modes. Any arguments go first on the path.
PROVE_RUNTIME='
import sys
GIVEN, EXPECTED = [[4, -3, 2, 1]], [4, 20, 36]
sys.path[:] = sys.argv[1:] + [folder for folder in sys.path if folder]
import numpy
device, package, answer = prove(numpy.array(GIVEN, "float32"))
answer = [float(number) for number in answer[0]]
if answer != EXPECTED:
    sys.exit("it answered %s where %s is right" % (answer, EXPECTED))
print("\nproved", device, package.__name__, getattr(package, "__version__", "").partition("-")[0])'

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

# prove_runtime [FOLDER]: sets PROVED, or else FAULT.
prove_runtime() {
  code=0
  proof=$("$PREFIX/good/bundle/bin/boardbench-runner" --proof "$RUNTIME" 2>/dev/null </dev/null) ||
    proof="raise ModuleNotFoundError('the agent there has no proof of $RUNTIME; deploy it again')"
  said=$(agent_python -c "$proof$PROVE_RUNTIME" "$@" 2>&1) || code=$?
  PROVED=$(printf '%s\n' "$said" | sed -n 's/^proved //p')
  FAULT=$(printf '%s\n' "$said" | grep -vE '^(proved |timeout: |Aborted|Illegal|Segmentation|$)' | tail -n 1)
  if [ $code = 124 ]; then
    FAULT="it gave no answer in $PYTHON_PATIENCE_S s"
  elif [ $code -gt 128 ]; then
    FAULT="it died of SIG$(kill -l $code)${FAULT:+ after saying: $FAULT}"
  fi
  [ $code = 0 ] && [ -n "$PROVED" ]
}

# The board's own runtime is worth keeping if it is tied to its accelerator.
describe_python() {
  find_python
  say fact python "$PYTHON_VERSION"
  say fact glibc "$(getconf GNU_LIBC_VERSION | cut -d ' ' -f 2)"
  if has_libedgetpu; then say fact libedgetpu yes; else say fact libedgetpu no; fi
  own=
  if ! prove_runtime; then
    case $FAULT in
      ModuleNotFoundError*) ;;
      *) say step "note: its own $RUNTIME cannot run a model ($FAULT)" ;;
    esac
  elif [ "${PROVED%% *}" = GPU ]; then
    own="${PROVED#* }, which uses its GPU"
    note_limits
  elif [ "$RUNTIME" = litert ] && has_libedgetpu; then
    own="${PROVED#* }, which goes with its libedgetpu"
  fi
  say fact own "$own"
}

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
  # Running it also compiles it, which the agent's own account could not do later.
  prove_runtime "$STAGE/new" ||
    fail "the new $RUNTIME cannot run a model there ($FAULT), and was not installed;" \
      "give --wheels a folder with ones that suit the board, and what they depend on"
  if [ "$LAYOUT" = system ] && [ -z "$RUN_AS" ]; then chown -hR 0:0 "$STAGE/new"; fi
  chmod -R a+rX "$STAGE/new"
  rm -f "$STAGE/new/wheels.txt"
  echo "$WHEELS" >"$STAGE/new/wheels.txt"
}

# What a proof on the CPU, in the present power mode, cannot show.
note_limits() {
  case ${PROVED#* } in
    'tflite_runtime 2.5.0.post1') ;;
    tflite_runtime* | ai_edge_litert*)
      ! has_libedgetpu ||
        say step "note: the Edge TPU needs a libedgetpu built for that version;" \
          "for Google's 16.0, give --python a Python of 3.9 or older"
      ;;
    'onnxruntime 1.19.'* | 'onnxruntime 1.2'[0-6].*)
      [ ! -e /etc/nvpmodel.conf ] ||
        say step "note: that version aborts in power modes that take cores offline;" \
          "1.18 and 1.27 do not"
      ;;
  esac
}

install_runtime() {
  case $RUNTIME in '' | *[!a-z0-9_]*) fail "there is no runtime \"$RUNTIME\"" ;; esac
  find_python
  if [ "$(cat "$PACKAGES/$RUNTIME/wheels.txt" 2>/dev/null)" = "$WHEELS" ] && prove_runtime "$PACKAGES/$RUNTIME"; then
    say step "it has ${PROVED#* } already"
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
  say step "installed ${PROVED#* } in $PACKAGES; it ran a model and answered rightly"
  note_limits
}
