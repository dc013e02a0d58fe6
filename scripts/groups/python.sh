# shellcheck shell=bash
# The Python package: a debug wheel, alone in a clean environment and then under its tests.

test_python() (
    local work tools=${cache:?}/python/bin
    work=$(mktemp -d)
    trap 'rm -r "$work"' EXIT
    install_python python --requirement scripts/requirements/python.txt
    "$tools/maturin" build --locked --strip --compatibility linux --out "$work"

    say "With only its own requirements, and no driver"
    python3 -m venv "$work/clean"
    "$work/clean/bin/pip" install --quiet --disable-pip-version-check "$work"/*.whl
    VK_ICD_FILENAMES=/dev/null check_installed "$work/clean"

    say "Its tests, and the examples in its docstrings and guide"
    "$tools/pip" install --quiet --disable-pip-version-check --force-reinstall --no-deps "$work"/*.whl
    export WGSPARSE_TEST_DEVICES=cpu,wgpu PYTHONDONTWRITEBYTECODE=1
    "$tools/pytest" --quiet -p no:cacheprovider
    "$tools/pytest" --quiet -p no:cacheprovider --doctest-modules --pyargs wgsparse.dask
    "$tools/python" -m mypy.stubtest wgsparse._native
)
