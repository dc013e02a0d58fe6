# shellcheck shell=bash
# The group `direct3d`: the kernels through Microsoft's FXC and DXC under Wine, and through naga's
# Metal back end. With WGSPARSE_ALL_SCALARS=1, each compiler gets every kernel in all its scalars.

# shellcheck source=scripts/windows/wine.sh
source scripts/windows/wine.sh

# The processor time that a compiler may spend on one kernel. The slowest takes about half of it.
most_compile_seconds=10

# build_compile_hlsl FOLDER: GNU ld can link a Windows program straight against Wine's libraries.
build_compile_hlsl() {
    gcc -c scripts/windows/compile_hlsl.c -o "$1/compile_hlsl.o" -O1 -Wall -Wextra -Werror \
        -ffreestanding -mabi=ms -mcmodel=large -fno-pie -fno-stack-protector -fno-asynchronous-unwind-tables \
        -fno-ident -fcf-protection=none
    ld -m i386pep --entry start --disable-dynamicbase --disable-reloc-section -o "$1/compile_hlsl.exe" \
        "$1/compile_hlsl.o" "$WINEPREFIX"/drive_c/windows/system32/{kernel32,msvcrt}.dll
    ln -s "$compilers"/*.dll "$1"
}

# compile_folder FOLDER TARGET: compiles every shader in FOLDER/TARGET, and prints all but the quick ones.
compile_folder() (
    cd "$1/$2" || exit
    # FXC can run for many minutes on a kernel that does not suit it.
    ulimit -t 300
    local status=0
    # Batches are large, since Wine takes a second or two to start.
    # shellcheck disable=SC2016 # The inner shell expands these.
    printf '%s\n' *.hlsl | xargs -n 100 -P "$(nproc)" sh -c '"$@" >$$.log' sh \
        "$wine" ../compile_hlsl.exe "$2" $most_compile_seconds || status=1
    cat ./*.log | tr -d '\r' | awk -v target="$2" '
        / ok, [0-9]+ ms$/ { count++; total += $(NF - 1); if ($(NF - 1) < 2000) next }
        { print }
        END { printf "%s: %d shaders compiled in %.0f s\n", target, count, total / 1000 }'
    return $status
)

test_direct3d() (
    if [[ $(uname -m) != x86_64 ]]; then
        say "Skipped: FXC and DXC, which need an x86-64 processor"
    else
        install_compilers
        use_wine
        work=$(mktemp -d)
        trap 'rm -r "$work"' EXIT
        build_compile_hlsl "$work"
        WGSPARSE_SHADER_DIR=$work run_ignored export_hlsl
        status=0
        for folder in "$work"/cs_*; do
            compile_folder "$work" "${folder##*/}" || status=1
        done
        ((status == 0)) || fail "a compiler refused a kernel, or took too long"
    fi
    run_ignored translates_to_msl
)
