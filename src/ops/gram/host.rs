//! A Gram matrix on the host context.

use std::ops::Range;
use std::sync::Arc;

use crate::host::{HostDense, HostMatrix};
use crate::reference::gram::gram_rows;
use crate::value::by_kind;
use crate::{GramKernel, Result, ScalarKind, Semiring};

/// One whose arguments have been checked, and for which all that is done only once has been.
#[derive(Clone)]
pub(super) struct HostGram {
    pub shape: (usize, usize),
    pub kind: ScalarKind,
    rows: Arc<dyn Fn(Range<usize>) -> Result<HostDense> + Send + Sync>,
}

impl HostGram {
    pub(super) fn new(
        [x, y]: [&HostMatrix; 2],
        kernel: GramKernel,
        semiring: &Semiring,
    ) -> Result<Self> {
        let (shape, kind) = ((x.rows, y.rows), x.kind());
        by_kind!(kind, T => {
            let typed = gram_rows(&x.download::<T>()?, &y.download()?, kernel, semiring)?;
            Ok(Self { shape, kind, rows: Arc::new(move |rows| Ok((&typed(rows)?).into())) })
        })
    }

    pub(super) fn rows(&self, rows: Range<usize>) -> Result<HostDense> {
        (self.rows)(rows)
    }
}
