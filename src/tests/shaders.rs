//! Every variant of every kernel, through the compilers that need no GPU.

use std::collections::{HashMap, HashSet};
use std::ops::RangeInclusive;

use rayon::prelude::*;
use wgpu::naga;

use super::{expressions, semirings};
use crate::backend::{Kernel, Source, Variant, shader_source};
use crate::ops::matmul::{auto, factor, row_merge};
use crate::ops::transpose;
use crate::primitives::{compact, convert, copy, scan, self_test, sort};
use crate::runtime::Device;
use crate::runtime::tuning::Tuned;
use crate::{DeviceInfo, Method, ScalarKind, Semiring};

pub fn method_variants(
    device: &DeviceInfo,
    tuning: &Tuned,
    method: Method,
    kind: ScalarKind,
    semiring: &Semiring,
) -> Vec<Variant> {
    let own = match method {
        Method::RowMerge => {
            row_merge::variants(tuning, device.subgroup_width.is_some(), kind, semiring)
        }
        _ => auto::variants(tuning, kind, semiring),
    };
    [own, scan::variants(tuning)].concat()
}

/// NVRTC and a browser get every kernel with those of these that they have, and every semiring with
/// all scalars.
const SLOW_COMPILER_KINDS: [ScalarKind; 4] =
    [ScalarKind::F32, ScalarKind::F64, ScalarKind::I32, ScalarKind::C64];

pub fn imagined(
    subgroup_width: Option<RangeInclusive<u32>>,
    workgroup_bytes: u32,
    has_f64: bool,
) -> DeviceInfo {
    let (name, driver, backend, is_software, max_binding_bytes) = Default::default();
    DeviceInfo {
        name,
        driver,
        backend,
        number: None,
        pci_address: None,
        is_software,
        is_discrete: false,
        has_f64,
        has_i64: has_f64,
        subgroup_width,
        max_binding_bytes,
        workgroup_bytes,
        multiprocessor_bytes: workgroup_bytes,
        uses_fxc: false,
    }
}

/// Each kernel with each of these scalars and, if asked, one kernel with each semiring and some expressions.
pub fn variants(device: &DeviceInfo, kinds: &[ScalarKind], with_semirings: bool) -> Vec<Variant> {
    tuned_variants(device, &Tuned::for_device(device), kinds, with_semirings)
}

/// The same under any table.
pub fn tuned_variants(
    device: &DeviceInfo,
    tuning: &Tuned,
    kinds: &[ScalarKind],
    with_semirings: bool,
) -> Vec<Variant> {
    let mut all =
        [self_test::variants(device), sort::variants(tuning.sort).into(), copy::variants()]
            .concat();
    all.extend(crate::ops::parts::variants());
    for kind in ScalarKind::ALL.iter().copied().filter(|&kind| device.has_scalar(kind)) {
        if with_semirings {
            all.extend(expressions::variants(kind));
            let smallest = transpose::variants(kind).pop();
            all.extend(
                semirings::all(kind)
                    .flat_map(|semiring| Some(smallest.clone()?.semiring(&semiring))),
            );
        }
        if !kinds.contains(&kind) {
            continue;
        }
        let plain = &Semiring::PLUS_TIMES;
        for method in super::check::METHODS {
            all.extend(method_variants(device, tuning, method, kind, plain));
        }
        all.extend([factor::variants(kind), transpose::variants(kind)].concat());
        all.extend(compact::variants(kind));
        all.extend(
            [crate::ops::plan::variants(kind).unwrap(), crate::primitives::origins::variants(kind)]
                .concat(),
        );
        all.extend(crate::primitives::bands::variants(kind));
        all.extend(crate::ops::matmul::masked::variants(tuning, kind, plain));
        // A probe that reads no left value has another table.
        let counting = crate::ops::matmul::masked::variants(tuning, kind, &Semiring::PLUS_PAIR);
        all.extend(counting.into_iter().filter(|variant| variant.kernel.name == "dots_probe"));
        all.extend(crate::ops::matmul::sieve::variants(tuning, kind, plain));
        all.extend(crate::ops::spmm::variants(tuning, kind, plain));
        all.extend(crate::ops::dense::variants(kind));
        all.extend(crate::solve::variants(kind));
        all.extend(convert::variants(kind));
        all.extend(crate::ops::entrywise_variants(kind));
        all.extend(crate::primitives::cast::variants(device, kind));
        all.extend(crate::primitives::formula::variants(kind));
        all.extend(crate::ops::dot::variants(tuning, kind, plain));
        all.extend(crate::ops::gram::variants(tuning, kind, plain));
    }
    if let Ok(prefixes) = std::env::var("WGSPARSE_KERNELS") {
        all.retain(|variant| prefixes.split(',').any(|name| variant.kernel.name.starts_with(name)));
    }
    let mut seen = HashSet::new();
    all.iter()
        .filter(|&variant| seen.insert(variant))
        .map(|variant| Device::specialise(device, variant))
        .collect()
}

