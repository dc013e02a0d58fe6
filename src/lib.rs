//! Sparse matrix products on any GPU, in WGSL through wgpu or in CUDA.
//!
//! ```
//! use wgsparse::{Context, io};
//!
//! let gpu = Context::open().wait()?;
//! let a = gpu.upload(&io::generate::<f32>("gen:grid5:16")?)?;
//! let c = a.matmul(&a).wait()?; // `.await` in async code; c stays on the device
//! assert_eq!(c.download().wait()?.nnz(), 3012);
//! # Ok::<(), wgsparse::Error>(())
//! ```
//!
//! A matrix is a pattern plus values: an absent entry is not a zero, and the pattern of a product
//! depends on the operands' patterns alone. Every result has sorted, distinct columns in each row,
//! and the same call on the same device gives the same bits every time.
//!
//! # Where to start
//!
//! | | on the host | on a device | to the device |
//! |---|---|---|---|
//! | sparse | [`Csr`] | [`Matrix`] | [`Context::upload`] |
//! | with nearly all rows empty | [`Hypersparse`] | [`Matrix`] | [`Context::upload_hypersparse`] |
//! | dense, and vectors | [`Dense`] | [`DenseMatrix`] | [`Context::upload_dense`] |
//!
//! The operations are methods of [`Matrix`], above all [`matmul`](Matrix::matmul),
//! [`matmul_dense`](Matrix::matmul_dense), [`gram`](Matrix::gram) and [`dot`](Matrix::dot).
//! [`Context::evaluate`] computes formulas of dense matrices, and their sums, and [`Matrix::cg`] solves systems.
//! [`Context::assembly_plan`] and [`Context::live_triplets`] take triplets that change in every frame.
//! [`Context::host`] runs them all on the CPU, and [`Context::best`] takes a GPU if there is one.
//! A [`Product`] goes from host to host, with operands of any size, and [`io`] reads and writes files.
//! A `Matrix<`[`Value`]`>` has its scalar chosen at run time, and a [`Watch`] follows or stops long work.
//! On native targets, the module `check` holds a device against the host.
//! [`Context::from_wgpu`] and [`Step::record`] work inside an app's own frame, and [`Context::compile`]
//! compiles kernels ahead of it. The guide in docs/rust.md walks through the common tasks.
//!
//! # Features
//!
//! The first two are on by default. A library that needs neither should set `default-features = false`.
//!
//! | feature | adds |
//! |---|---|
//! | `cuda` | the CUDA back end, which loads NVIDIA's driver and NVRTC at run time |
//! | `cli` | the `wgsparse` command |
//! | `sprs`, `faer`, `nalgebra-sparse` | `TryFrom` between [`Csr`] and that crate's matrices |
//!
//! # Stability
//!
//! Programs that use the public items, features, flags and JSON keys keep working in later releases.
//! These may change: the wording of messages and of `Debug`, the names of kernels and buckets, the
//! fields of a [`Tuning`], what `auto` chooses and so the last bits of floats, and the oldest Rust that
//! builds the crate. JSON may gain keys, and enums variants. A result that was wrong may become right, or
//! an error. CHANGELOG.md has the upgrade step for each such change, and for any other break.
//!
//! The major version of the [`wgpu`] that is re-exported here follows Bevy's and egui's, since an app's
//! device must match it. That is 30 today. Moving it is a release with an upgrade step.
//!
//! On native targets every type is `Send`, and all but [`Pending`] are `Sync`.

mod allocate;
mod backend;
#[cfg(not(target_arch = "wasm32"))]
pub mod check;
mod context;
mod copy;
mod error;
mod gram_kernel;
mod host;
mod interop;
pub mod io;
mod kernels;
mod matrix;
mod names;
mod ops;
mod pending;
mod primitives;
mod product;
mod pruning;
pub mod reference;
mod resident;
mod runtime;
mod select;
mod size;
mod solve;
mod step;
#[cfg(test)]
mod tests;
mod value;
mod watch;

pub use backend::{BackendKind, DeviceInfo, devices};
pub use context::{Context, ContextBuilder, Fallback};
pub use error::{Error, Result};
pub use gram_kernel::GramKernel;
pub use kernels::Kernels;
pub use matrix::{Array, Csr, CsrView, Dense, Format, Hypersparse, Index};
/// The crate of the complex scalars, `Complex<f32>` and `Complex<f64>`.
pub use num_complex;
pub use ops::build::Triplets;
pub use ops::dense::Evaluate;
pub use ops::dot::{Dot, RowDots};
pub use ops::gram::{Gram, GramMethod, GramPanels};
pub use ops::live::{LiveTriplets, Tally};
pub use ops::matmul::{Mask, Matmul, Method, Operand, Panels, Plan};
pub use ops::plan::{AssemblyPlan, RowsPlan, SumPlan, TransposePlan};
pub use ops::spmm::MatmulDense;
pub use ops::triangles::Triangles;
pub use pending::Pending;
pub use product::{
    Comparison, Factor, GramProduct, Panel, PanelStack, Prepared, Product, ProductPanels,
};
pub use resident::{DenseMatrix, Matrix};
pub use runtime::tuning::Tuning;
pub use runtime::{KernelReport, Report};
pub use select::Select;
pub use size::parse_size;
pub use solve::{ConjugateGradients, Convergence, Ending, Monitor};
pub use step::Step;
pub use value::expression::{Expression, IntoExpression};
pub use value::scalar::Scalar;
pub use value::semiring::{Monoid, Operator, Semiring};
pub use value::{ScalarKind, Value, ValueType};
pub use watch::{Progress, Watch};
/// The version of wgpu that [`Context::from_wgpu`] takes.
pub use wgpu;

/// Fails to compile unless the public types can move between threads and be shared by them.
#[cfg(not(target_arch = "wasm32"))]
const _: fn() = || {
    fn shared<T: Send + Sync>() {}
    fn sent<T: Send>() {}
    shared::<(Context, ContextBuilder, DeviceInfo, Error, Expression, Report, Semiring, Step)>();
    shared::<(Csr<f32>, Dense<f32>, Hypersparse<f32>, Matrix<f32>, DenseMatrix<f32>)>();
    shared::<(Matmul<f32>, MatmulDense<f32>, Gram<f32>, Panels<f32>, GramPanels<f32>)>();
    shared::<(Dot<f32>, RowDots<f32>, Mask, Operand<f32>, Select, Triplets<f32>, Evaluate<f32>)>();
    shared::<(RowsPlan<f32>, SumPlan<f32>)>();
    shared::<(Plan<f32>, TransposePlan<f32>, Tuning, Watch, ConjugateGradients<f32>, Monitor)>();
    shared::<(Product, GramProduct, Prepared, ProductPanels, Panel, CsrView<f32>)>();
    shared::<(AssemblyPlan<f32>, LiveTriplets<f32>, Tally)>();
    sent::<Pending<()>>();
};

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct ReadmeExample;

#[cfg(doctest)]
#[doc = include_str!("../docs/rust.md")]
struct GuideExamples;

#[cfg(doctest)]
#[doc = include_str!("../docs/embedding.md")]
struct EmbeddingExamples;

#[cfg(doctest)]
#[doc = include_str!("../docs/dense.md")]
struct DenseExamples;

#[cfg(doctest)]
#[doc = include_str!("../docs/solving.md")]
struct SolvingExamples;

#[cfg(doctest)]
#[doc = include_str!("../docs/assembly.md")]
struct AssemblyExamples;
