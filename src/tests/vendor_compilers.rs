//! Every kernel through a GPU vendor's compiler, on a driver that builds pipelines and runs nothing.

use super::rig::rig_of;
use super::shaders::tuned_variants;
use crate::runtime::tuning::Tuned;
use crate::{BackendKind, ScalarKind, backend};

/// The driver prints each pipeline's registers on standard error, after the name that this prints.
#[test]
#[ignore = "needs RADV, Mesa's driver for AMD"]
fn radv_builds_every_pipeline() {
    let radv = pollster::block_on(backend::open(BackendKind::Wgpu, &Default::default())).unwrap();
    let radv = radv.into();
    rig_of(&radv).lock().skips_probes = true;
    let device = radv.info();
    assert!(device.driver().contains("radv") && device.subgroup_width().is_some(), "{device:?}");
    // Each size of scalar has shapes of its own in the tuning table.
    let kinds = [ScalarKind::F32, ScalarKind::F64, ScalarKind::C128];
    assert!(kinds.iter().all(|&kind| device.has_scalar(kind)));
    for variant in tuned_variants(device, &Tuned::for_device(device), &kinds, false) {
        eprintln!("Kernel: {}/{}", variant.kernel.name, variant.lanes);
        radv.compile(&variant).unwrap_or_else(|error| panic!("{error}"));
    }
}
