//! A sparse product of untyped matrices, in any format and of any shape.

use super::axis::Side;
use super::{Axes, Axis, HostMatrix};
use crate::matrix::Pattern;
use crate::pruning::Pruning;
use crate::reference::matmul::{Panels, whole};
use crate::reference::rules::Rules;
use crate::value::by_kind;
use crate::{Csr, Result, Scalar, Semiring, Value};

/// A matrix or its transpose, which has not been made.
#[derive(Clone)]
pub(crate) struct HostOperand {
    pub matrix: HostMatrix,
    pub is_transposed: bool,
    /// Whether it stands for the conjugates of the matrix's values, which are then complex.
    pub is_conjugated: bool,
}

impl From<HostMatrix> for HostOperand {
    fn from(matrix: HostMatrix) -> Self {
        Self { matrix, is_transposed: false, is_conjugated: false }
    }
}

impl HostOperand {
    pub(crate) fn shape(&self) -> (usize, usize) {
        let (rows, cols) = self.matrix.shape();
        if self.is_transposed { (cols, rows) } else { (rows, cols) }
    }

    /// The side of the matrix that holds the operand's rows or, with `true`, its columns.
    pub(crate) fn side(&self, is_columns: bool) -> Side<'_> {
        (&self.matrix, is_columns != self.is_transposed)
    }

    pub(crate) fn squeezed(&self, [rows, cols]: [&Axis; 2]) -> Result<Self> {
        let axes = if self.is_transposed { [cols, rows] } else { [rows, cols] };
        Ok(Self { matrix: self.matrix.squeezed(axes)?, ..*self })
    }

    pub(crate) fn by_rows(&self) -> Result<HostMatrix> {
        let rows = if self.is_transposed { self.matrix.transposed()? } else { self.matrix.clone() };
        Ok(if self.is_conjugated { rows.with_values(rows.values.conjugated()?) } else { rows })
    }
}

#[derive(Clone)]
pub(crate) struct HostMask {
    pub matrix: HostMatrix,
    pub by_value: bool,
    pub is_complement: bool,
}

impl HostMask {
    fn places(&self, axes: &Axes) -> Result<Pattern> {
        let HostMatrix { pattern, values, .. } = self.matrix.squeezed([&axes.rows, &axes.cols])?;
        match self.by_value {
            true => by_kind!(values.kind, T => pattern.nonzero(&values.get::<T>()?)),
            false => Ok(pattern),
        }
    }
}

/// A product whose arguments have been checked, with its operands squeezed and by rows.
pub(crate) struct HostProduct {
    a: HostMatrix,
    b: HostMatrix,
    mask: Option<(Pattern, bool)>,
    pruning: Pruning,
    semiring: Semiring,
    axes: Axes,
}

/// The row panels of a product that has been counted.
pub(crate) struct HostPanels {
    pub nnz: u64,
    pub to_come: Box<dyn Iterator<Item = Result<HostMatrix>> + Send + Sync>,
}

impl HostProduct {
    pub(crate) fn new(
        [a, b]: [&HostOperand; 2],
        mask: Option<&HostMask>,
        pruning: Pruning,
        semiring: &Semiring,
    ) -> Result<Self> {
        let axes = Axes::of([a, b], mask.map(|mask| &mask.matrix), pruning.diagonal)?;
        let places =
            |mask: &HostMask| mask.places(&axes).map(|places| (places, mask.is_complement));
        Ok(Self {
            a: a.squeezed([&axes.rows, &axes.inner])?.by_rows()?,
            b: b.squeezed([&axes.inner, &axes.cols])?.by_rows()?,
            mask: mask.map(places).transpose()?,
            pruning,
            semiring: semiring.clone(),
            axes,
        })
    }

    /// The scalar products of the whole, whatever a mask skips.
    pub(crate) fn products(&self) -> u64 {
        self.a.pattern.products_with(&self.b.pattern)
    }

    pub(crate) fn whole(&self) -> Result<HostMatrix> {
        let c: HostMatrix = by_kind!(self.a.kind(), T => {
            let (a, b, rules) = self.typed::<T>()?;
            (&whole(&a, &b, &self.semiring, rules)?).into()
        });
        c.expanded([&self.axes.rows, &self.axes.cols], 0)
    }

    pub(crate) fn panels(&self, panel_bytes: u64) -> Result<HostPanels> {
        let (Axes { rows, cols, .. }, mut first) = (self.axes.clone(), 0);
        let mut expand = move |panel: HostMatrix| {
            first += panel.rows;
            panel.expanded([&rows, &cols], first - panel.rows)
        };
        by_kind!(self.a.kind(), T => {
            let (a, b, rules) = self.typed::<T>()?;
            let panels = Panels::new(&a, &b, &self.semiring, rules, panel_bytes)?;
            let nnz = panels.nnz();
            Ok(HostPanels { nnz, to_come: Box::new(panels.map(move |panel| expand((&panel?).into()))) })
        })
    }

    fn typed<T: Scalar>(&self) -> Result<(Csr<T>, Csr<T>, Rules<T>)> {
        let rules = Rules {
            mask: self.mask.as_ref().map(|(places, _)| places.clone()),
            complement: self.mask.as_ref().is_some_and(|&(_, is_complement)| is_complement),
            diagonal: self.axes.diagonal,
            threshold: self.pruning.threshold.and_then(Value::get),
            top_k: self.pruning.top_k.map(|k| k as usize),
        };
        Ok((self.a.stored_rows()?, self.b.stored_rows()?, rules))
    }
}
