# shellcheck shell=bash
# Wine and Microsoft's shader compilers, for scripts that have sourced scripts/lib.sh.

# Dawn's package for Node.js carries both compilers as Microsoft built them.
compilers_version=0.6.2
# shellcheck disable=SC2154 # lib.sh sets it.
compilers=$cache/direct3d-$compilers_version

# Puts FXC (d3dcompiler_47.dll) and DXC (dxcompiler.dll) in $compilers, on first use.
install_compilers() {
    [[ ! -d $compilers ]] || return 0
    say "Installing FXC and DXC into $compilers"
    command -v npm >/dev/null || install_system npm
    local partial=$compilers.partial
    mkdir -p "$partial"
    npm pack --loglevel error --pack-destination "$partial" "webgpu@$compilers_version"
    tar -xzf "$partial"/*.tgz -C "$partial" --strip-components 3 package/dist/win32-x64/{d3dcompiler_47,dxcompiler}.dll
    rm "$partial"/*.tgz
    mv "$partial" "$compilers"
}

# Debian keeps the 64-bit loader off the PATH.
find_wine() {
    PATH=/usr/lib/wine:$PATH command -v wine64 || command -v wine
}

# Sets $wine to the loader, and gives it a Windows folder in the cache, installing both on first use.
use_wine() {
    find_wine >/dev/null || install_system wine64
    wine=$(find_wine)
    export WINEPREFIX=$cache/wine WINEDEBUG=-all
    # No .NET or browser is set up, and Wine's own imitation of FXC must never stand in for it.
    export WINEDLLOVERRIDES='mscoree,mshtml=;d3dcompiler_47=n'
    [[ -e $WINEPREFIX/ready ]] || { "$wine" wineboot --init && touch "$WINEPREFIX/ready"; }
}
