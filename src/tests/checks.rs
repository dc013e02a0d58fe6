//! What `wgsparse check` runs: that it reaches the kernels, and tells a faulty one.

use std::collections::BTreeSet;
use std::sync::Arc;

use parking_lot::Mutex;

use super::embedding::compiling::unforeseen;
use super::shaders::tuned_variants;
use crate::backend::{self, Backend, Batch, Buffer, Handle, Launch, Outcome, Pipeline, Variant};
use crate::check::{Checks, Verdict};
use crate::{BackendKind, Context, DeviceInfo, Error, Pending, Result, ScalarKind, Semiring};

/// What a faulty compiler makes of a variant.
type Miscompile = fn(&Variant) -> Result<Variant>;

/// A back end with such a compiler, which notes the kernels that it is asked for.
pub struct Compiling {
    inner: Arc<dyn Backend>,
    miscompile: Miscompile,
    pub compiled: Mutex<BTreeSet<String>>,
}

fn name(variant: &Variant) -> String {
    format!("{}/{}", variant.kernel.name, variant.lanes)
}

impl Backend for Compiling {
    fn info(&self) -> &DeviceInfo {
        self.inner.info()
    }

    fn allocate(&self, bytes: u64) -> Result<Buffer> {
        self.inner.allocate(bytes)
    }

    fn write(&self, buffer: &Buffer, offset: u64, bytes: &[u8]) -> Result<()> {
        self.inner.write(buffer, offset, bytes)
    }

    fn compile(&self, variant: &Variant) -> Result<Pipeline> {
        self.compiled.lock().insert(name(variant));
        self.inner.compile(&(self.miscompile)(variant)?)
    }

    fn prepare(&self, launch: &Launch) -> Result<Option<Handle>> {
        self.inner.prepare(launch)
    }

    fn submit(&self, batch: &Batch) -> Result<Pending<'static, Outcome>> {
        self.inner.submit(batch)
    }
}

fn open(kind: BackendKind, miscompile: Miscompile) -> (Context, Arc<Compiling>) {
    open_on(
        pollster::block_on(backend::open(kind, &Default::default())).unwrap().into(),
        miscompile,
    )
}

pub fn open_on(inner: Arc<dyn Backend>, miscompile: Miscompile) -> (Context, Arc<Compiling>) {
    let backend = Arc::new(Compiling { inner, miscompile, compiled: Mutex::default() });
    let gpu = pollster::block_on(Context::on_backend(backend.clone(), &Default::default()));
    (gpu.unwrap(), backend)
}

#[test]
fn a_wrong_kernel_is_wrong_and_no_failure_stops_the_rest() {
    let (gpu, _) = open(BackendKind::Wgpu, |variant| match variant.kernel.name {
        "spmm_rows" => Ok(variant.clone().semiring(&Semiring::MIN_PLUS)),
        name if name.starts_with("dot") => Err(Error::Device("refused".into())),
        name if name.starts_with("combine") => panic!("crashed"),
        _ => Ok(variant.clone()),
    });
    let words = ["matmul_dense", "row_dots", "intersection", "scale_rows"];
    let checks = Checks::new(&gpu).quick(true).scalars([ScalarKind::F32]).only(words);
    let findings = checks.run(|_, _| ()).unwrap();
    assert_eq!(Vec::from_iter(findings.iter().map(|finding| finding.name)), words);
    let verdicts = Vec::from_iter(findings.iter().map(|finding| &finding.verdict));
    use Verdict::{Error as Failed, Right, Wrong};
    assert!(
        matches!(verdicts[..], [Wrong(entry), Failed(error), Failed(panic), Right]
            if entry.contains("but on the host") && error.contains("refused") && panic.contains("crashed")),
        "{verdicts:?}"
    );
}

/// The checks in this scalar are right, and launch every kernel that the device has for it.
/// Each launches only what compiling ahead would have compiled.
pub fn assert_every_kernel_is_checked(backend: BackendKind, kind: ScalarKind) {
    let (gpu, backend) = open(backend, |variant| Ok(variant.clone()));
    let launched = Mutex::new(Vec::new());
    let note = |_, _| launched.lock().push(gpu.device().take_launched());
    let mut failed = Checks::new(&gpu).scalars([kind]).run(note).unwrap();
    let unforeseen: Vec<_> = (failed.iter().zip(launched.into_inner()))
        .flat_map(|(finding, launched)| unforeseen(&gpu, kind, finding.name, &launched))
        .collect();
    failed.retain(|finding| finding.verdict != Verdict::Right);
    let listed = tuned_variants(gpu.device_info(), gpu.tuned(), &[kind], false);
    // That one needs an operand of over 2²⁵ entries.
    let listed = listed.iter().filter(|variant| variant.kernel.name != "find_heavy_row");
    let missed = &listed.map(name).collect::<BTreeSet<_>>() - &backend.compiled.lock();
    assert!(failed.is_empty() && missed.is_empty(), "{failed:#?}\nnot reached: {missed:?}");
    assert!(unforeseen.is_empty(), "not compiled ahead: {unforeseen:?}");
}

#[test]
#[ignore = "takes half a minute on a software device"]
fn the_checks_reach_every_stock_kernel() {
    assert_every_kernel_is_checked(BackendKind::Wgpu, ScalarKind::F32);
}
