# shellcheck shell=bash
# Every operation and every stock kernel under Vulkan's core and synchronization validation.

# validated COMMAND...: fails if it does, if the layer is not active, or if the layer complains.
validated() {
    local output
    output=$("$@" 2>&1) || fail "$output"
    grep -q 'Current Enables:.*SYNCHRONIZATION_VALIDATION' <<<"$output" ||
        fail "the validation layer did not load, or does not check synchronization"
    if grep -m 5 -A 6 -E 'Validation (Error|Warning)' <<<"$output"; then
        fail "the validation layer complained"
    fi
    echo "No complaint: $*"
}

test_validation() (
    local prefix=${cache:?}/validation binary
    if [[ ! -e $prefix/layer/libVkLayer_khronos_validation.so ]]; then
        say "Installing Vulkan's validation layer into $prefix"
        install_python rattler --requirement scripts/requirements/rattler.txt
        "$cache/rattler/bin/python" scripts/install_conda.py "$prefix" 'vulkan-validation-layers 1.4.341.*'
        # The layer gets a folder of its own with the C++ runtime that it needs, so that the
        # prefix's other libraries hide no system ones.
        mkdir -p "$prefix/layer"
        ln -sf ../lib/{libstdc++.so.6,libgcc_s.so.1,libVkLayer_khronos_validation.so} "$prefix/layer/"
    fi
    binary=$(built_binary)

    export LD_LIBRARY_PATH=$LD_LIBRARY_PATH:$prefix/layer
    export VK_LAYER_PATH=$prefix/share/vulkan/explicit_layer.d VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation
    export VK_LAYER_REPORT_FLAGS=error,warn,info VK_LAYER_CHECK_SHADERS_CACHING=0
    # Without the second, the layer overlooks what shaders read and write.
    export VK_LAYER_VALIDATE_SYNC=1 VK_LAYER_SYNCVAL_SHADER_ACCESSES_HEURISTIC=1
    # naga gives layouts to types in workgroup and function memory, whatever the shader: wgpu's issue 7696.
    export VK_LAYER_MESSAGE_ID_FILTER=VUID-StandaloneSpirv-None-10684

    validated run_ignored the_checks_reach_every_stock_kernel
    # Here parameters come in a uniform buffer, and not as immediates.
    validated "$binary" check --portable --quick --type f32 --only matmul,steps,plan
)
