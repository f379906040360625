# shellcheck shell=bash
# The tools that build for other platforms, and Wine. It needs common.sh and system.sh.

# The newest Rust for which conda-forge has every standard library below.
CROSS_RUST=1.93.1
CROSS_STD=(aarch64-apple-darwin x86_64-apple-darwin aarch64-apple-ios aarch64-linux-android)
ZIG_PACKAGES=(ziglang==0.15.2 cargo-zigbuild==0.24.0)
MINGW=x86_64-w64-mingw32

# conda_install FOLDER PACKAGE...: does nothing if FOLDER holds just these already.
conda_install() {
    local conda
    [[ -f $1/installed && $(<"$1/installed") == "${*:2}" ]] && return
    for conda in micromamba mamba conda; do
        have "$conda" || continue
        echo "Installing ${*:2} with $conda"
        rm -rf "$1"
        "$conda" create --yes --quiet --prefix "$1" --override-channels --channel conda-forge "${@:2}" ||
            fail "$conda cannot install these from conda-forge: ${*:2}"
        echo "${*:2}" >"$1/installed"
        return
    done
    fail "install micromamba, mamba or conda, and run this again; one of them has to fetch ${*:2}"
}

# ensure_apt PROGRAM PACKAGE...
ensure_apt() {
    have "$1" || { apt_install "${@:2}" && have "$1"; } ||
        fail "$1 is not on PATH; install these Debian packages or their equivalents: ${*:2}"
}

# ensure_llvm CACHE: puts llvm-nm and its kin on PATH. They read every platform's files.
ensure_llvm() {
    conda_install "$1/llvm" llvm-tools=21
    PATH=$1/llvm/bin:$PATH
}

# ensure_cross CACHE: after this, cross_cargo works.
ensure_cross() {
    [[ $(uname -sm) == "Linux x86_64" ]] || fail "the packages are built on Linux x86-64, and this is $(uname -sm)"
    cross_cache=$1
    conda_install "$1/rust" "rust=$CROSS_RUST" "rust-src=$CROSS_RUST" "${CROSS_STD[@]/#/rust-std-}"
    ensure_llvm "$1"
    ensure_apt "$MINGW-gcc" gcc-mingw-w64-x86-64-win32
    if [[ ! -f $1/zig/installed || $(<"$1/zig/installed") != "${ZIG_PACKAGES[*]}" ]]; then
        echo "Installing ${ZIG_PACKAGES[*]} with pip"
        { python3 -m venv --clear "$1/zig" && "$1/zig/bin/pip" install --quiet "${ZIG_PACKAGES[@]}"; } ||
            fail "cannot install ${ZIG_PACKAGES[*]}, which needs python3 with venv, and PyPI"
        echo "${ZIG_PACKAGES[*]}" >"$1/zig/installed"
    fi
}

# Prints the path of Zig's list of what macOS's libSystem exports.
lib_system() {
    echo "$cross_cache"/zig/lib/python*/site-packages/ziglang/lib/libc/darwin/libSystem.tbd
}

# cross_cargo COMMAND TARGET ARGUMENT...: a release build, which lands in `cross_output TARGET`.
cross_cargo() {
    local cargo=(cargo) std=() home=${CARGO_HOME:-$HOME/.cargo}
    # Zig links against an old glibc.
    [[ $2 == *-linux-gnu* ]] && cargo=(cargo-zigbuild)
    [[ -d $cross_cache/rust/lib/rustlib/${2%%.*} ]] || std=(-Zbuild-std="std,panic_unwind")
    # Keeps this machine's folders out of panic messages. The last rule that matches counts.
    local flags=(--remap-path-prefix={"$PWD=tickwire","$home=cargo","$cross_cache=toolchain"})
    PATH=$cross_cache/zig/bin:$cross_cache/rust/bin:$PATH RUSTC_BOOTSTRAP=1 \
        CARGO_ENCODED_RUSTFLAGS=$(IFS=$'\x1f' && echo "${flags[*]}") CARGO_PROFILE_RELEASE_STRIP=false \
        CARGO_ZIGBUILD_CACHE_DIR=$cross_cache/zig-cache ZIG_GLOBAL_CACHE_DIR=$cross_cache/zig-cache \
        "${cargo[@]}" "$1" --locked --release --target "$2" --target-dir "$cross_cache/target" "${std[@]}" "${@:3}"
}

cross_output() {
    echo "$cross_cache/target/${1%%.*}/release"
}

# ensure_wine CACHE: after this, `wine` runs a Windows program in a prefix of its own.
ensure_wine() {
    ensure_apt wine wine wine64
    export WINEPREFIX=$1/wine WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml='
    local prng=$WINEPREFIX/drive_c/windows/system32/bcryptprimitives.dll
    [[ -f $prng ]] || wineboot --init || fail "Wine cannot make its prefix in $WINEPREFIX"
    # Windows 10 has this DLL, which Rust's standard library imports. Wine 8 has not.
    [[ -f $prng ]] || "$MINGW-gcc" -shared -x c - -o "$prng" -ladvapi32 <<'C'
#include <windows.h>
BOOLEAN NTAPI SystemFunction036(PVOID, ULONG);
__declspec(dllexport) BOOL WINAPI ProcessPrng(PBYTE data, SIZE_T size) { return SystemFunction036(data, size); }
C
}
