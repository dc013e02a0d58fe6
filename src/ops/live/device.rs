//! Live triplets on a device. A refill checks them and sorts them by row, with launches whose sizes
//! follow the capacity, and a product is then one launch.

use std::sync::Arc;

use super::{Addend, Lists, TALLY, TALLY_CONSTANTS, Tally};
use crate::backend::{Binding, Item, Kernel, Variant, source};
use crate::matrix::device_dense::DeviceDense;
use crate::matrix::roles::{DenseRole, X, Y};
use crate::ops::spmm::rows::ALPHA;
use crate::primitives::LANES;
use crate::primitives::convert::KEYS_BELOW;
use crate::primitives::sort::sort;
use crate::runtime::{Arguments, Device, Job, Lease, Purpose};
use crate::{Error, Result, ScalarKind, Semiring, Step, Value};

/// The lists of rows and of columns, and the count.
const I: DenseRole = DenseRole { values: "i_values", first: "i_first", stride: "i_stride" };
const J: DenseRole = DenseRole { values: "j_values", first: "j_first", stride: "j_stride" };
const N: DenseRole = DenseRole { values: "n_values", first: "n_first", stride: "n_stride" };

const NEW_TALLY: Binding = Binding::write(TALLY.name, Item::Word);

static KEYS: Kernel = Kernel {
    name: "live_keys",
    parameters: &[&I.parameters(), &J.parameters(), &[N.first, "capacity", "rows", "cols"]],
    bindings: &[&[
        Binding::read(I.values, Item::Word),
        Binding::read(J.values, Item::Word),
        Binding::read(N.values, Item::Word),
        Binding::write("keys", Item::Word),
        Binding::write("columns", Item::Word),
        NEW_TALLY,
    ]],
    constants: &[TALLY_CONSTANTS],
    sources: &[source!("live/keys")],
};

static ARRANGE: Kernel = Kernel {
    name: "live_arrange",
    parameters: &[&X.parameters(), &["capacity", "rows"]],
    bindings: &[&[
        Binding::read("origins", Item::Word),
        Binding::read("columns", Item::Word),
        Binding::read(X.values, Item::Value),
        Binding::write("sorted_columns", Item::Word),
        Binding::write("sorted_values", Item::Value),
        NEW_TALLY,
    ]],
    constants: &[TALLY_CONSTANTS],
    sources: &[KEYS_BELOW, source!("live/arrange")],
};

static ADD: Kernel = Kernel {
    name: "live_add",
    parameters: &[
        &X.parameters(),
        &Y.parameters(),
        &ALPHA,
        &["has_alpha", "is_diagonal", "capacity", "rows", "height", "width"],
    ],
    bindings: &[&[
        Binding::read("keys", Item::Word),
        Binding::read("sorted_columns", Item::Word),
        Binding::read("sorted_values", Item::Value),
        Binding::read(X.values, Item::Value),
        Binding::write(Y.values, Item::Value),
    ]],
    constants: &[],
    sources: &[source!("live/add")],
};

/// The kernels that check the triplets, arrange them, and add their product.
pub(crate) fn variants(kind: ScalarKind) -> [Variant; 3] {
    [
        Variant::new(&KEYS, LANES),
        Variant::new(&ARRANGE, LANES).scalar(kind),
        Variant::new(&ADD, LANES).scalar(kind).semiring(&Semiring::PLUS_TIMES),
    ]
}

#[derive(Clone)]
pub(crate) struct DeviceTriplets {
    capacity: u32,
    /// The sorted triplets, as the kernel that adds them takes them.
    sorted: Arguments,
    pub tally: Lease,
}

impl DeviceTriplets {
    /// With their refill, which must run before anything reads them.
    pub(super) async fn new(
        device: &Arc<Device>,
        (rows, cols): (usize, usize),
        lists: &Lists<DeviceDense>,
    ) -> Result<(Self, Step)> {
        let (mut job, capacity) = (Job::new(device), lists.values.rows);
        let [check, arrange, _] = variants(lists.values.kind);
        let sizes = Arguments::default().word("capacity", capacity).word("rows", rows as u32);
        let (keys, columns) = (job.scratch_words(capacity)?, job.scratch_words(capacity)?);
        let tally = job.scratch_words(2u32)?;

        let given =
            lists.rows.bind(&I, lists.columns.bind(&J, lists.count.bind(&N, sizes.clone())));
        let given = (given.word("cols", cols as u32).buffer("keys", &keys))
            .buffer("columns", &columns)
            .buffer(TALLY.name, &tally);
        job.launch_lanes(&check, capacity.max(1), &given)?;

        let by_row = sort(&mut job, &keys, 0, capacity, rows as u32 + 1)?;
        let sorted = (sizes.buffer("keys", &by_row.keys))
            .buffer("sorted_columns", &job.scratch_words(capacity)?)
            .buffer("sorted_values", &lists.values.like(&job, Purpose::Operand)?.values);
        let arguments = (lists.values.bind(&X, sorted.clone()).buffer("origins", &by_row.origins))
            .buffer("columns", &columns)
            .buffer(TALLY.name, &tally);
        job.launch_lanes(&arrange, capacity.max(1), &arguments)?;
        Ok((Self { capacity, sorted, tally }, Step::of_job(job).await?))
    }

    pub(super) async fn read_tally(&self, device: &Arc<Device>) -> Result<Tally> {
        let words = Job::new(device).read_now(&self.tally, 2).await?;
        Ok(Tally::new(words[0], self.capacity, words[1]))
    }

    /// For a `y` whose shape fits.
    pub(super) async fn add_step(
        &self,
        device: &Arc<Device>,
        addend: Addend<DeviceDense>,
        y: &DeviceDense,
    ) -> Result<Step> {
        let is_diagonal = matches!(addend, Addend::Diagonal);
        let (alpha, x) = match addend {
            Addend::Product(alpha, x) => (alpha, x),
            // It is bound, and never read.
            Addend::Diagonal => {
                (None, DeviceDense::allocate(&Job::new(device), y.kind, (1, 1), Purpose::Scratch)?)
            }
        };
        let arguments = (y.bind(&Y, x.bind(&X, self.sorted.clone())))
            .value(ALPHA, alpha.unwrap_or(Value::zero(y.kind)))
            .word("has_alpha", alpha.is_some().into())
            .word("is_diagonal", is_diagonal.into())
            .word("height", y.rows)
            .word("width", y.cols);
        let times_width = |count: u32| u64::from(count) * u64::from(y.cols);
        let workgroups = times_width(self.capacity.div_ceil(LANES));
        let workgroups = Error::check_index("the number of workgroups", workgroups)?;
        let (mut job, [.., add]) = (Job::new(device), variants(y.kind));
        job.launch_long(&add, workgroups, &arguments, times_width(self.capacity))?;
        Step::of_job(job).await
    }
}
