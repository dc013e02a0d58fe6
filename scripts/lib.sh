# shellcheck shell=bash
# What the test scripts share. Sourcing it sets strict mode and enters the repository's root.

set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

cache=${XDG_CACHE_HOME:-$HOME/.cache}/wgsparse

say() {
    printf '\n== %s\n' "$*"
}

fail() {
    echo "error: $*" >&2
    exit 1
}

# beside COMMAND...: runs it in the background, to fill the time in which the others leave a core idle.
beside() {
    beside_log=$(mktemp)
    trap 'wait; rm -f "$beside_log"' EXIT
    "$@" >"$beside_log" 2>&1 &
}

# Waits for that command, and shows its output.
finish() {
    local status=0
    wait $! || status=$?
    cat "$beside_log"
    rm "$beside_log"
    return $status
}

apt_get() {
    if ((EUID == 0)); then
        DEBIAN_FRONTEND=noninteractive apt-get -qq "$@"
    else
        sudo DEBIAN_FRONTEND=noninteractive apt-get -qq "$@"
    fi
}

# install_system PACKAGE: for the few things that cannot live in the cache folder.
install_system() {
    command -v apt-get >/dev/null || fail "install your distribution's counterpart of $1"
    say "Installing the system package $1"
    apt_get update
    apt_get install -y --no-install-recommends "$1"
}

# install_python NAME REQUIREMENT...: makes the virtual environment $cache/NAME hold them.
install_python() {
    local environment=$cache/$1
    shift
    if [[ ! -x $environment/bin/pip || ! -x $environment/bin/python ]]; then
        python3 -c 'import ensurepip' 2>/dev/null || install_system python3-venv
        python3 -m venv --clear "$environment"
    fi
    "$environment/bin/pip" install --quiet --disable-pip-version-check "$@"
}

# Makes lavapipe 26 the only Vulkan driver, with subgroups of 8, installing it on first use.
use_lavapipe() {
    local prefix=$cache/lavapipe-26
    if [[ ! -e $prefix/loader/libvulkan.so.1 ]]; then
        say "Installing lavapipe, a software Vulkan driver, into $prefix"
        install_python rattler --requirement scripts/requirements/rattler.txt
        "$cache/rattler/bin/python" scripts/install_conda.py "$prefix" 'mesa-lavapipe 26.*' libvulkan-loader
        # The loader gets a folder of its own, so that the prefix's other libraries hide no system ones.
        mkdir -p "$prefix/loader"
        ln -sf ../lib/libvulkan.so.1 "$prefix/loader/"
    fi
    export LD_LIBRARY_PATH=$prefix/loader${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
    use_driver "$prefix"/share/vulkan/icd.d/lvp_icd*.json
    export LP_NATIVE_VECTOR_WIDTH=256 WGSPARSE_SUBGROUP_WIDTH=8
    # The tests spend longer compiling shaders than running them.
    export GALLIVM_PERF=nopt
}

# use_driver MANIFEST: makes that the only Vulkan driver.
use_driver() {
    [[ -f $1 ]] || fail "no Vulkan driver at $1"
    unset VK_DRIVER_FILES # It would take precedence.
    export VK_ICD_FILENAMES=$1
}

# Builds the command line and prints its path.
built_binary() {
    # Built with the tests, since `cargo run` would compile wgpu a second time with other features.
    cargo build --bins --tests || return
    cargo metadata --no-deps --format-version 1 | sed 's|.*"target_directory":"\([^"]*\)".*|\1/debug/wgsparse|'
}

# Builds the web example with its checks, and prints its folder. Clippy is the compiler of this
# workspace's crates, so that one build serves both to lint and to test them for wasm32.
built_page() {
    local target=wasm32-unknown-unknown
    [[ -d $(rustc --print target-libdir --target $target) ]] || rustup target add $target >&2 || return
    RUSTC_WORKSPACE_WRAPPER=clippy-driver CLIPPY_ARGS=-Dwarnings \
        cargo run --locked --package wgsparse-web --example build-page --profile quick -- --locked --features checks
}

# check_installed ENVIRONMENT: the package and the command in that Python environment give the right count.
check_installed() {
    "$1/bin/python" -c 'import wgsparse as ws; a = ws.read("gen:grid5:16"); print(ws.matmul(a, a).nnz)' | grep -x 3012
    "$1/bin/wgsparse" multiply gen:grid5:16 gen:grid5:16 --json | grep '"nnz":3012,'
}

# require_tests CARGO_ARGUMENT... -- FILTER...: fails unless `cargo test` would select a test.
require_tests() {
    local listed
    listed=$(cargo test --quiet "$@" --list)
    grep -q ': test$' <<<"$listed" || fail "no test is selected by: cargo test $*"
}

# `cargo test`, but selecting no test is a failure.
run_selected() {
    require_tests "$@"
    cargo test "$@"
}
