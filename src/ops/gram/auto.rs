//! `auto`: X times Yᵀ by rows, with Yᵀ in bands or, where Y is dense enough, as a dense matrix.
//! Of X·Xᵀ, about half is computed and the rest mirrored.

use super::finish::FINISH;
use super::problem::{K, Panel, Problem};
use crate::backend::{Binding, Item, Kernel, Source, Variant, source};
use crate::matrix::device_csr::DeviceCsr;
use crate::matrix::device_dense::{DeviceDense, PACK, PACKS, packing};
use crate::matrix::roles::{A, X};
use crate::ops::reduce::reduce;
use crate::ops::transpose::hypersparse_transpose;
use crate::primitives::bands::{self, BAND_SUMS, Bands, Right, SUM_BAND};
use crate::primitives::convert::{onto_stored_rows, scatter};
use crate::primitives::{INTEGERS, LANES};
use crate::runtime::tuning::Tuned;
use crate::runtime::{Job, Purpose};
use crate::value::Class;
use crate::{Monoid, Result, ScalarKind, Value};

const PANEL: &[&str] = &["a_first_row", "rows", "cols", "is_symmetric"];
const MIRRORED: Source =
    source!("gram/mirrored").needs(&[INTEGERS]).parameters(&[&["a_first_row", "is_symmetric"]]);

static MIRROR: Kernel = Kernel {
    name: "gram_mirror",
    parameters: &[&K.parameters(), &["a_first_row", "rows"]],
    bindings: &[&[Binding::write(K.values, Item::Value)]],
    constants: &[],
    sources: &[INTEGERS, source!("gram/mirror")],
};

static BANDED: Kernel = Kernel {
    name: "gram_banded",
    parameters: &[&K.parameters(), PANEL, &["max_length"]],
    bindings: &[&[Binding::write(K.values, Item::Value)]],
    constants: &[],
    sources: &[INTEGERS, FINISH, BAND_SUMS, SUM_BAND, MIRRORED, source!("gram/banded")],
};

static DENSIFIED: Kernel = Kernel {
    name: "gram_densified",
    parameters: &[&X.parameters(), &K.parameters(), PANEL, &[A.columns, "groups"]],
    bindings: &[
        &A.read(),
        &[Binding::read(X.values, Item::Pack), Binding::write(K.values, Item::Pack)],
    ],
    constants: &[&[("IN_BLOCKS", 1), ("LEAST_BLOCK", 32)]],
    sources: &[INTEGERS, FINISH, PACKS, MIRRORED, source!("gram/densified")],
};

pub(super) enum Auto {
    /// With X as the bands need it.
    Banded(DeviceCsr, Bands),
    Densified(DeviceDense),
}

impl Auto {
    /// None if there is no room for any form of Yᵀ.
    pub(super) async fn new(job: &mut Job, problem: &Problem) -> Result<Option<Self>> {
        // Half of a cap is left for the panels.
        let room = job.room().map_or(u64::MAX, |room| room / 2);
        match Self::within(job, problem, room).await {
            Err(error) if error.is_too_large() => job.finish().await.map(|()| None),
            prepared => prepared,
        }
    }

    async fn within(job: &mut Job, problem: &Problem, room: u64) -> Result<Option<Self>> {
        let (Problem { x, y, finish, .. }, device) = (problem, job.device.clone());
        let dense_bytes = DeviceDense::row_bytes(y.kind, y.rows).saturating_mul(y.cols.into());
        if finish.semiring.is_plus_times()
            && y.rows >= PACK
            && x.longest_row <= device.tuning.spread.most_length
            && u64::from(y.rows) * u64::from(y.cols)
                <= u64::from(y.nnz) * device.tuning.densified_sparsity
            && dense_bytes <= room.min(device.info.max_binding_bytes)
            && is_finite(job, x).await?
        {
            let dense = DeviceDense::allocate(job, y.kind, (y.cols, y.rows), Purpose::Scratch)?;
            job.clear_words(&dense.values, (dense_bytes / 4) as u32);
            scatter(job, y, 0..y.rows, &dense, true)?;
            return Ok(Some(Self::Densified(dense)));
        }

        // Where segments would far outnumber the entries, only the columns of one operand get any.
        let fewer = if x.nnz < y.nnz { x } else { y };
        let all = Right { csr: y, is_transposed: true }.segments(&device.tuning);
        let (x, csr) = match fewer.nnz < y.cols && y.is_dwarfed_by(all) {
            true => {
                let used =
                    hypersparse_transpose(job, &fewer.clone().into(), Purpose::Scratch).await?;
                let narrow = onto_stored_rows(job, x, &used).await?;
                match x.is_same(y) {
                    true => (narrow.clone(), narrow),
                    false => (narrow, onto_stored_rows(job, y, &used).await?),
                }
            }
            false => (x.clone(), y.clone()),
        };
        let right = Right { csr: &csr, is_transposed: true };
        let segments = right.segments(&device.tuning);
        let bytes = right.band_bytes(&device.tuning);
        // Searching takes a few steps for each entry of X and row of Y, which may be the less.
        if bytes > room || segments > 4 * u64::from(x.nnz) * u64::from(y.rows) {
            return Ok(None);
        }
        Ok(Some(Self::Banded(x, Bands::build(job, right)?)))
    }

