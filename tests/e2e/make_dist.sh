#!/usr/bin/env bash
# As much of dist/ as this machine can make without installing anything.
set -euo pipefail
cd "$(dirname "$0")/../.."

if hash x86_64-linux-gnu-g++ aarch64-linux-gnu-g++; then
  exec ./dev dist
fi
exec ./dev dist "$(uname -m)"
