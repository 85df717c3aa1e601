# shellcheck shell=bash disable=SC2034
# What every script starts with.

set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
cache=${SPINDRIFT_CACHE:-$HOME/.cache/spindrift}
[[ $cache == /* ]] || cache=$PWD/$cache

# Ninja's default of two more jobs than cores only costs memory.
export CMAKE_BUILD_PARALLEL_LEVEL=${CMAKE_BUILD_PARALLEL_LEVEL:-$(getconf _NPROCESSORS_ONLN)}

say() { printf '== %s\n' "$*" >&2; }
have() { command -v "$1" >/dev/null; }

die() {
  printf '%s: error: %s\n' "${0##*/}" "$*" >&2
  exit 1
}

# Prints the comment at the top of the script and exits with the given status.
usage() {
  sed -n '/^# shellcheck/q; 2,$s/^# \{0,1\}//p' "$0" >&$(($1 == 0 ? 1 : 2))
  exit "$1"
}
[[ ${1:-} != -h && ${1:-} != --help ]] || usage 0

# Runs a command and shows its output only if it fails.
quietly() {
  local output
  output=$("$@" 2>&1) || {
    tail -n 60 <<<"$output" >&2
    die "this failed: $*"
  }
}

# The CUDA compiler, on the PATH or in its usual place.
find_nvcc() { PATH=$PATH:/usr/local/cuda/bin command -v nvcc; }

# The first Python that can import the given modules. The system's packages belong to its own.
find_python() {
  local python
  for python in python3 /usr/bin/python3; do
    if "$python" -c "import $1" 2>/dev/null; then
      command -v "$python"
      return
    fi
  done
  return 1
}