    pub(super) fn fill(&self, job: &mut Job, problem: &Problem, panel: &Panel) -> Result<()> {
        let (k, tuning, Problem { x, y, finish, .. }) = (&panel.k, &job.device.tuning, problem);
        let arguments = problem.arguments(panel);
        let cells = u64::from(k.rows) * u64::from(k.cols);
        let (variant, workgroups, arguments, work) = match self {
            Self::Banded(x, bands) => {
                // A cell seldom has more products than two such rows would if they matched at random.
                let matches = x.mean_length() * y.mean_length() / f64::from(x.cols.max(1));
                let lookups = problem.most_x_entries(panel) * u64::from(bands.count);
                let work = cells as f64 * (0.5 + 4.0 * matches) + lookups as f64;
                let variant = bands::summing(&BANDED, tuning, k.kind);
                (variant, k.rows * bands.count, bands.bind(x.bind(&A, arguments)), work)
            }
            Self::Densified(dense) => {
                let variant = densified(tuning);
                let groups = k.rows.div_ceil(variant.lanes / tuning.densified_abreast);
                let work = cells as f64 * x.mean_length() / f64::from(4 * PACK);
                let workgroups = groups
                    * k.cols.div_ceil(PACK * tuning.densified_abreast * tuning.densified_packs);
                (variant, workgroups, dense.bind(&X, arguments).word("groups", groups), work)
            }
        };
        job.launch_long(&finish.specialise(variant), workgroups, &arguments, work as u64)
    }
}

/// Copies the cells above the diagonal of a symmetric panel to their images.
pub(super) fn copy_images(job: &mut Job, problem: &Problem, panel: &Panel) -> Result<()> {
    let tiles = panel.k.rows.div_ceil(mirrored_side(panel.k.kind)).pow(2);
    job.launch(&mirror(panel.k.kind), tiles, &problem.arguments(panel))
}

fn densified(tuning: &Tuned) -> Variant {
    (packing(Variant::new(&DENSIFIED, LANES), true).constant("ACROSS", tuning.densified_packs))
        .constant("BREADTH", tuning.densified_abreast)
}

/// The side of a tile that is mirrored, which fits the workgroup memory of any device.
fn mirrored_side(kind: ScalarKind) -> u32 {
    if kind.bytes() > 8 { 16 } else { 32 }
}

pub(super) fn mirror(kind: ScalarKind) -> Variant {
    let side = mirrored_side(kind);
    (Variant::new(&MIRROR, LANES).scalar(kind).constant("SIDE", side))
        .constant("TURNS", side * side / LANES)
}

/// Only then can zeros stand for the absent entries of Y. It errs on the safe side: the sum of finite
/// values may overflow.
async fn is_finite(job: &mut Job, x: &DeviceCsr) -> Result<bool> {
    match x.kind.class() {
        Class::Float | Class::Complex => {
            let sum = reduce(job, &x.clone().into(), Monoid::Plus).await?;
            Ok(sum.is_none_or(Value::is_finite))
        }
        Class::Signed | Class::Unsigned | Class::Logical => Ok(true),
    }
}

pub(super) fn variants(tuning: &Tuned, kind: ScalarKind) -> [Variant; 2] {
    [bands::summing(&BANDED, tuning, kind), densified(tuning)]
}