/// The variant as naga's back ends take it. It must be valid with these capabilities.
pub fn validated(
    variant: &Variant,
    capabilities: naga::valid::Capabilities,
) -> (naga::Module, naga::valid::ModuleInfo) {
    let source =
        shader_source(variant, capabilities.contains(naga::valid::Capabilities::IMMEDIATES))
            .unwrap();
    let name = variant.kernel.name;
    let module = naga::front::wgsl::parse_str(&source)
        .unwrap_or_else(|error| panic!("{name}: {}", error.emit_to_string(&source)));
    let mut validator =
        naga::valid::Validator::new(naga::valid::ValidationFlags::all(), capabilities);
    let info = validator
        .validate(&module)
        .unwrap_or_else(|error| panic!("{name}: {}", error.emit_to_string(&source)));
    (module, info)
}

pub fn assert_valid(
    device: &DeviceInfo,
    variant: &Variant,
    capabilities: naga::valid::Capabilities,
) {
    let (name, (module, info)) = (variant.kernel.name, validated(variant, capabilities));
    let on_chip = module.global_variables.iter().filter(|(handle, variable)| {
        variable.space == naga::AddressSpace::WorkGroup
            && !info.get_entry_point(0)[*handle].is_empty()
    });
    let bytes: u32 = on_chip
        .map(|(_, variable)| {
            module.types[variable.ty].inner.size(module.to_ctx()).next_multiple_of(16)
        })
        .sum();
    assert!(
        bytes <= device.workgroup_bytes,
        "{name}/{} takes {bytes} bytes of workgroup memory",
        variant.lanes
    );
    assert!(
        variant.bindings().count() <= 8
            && variant.lanes <= 256
            && variant.parameters().count() <= 32,
        "{name}"
    );
}

#[test]
fn naga_accepts_every_variant_within_its_device_limits() {
    use naga::valid::Capabilities;
    let wide = Capabilities::FLOAT64 | Capabilities::SHADER_INT64;
    let rich = wide | Capabilities::SUBGROUP | Capabilities::IMMEDIATES;
    let devices = [
        (imagined(None, 16 << 10, false), Capabilities::empty(), false),
        (imagined(None, 48 << 10, true), wide, false),
        (imagined(Some(32..=32), 48 << 10, true), rich, true),
        (imagined(Some(4..=64), 16 << 10, true), rich, false),
    ];
    for (device, capabilities, with_semirings) in devices {
        variants(&device, ScalarKind::ALL, with_semirings)
            .par_iter()
            .for_each(|variant| assert_valid(&device, variant, capabilities));
    }
}

#[test]
fn no_two_kernels_share_a_name() {
    let mut kernels = HashMap::new();
    for Variant { kernel, .. } in variants(&imagined(None, 48 << 10, true), ScalarKind::ALL, true) {
        assert!(*kernels.entry(kernel.name).or_insert(kernel) == kernel, "{}", kernel.name);
    }
}

