# shellcheck shell=bash
# The steps of `./dev check`, and `./dev format`.

: "${root:?}"

QUICK_STEPS=(format python shell layers)
USUAL_STEPS=("${QUICK_STEPS[@]}" tidy_and_sanitize)
# A third build and run of everything would take CI past 40 minutes on two cores.
CHECK_STEPS=("${QUICK_STEPS[@]}" tidy sanitize threads)
CHECK_PACKAGES=(git clang-format clang-tidy shellcheck libclang-rt-14-dev lld-14)

# sources PATTERN...: the project's files, committed or not, NUL-separated.
sources() {
  local file
  git ls-files -z --cached --others --exclude-standard -- "$@" |
    while IFS= read -r -d '' file; do
      if [[ -f $file ]]; then printf '%s\0' "$file"; fi
    done
}

cpp_sources() { sources '*.cc' '*.h' '*.cu' '*.cuh'; }

# TESTS | in_spare_time COMMAND...: it gets the cores that they leave idle while they wait. The
# parts of a pipeline run at once, and each must succeed and can be interrupted.
in_spare_time() (
  renice -n 19 -p "$BASHPID" >/dev/null || true
  "$@" >&2
)

check_format() {
  cpp_sources | xargs -0 clang-format --dry-run --Werror
  build/venv/bin/python -m ruff format --check --quiet
}

check_python() {
  build/venv/bin/python -m ruff check --quiet
  # Tests need no annotations.
  sources '*.py' ':!tests/e2e/*' ':!workloads/*' | xargs -0 build/venv/bin/python -m mypy
  MYPYPATH=workloads/inference:workloads/llm build/venv/bin/python -m mypy -p adapters -p runtimes -p language
}

check_shell() {
  sources dev .ci/run '*.sh' '*.bash' | xargs -0 shellcheck --external-sources
}

check_layers() {
  configure test
  sources '*.cc' '*.h' '*.cu' '*.cuh' ':!tests/*' ':!deploy/*' |
    xargs -0 build/venv/bin/python tools/layers.py build/layers.txt
}

# The bench preset has every source file, and treats warnings as errors.
prepare_tidy() {
  install_packages "${BENCH_PACKAGES[@]}"
  build bench
}

run_tidy() {
  sources '*.cc' | xargs -0 build/venv/bin/python tools/tidy.py --build build --jobs "$(build_jobs)" ||
    fail "clang-tidy reported the above"
}

check_tidy() {
  prepare_tidy
  run_tidy
}

check_sanitize() {
  build sanitize
  ctest --preset sanitize
}

check_tidy_and_sanitize() {
  prepare_tidy
  check_sanitize >&2 | in_spare_time run_tidy
}

check_threads() {
  build threads
  local findings=build/threads/findings passed=true
  rm -rf "$findings" && mkdir -m 1777 "$findings"
  ctest --preset threads || passed=false
  if [[ -n $(ls "$findings") ]]; then
    cat "$findings"/* >&2
    fail "the thread sanitizer reported the above"
  fi
  $passed
}

prepare_checks() {
  prepare_tests
  install_packages "${CHECK_PACKAGES[@]}"
  cd "$root" || exit
}

run_checks() {
  local step steps=("$@")
  for step in "${steps[@]}"; do
    [[ " ${CHECK_STEPS[*]} " == *" $step "* ]] || fail "there is no check \"$step\"; choose from: ${CHECK_STEPS[*]}"
  done
  ((${#steps[@]} > 0)) || steps=("${USUAL_STEPS[@]}")
  prepare_checks
  for step in "${steps[@]}"; do
    SECONDS=0
    "check_$step"
    say "check $step passed in $SECONDS s"
  done
}

format_sources() {
  prepare_checks
  cpp_sources | xargs -0 clang-format -i
  build/venv/bin/python -m ruff format --quiet
}
