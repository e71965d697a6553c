# shellcheck shell=bash
# `./dev fuzz`: each parser under libFuzzer.

: "${root:?}"

# fuzz_one TARGET SECONDS
fuzz_one() {
  local folder=$root/build/fuzz
  if BOARDBENCH_FUZZ_TARGET=$1 "$folder/bin/fuzz_parsers" -max_total_time="$2" -timeout=60 \
    -artifact_prefix="$folder/finding-$1-" "$folder/corpus/$1" 2>"$folder/$1.log"; then
    say "$1: no finding; $(tail -n 1 "$folder/$1.log")"
  else
    say "$1: a finding; see build/fuzz/$1.log"
    return 1
  fi
}

# run_fuzzers [SECONDS [TARGET...]]: each target has a core, for 10 minutes.
run_fuzzers() {
  local seconds=${1:-600} targets=("${@:2}") target running=0 failed=0
  [[ $seconds =~ ^[1-9][0-9]*$ ]] || fail "give a number of seconds first, as in: ./dev fuzz 600 suite"
  prepare_checks
  build fuzz
  build/fuzz/bin/fuzz_parsers build/fuzz/corpus
  ((${#targets[@]} > 0)) || mapfile -t targets < <(ls build/fuzz/corpus)
  for target in "${targets[@]}"; do
    if ((++running > $(nproc))); then
      wait -n || failed=1
      ((running--))
    fi
    fuzz_one "$target" "$seconds" &
  done
  while ((running-- > 0)); do wait -n || failed=1; done
  return "$failed"
}