/// Each shared source is compiled with nothing but what it declares, and the constants that its user sets.
#[test]
fn every_source_declares_what_it_uses() {
    const RUN: Source = Source::new("run", "fn run(workgroup: u32) {}\n", "");
    let (device, mut seen) = (imagined(None, 48 << 10, false), HashSet::new());
    for variant in variants(&device, &[ScalarKind::F32], false) {
        let switches = ["VALUES", "SEMIRING", "FUSED"].map(|name| variant.constant_value(name));
        for source in variant.sources().filter(|source| !source.wgsl.contains("fn run(")) {
            if seen.insert((source.stem, source.constants, switches)) {
                let (name, sources) = (source.stem, vec![*source, RUN].leak());
                let kernel =
                    Kernel { name, parameters: &[], bindings: &[], sources, ..*variant.kernel };
                let mut alone = variant.clone();
                alone.kernel = Box::leak(Box::new(kernel));
                assert_valid(&device, &alone, naga::valid::Capabilities::empty());
            }
        }
    }
}

#[cfg(feature = "cuda")]
pub fn imagined_cuda() -> DeviceInfo {
    DeviceInfo { multiprocessor_bytes: 228 << 10, ..imagined(Some(32..=32), 48 << 10, true) }
}

#[cfg(feature = "cuda")]
#[test]
fn every_variant_translates_to_cuda_with_one_body_for_run() {
    variants(&imagined_cuda(), ScalarKind::ALL, false).par_iter().for_each(|variant| {
        let source = crate::backend::cuda::kernel_source(variant);
        let source = source.unwrap_or_else(|error| panic!("{error}"));
        assert_eq!(source.matches("void Kernel::run(").count(), 1, "{}", variant.kernel.name);
    });
}

#[cfg(feature = "cuda")]
#[test]
#[ignore = "needs NVRTC"]
fn nvrtc_compiles_every_kernel() {
    let compile = |variant: &Variant, capability| match crate::backend::cuda::compile_cubin(
        variant, capability,
    ) {
        Ok(cubin) => assert!(cubin.starts_with(b"\x7fELF")),
        Err(error) => panic!("{error}"),
    };
    // Generated code differs little between scalars of one class. So these two get only the kernels
    // that convert values, or have hand-written bodies, packs or the largest tables.
    let is_special = |variant: &Variant| {
        let is_by_hand = variant.kernel.sources.iter().any(|source| source.cuda.contains("Value"));
        let others = ["cast", "spmm_rows", "fill_window", "fill_expand"];
        is_by_hand || others.contains(&variant.kernel.name)
    };
    let mut rarer = variants(&imagined_cuda(), &[ScalarKind::I64, ScalarKind::C128], false);
    rarer.retain(is_special);
    let variants = [variants(&imagined_cuda(), &SLOW_COMPILER_KINDS, true), rarer].concat();
    variants.par_iter().for_each(|variant| compile(variant, 90));
    // Before Ampere, warp reductions are shuffles.
    variants
        .iter()
        .filter(|variant| variant.kernel.name == "self_test")
        .for_each(|variant| compile(variant, 75));
}

#[test]
#[ignore = "needs WGSPARSE_SHADER_DIR"]
fn export_portable_shaders() {
    let folder = std::path::PathBuf::from(
        std::env::var_os("WGSPARSE_SHADER_DIR").expect("WGSPARSE_SHADER_DIR"),
    );
    for (index, variant) in
        variants(&imagined(None, 16 << 10, false), &SLOW_COMPILER_KINDS, true).iter().enumerate()
    {
        let name = format!("{index:03}_{}_{}.wgsl", variant.kernel.name, variant.lanes);
        std::fs::write(folder.join(name), shader_source(variant, false).unwrap()).unwrap();
    }
}
