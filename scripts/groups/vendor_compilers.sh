# shellcheck shell=bash
# Every kernel through Mesa's compiler for AMD, on chips that a stand-in for the kernel's driver describes.

# install_radv FOLDER: unpacks Mesa 25 from Debian 12's backports there, with whatever the system lacks for it.
install_radv() (
    local work mirror
    say "Installing RADV, Mesa's driver for AMD, into $1"
    work=$(mktemp -d)
    trap 'rm -r "$work"' EXIT
    # apt keeps its lists and packages in that folder, so the system's stay as they are.
    mkdir -p "$work"/{lists,archives}/partial
    mirror=$(apt-get indextargets --no-release-info --format "\$(REPO_URI)" 'Release: bookworm' | sed -n 1p)
    printf 'deb %s %s main\n' "$mirror" bookworm "$mirror" bookworm-backports >"$work/sources.list"
    local apt=(
        apt-get -qq -o "Dir::Etc::SourceList=$work/sources.list" -o Dir::Etc::SourceParts=-
        -o "Dir::State::Lists=$work/lists" -o "Dir::Cache=$work" -o Debug::NoLocking=1 -o APT::Sandbox::User=root
    )
    "${apt[@]}" update
    "${apt[@]}" install --download-only --reinstall --no-install-recommends --target-release bookworm-backports \
        mesa-vulkan-drivers mesa-drm-shim
    for package in "$work"/archives/*.deb; do
        dpkg-deb --extract "$package" "$1"
    done
    touch "$1/complete"
)

# Reads what RADV says of each pipeline, and fails if one spills, keeps an array in scratch memory or has no report.
require_no_spills() {
    awk -F ': ' '
        /Kernel: / { kernel = $NF; kernels++ }
        /^Spilled VGPRs: / { reports++ }
        /^VGPRs: / && $2 > most { most = $2; largest = kernel }
        /^(Spilled [SV]GPRs|Scratch size): / && $2 > 0 { print kernel ": " $0; spills++ }
        END {
            printf "%d pipelines, %d reports, %d spills; %s has the most registers, %d\n", kernels, reports, spills, largest, most
            exit !(kernels > 0 && reports >= kernels && spills == 0)
        }'
}

test_vendor_compilers() (
    if ! grep -qsx VERSION_CODENAME=bookworm /etc/os-release || [[ $(uname -m) != x86_64 ]]; then
        say "Skipped: vendor_compilers, which takes its packages from Debian 12 on x86-64"
        return
    fi
    local prefix=${cache:?}/radv-25 output
    local libraries=$prefix/usr/lib/x86_64-linux-gnu
    [[ -e $prefix/complete ]] || install_radv "$prefix"
    use_driver "$prefix"/usr/share/vulkan/icd.d/radeon_icd*.json
    # Only the tests get these, and not the compilers that build them.
    local runner="env LD_LIBRARY_PATH=$LD_LIBRARY_PATH:$libraries LD_PRELOAD=$libraries/libamdgpu_noop_drm_shim.so"

    # Navi 21 is asked for waves of 32, which RADV then uses in some of the pipelines. Vega has only waves of 64.
    for chip in navi21 vega10; do
        say "AMD's $chip"
        output=$(AMDGPU_GPU_ID=$chip RADV_PERFTEST=cswave32 RADV_DEBUG=shaderstats,nocache \
            CARGO_TARGET_X86_64_UNKNOWN_LINUX_GNU_RUNNER=$runner \
            run_selected --tests -- --ignored radv_builds_every_pipeline --nocapture 2>&1) || fail "$(tail -n 40 <<<"$output")"
        require_no_spills <<<"$output" || fail "on $chip, a pipeline spills or has no report"
    done
)
