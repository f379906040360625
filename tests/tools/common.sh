# shellcheck shell=bash
# Output and small tests for tests/run.

heading() {
    printf '\n==> %s\n' "$*"
}

fail() {
    printf 'tests/run: %s\n' "$*" >&2
    exit 1
}

have() {
    command -v "$1" >/dev/null
}

# Shows a command and runs it. Its failure ends the run.
step() {
    heading "$*"
    "$@" || fail "this failed: $*"
}
