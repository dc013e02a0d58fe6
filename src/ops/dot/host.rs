//! Dot products on the host context.

use rayon::prelude::*;

use crate::allocate::try_filled;
use crate::host::{HostMatrix, HostOperand};
use crate::reference::dot::merge;
use crate::value::by_kind;
use crate::{Report, Result, ScalarKind, Semiring, ValueType};

/// The dots in `kind` of some pairs of rows that exist. Each operand comes with whether it is transposed.
pub(super) fn dots<T: ValueType>(
    operands: [(HostMatrix, bool); 2],
    kind: ScalarKind,
    pairs: &[(u32, u32)],
    semiring: &Semiring,
) -> Result<(Vec<Option<T>>, Report)> {
    let [x, y] = operands.map(|(matrix, is_transposed)| {
        HostOperand {
            matrix: matrix.with_values(matrix.values.cast(kind)?),
            is_transposed,
            is_conjugated: false,
        }
        .by_rows()
    });
    let (x, y, mut dots) = (x?, y?, try_filled(pairs.len(), None)?);
    let products = by_kind!(kind, U => {
        let (x_rows, y_rows) = (x.stored_rows::<U>()?, y.stored_rows::<U>()?);
        let dot = |(dot, &(i, j)): (&mut Option<T>, &(u32, u32))| {
            let (i, j) = x.stored_row(i).zip(y.stored_row(j))?;
            let (sum, matches) = merge(x_rows.entries(i), y_rows.entries(j), semiring)?;
            *dot = Some(T::from_value(sum.into()));
            Some(u64::from(matches))
        };
        dots.par_iter_mut().zip(pairs).filter_map(dot).sum()
    });
    Ok((dots, Report::of_products(products)))
}
