//! Every variant through naga's Metal back end. Apple's own compiler runs only on its systems.

use naga::back::msl;
use naga::valid::Capabilities;
use rayon::prelude::*;

use super::shaders::{imagined, validated, variants};
use crate::backend::{Access, Variant};
use crate::{DeviceInfo, ScalarKind};

/// The options of wgpu's Metal back end for an unchecked module, in the oldest language with `i64`.
fn options(variant: &Variant) -> msl::Options {
    let resources = variant.bindings().zip(1..).map(|(binding, slot)| {
        let mutable = binding.access == Access::Write;
        let place = naga::ResourceBinding { group: 0, binding: u32::from(slot) - 1 };
        (place, msl::BindTarget { buffer: Some(slot), mutable, ..Default::default() })
    });
    let resources = msl::EntryPointResources {
        resources: resources.collect(),
        immediates_buffer: Some(0),
        sizes_buffer: Some(variant.bindings().count() as u8 + 1),
    };
    msl::Options {
        lang_version: (2, 3),
        per_entry_point_map: [("main".into(), resources)].into(),
        fake_missing_bindings: false,
        zero_initialize_workgroup_memory: false,
        force_loop_bounding: false,
        emit_int_div_checks: false,
        ..Default::default()
    }
}

fn assert_translates(variant: &Variant) {
    let capabilities =
        Capabilities::IMMEDIATES | Capabilities::SUBGROUP | Capabilities::SHADER_INT64;
    let (name, (module, info)) = (variant.kernel.name, validated(variant, capabilities));
    let (_, translation) =
        msl::write_string(&module, &info, &options(variant), &Default::default())
            .unwrap_or_else(|error| panic!("{name}: {error}"));
    // An entry point that naga cannot write is left out, and reported only here.
    let entry_points = translation.entry_point_names;
    assert!(matches!(entry_points[..], [Ok(_)]), "{name}: {entry_points:?}");
}

#[test]
#[ignore = "takes a while"]
fn every_variant_translates_to_msl() {
    for (widths, with_semirings) in [(4..=64, true), (32..=32, false)] {
        let device = DeviceInfo { has_i64: true, ..imagined(Some(widths), 32 << 10, false) };
        let variants = variants(&device, ScalarKind::ALL, with_semirings);
        assert!(!variants.is_empty());
        variants.par_iter().for_each(assert_translates);
    }
}

/// It is no variant, and Metal is where it runs.
#[test]
fn the_ledger_has_a_metal_form() {
    use naga::valid::{ValidationFlags, Validator};
    let module =
        naga::front::wgsl::parse_str(include_str!("../../shaders/backend/ledger.wgsl")).unwrap();
    let info = Validator::new(ValidationFlags::all(), Capabilities::empty()).validate(&module);
    let (_, translation) =
        msl::write_string(&module, &info.unwrap(), &Default::default(), &Default::default())
            .unwrap();
    assert!(matches!(translation.entry_point_names[..], [Ok(_)]));
}
