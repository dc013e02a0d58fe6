# shellcheck shell=bash
# The width tests on subgroups as wide as real hardware's, emulated in workgroup memory.

test_wide_subgroups() {
    # As on Apple, whose range is narrowed to 32; on AMD's wave64; and on Intel, whose range stays.
    for subgroups in "32 in 4..64" 64 "32 in 8..32"; do
        say "Emulated subgroups of $subgroups"
        # shellcheck disable=SC2154 # test-extras lists the tests.
        WGSPARSE_EMULATED_SUBGROUPS=$subgroups WGSPARSE_SUBGROUP_WIDTH=${subgroups%% *} \
            run_selected --lib -- "${width_tests[@]}"
    done
}
