#!/usr/bin/env -S -u LD_PRELOAD bash
# shellcheck shell=bash
# Stands in for boardbench-runner, and keeps the independent record of rounds.
# Its one sample is no timing but a random token, by which the round is known in
# the store. $WITNESS_RECORD lies outside the disks that lose power.

read -r -u 3 request
read -r _ _ _ agent _ <"/proc/$PPID/stat"
[[ $agent != "$WITNESS_HARNESS" && $request =~ /scratch/([^/\"]+)/([^/\"]+)\" ]] || exit 1
token=$((100000000000 + SRANDOM * 200 + RANDOM % 200))
echo "begin $token $$ $agent ${BASH_REMATCH[1]} ${BASH_REMATCH[2]}" >>"$WITNESS_RECORD"

outcome=VERIFIED
if [[ $request =~ \"([^\"]*/files/([0-9a-f]{64}))\" ]]; then
  [[ $(sha256sum <"${BASH_REMATCH[1]}") == "${BASH_REMATCH[2]}  -" ]] || outcome=WRONG
fi
# A pause that needs no second process.
read -r -t "$WITNESS_ROUND_S" <>"$WITNESS_RECORD.pause"

echo "end $token" >>"$WITNESS_RECORD"
echo "{\"outcome\": \"$outcome\", \"samples_s\": [${token}e-15]}" >&3
