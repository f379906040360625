# shellcheck shell=bash
# What the checks of the packages share. It moves to the root of the checkout, and gives a folder outside it: $work.
set -euo pipefail
shopt -s inherit_errexit
export LC_ALL=C
# Cargo sets this for a test, and a program would find a library there that it was not given.
unset LD_LIBRARY_PATH

CDPATH='' cd -- "$(dirname -- "${BASH_SOURCE[0]}")/../.." || exit
source tests/tools/common.sh
source tests/tools/system.sh
source tests/tools/dotnet.sh
source tests/tools/cross.sh

version=$(sed -n 's/^version = "\(.*\)"$/\1/p' Cargo.toml)
# The checks read the packages in this folder.
packages=${TICKWIRE_PACKAGES:-$PWD/dist}
work=$(mktemp -d)
declare -A running=()
trap 'stop "${!running[@]}"; rm -rf "$work"' EXIT

# package FILE: prints its path.
package() {
    [[ -f $packages/$1 ]] || fail "there is no $packages/$1; run packaging/build first"
    echo "$packages/$1"
}

# Both unpack into $work, as package/ and as "c sdk"/.
unpack_unity() {
    tar -xzf "$(package "com.tickwire.netcode-$version.tgz")" -C "$work"
}

unpack_c_sdk() {
    tar -xzf "$(package "tickwire-c-$version.tar.gz")" -C "$work"
    mv "$work/tickwire-c-$version" "$work/c sdk"
}

# This one goes into $work/ops/package.
unpack_unity_ops() {
    mkdir "$work/ops"
    tar -xzf "$(package "com.tickwire.ops-$version.tgz")" -C "$work/ops"
}

# same WHAT EXPECTED FOUND
same() {
    diff <(echo "$2") <(echo "$3") >&2 || fail "$1: the lines marked < were expected, and those marked > were found"
}

# has WHAT PATTERN TEXT
has() {
    grep -qE -- "$2" <<<"$3" || fail "$1: nothing matches '$2' in"$'\n'"$3"
}

# start NAME COMMAND...: runs it in the background, until `stop NAME` or the end of the check.
start() {
    : >"$work/$1.log"
    "${@:2}" </dev/null &>>"$work/$1.log" &
    running[$1]=$!
}

stop() {
    local name
    for name; do
        kill -KILL "${running[$name]}" 2>/dev/null || true
        wait "${running[$name]}" 2>/dev/null || true
        unset "running[$name]"
    done
}

# await NAME PATTERN: waits for a whole line that matches, and prints the pattern's first group.
await() {
    local line is_alive=true deadline=$((SECONDS + 120))
    while "$is_alive" && ((SECONDS < deadline)); do
        kill -0 "${running[$1]}" 2>/dev/null || is_alive=false
        while IFS=$'\r' read -r line; do
            if [[ $line =~ $2 ]]; then
                echo "${BASH_REMATCH[1]:-}"
                return
            fi
        done <"$work/$1.log"
        sleep 0.05
    done
    fail "$1 did not print '$2', but this:"$'\n'"$(tail -n 20 "$work/$1.log")"
}

# launcher PROGRAM ARGUMENT...: sets $command to what runs it, which for a Windows program is Wine.
launcher() {
    command=("$@")
    [[ $1 != *.exe ]] || command=(wine "$@")
}

# play_c SERVER CLIENT TRANSPORT: the examples server.c and client.c exchange a message and poses.
play_c() {
    local address command
    launcher "$1" 127.0.0.1:0 && start server "${command[@]}"
    address=$(await server '^listening on (.*)')
    launcher "$2" "$address" "$3" && start client "${command[@]}"
    {
        await client '^received "hello" on channel 0$'
        await client '^entity [0-9]+ moved to '
        await server '^peer [0-9]+ moved [0-9]+ to 3.00 0.00 0.00$'
    } >/dev/null
    stop client server
    echo "${2#"$work/"} played with ${1#"$work/"} over $3"
}

# serves_metrics PROGRAM...: an example with the optional part answers for its server, and ends well on SIGTERM.
serves_metrics() {
    local address command
    launcher "$@" 127.0.0.1:0 127.0.0.1:0 && start ops env -u AGONES_SDK_HTTP_PORT "${command[@]}"
    address=$(await ops '^inspector on http://(.*)/$')
    has "the metrics of $*" '^tickwire_peers 0$' "$(
        exec 3<>"/dev/tcp/${address/://}"
        printf 'GET /metrics HTTP/1.1\r\nHost: %s\r\n\r\n' "$address" >&3
        cat <&3
    )"
    if [[ $1 != *.exe ]]; then
        kill -TERM "${running[ops]}"
        timeout 120 tail --sleep-interval=0.05 "--pid=${running[ops]}" --follow /dev/null || fail "$* outlived SIGTERM"
        wait "${running[ops]}" || fail "SIGTERM ended $* with code $?, and not with a drain"
        unset 'running[ops]'
    else
        stop ops
    fi
    echo "${*#"$work/"} served its metrics"
}

# cmake_project FOLDER OPTION...: builds the examples on the unpacked C SDK.
cmake_project() {
    mkdir "$1"
    cp packaging/checks/projects/cmake/CMakeLists.txt "$work/c sdk"/examples/* "$1"
    cmake -S "$1" -B "$1" "-DCMAKE_PREFIX_PATH=$work/c sdk" "-DWANTED=$version" "${@:2}" >/dev/null
    cmake --build "$1" >/dev/null
}
